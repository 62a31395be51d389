"""A picture's words follow its controls, and name what it cannot show."""

import numpy as np
import pytest
from matplotlib.figure import Figure

from lecture_utils import datasets, widgets
from tests.widgets.probes import caption_of, frame_of, stroke


@pytest.mark.parametrize("factory", [widgets.degree_explorer, widgets.svm_explorer])
def test_the_data_line_names_the_chosen_set(factory):
    widget = factory()
    for choice, make in datasets.PLANAR.items():
        frame = frame_of(widget, data=choice)
        assert frame["data"].startswith(f"Data: datasets.{make.__name__}(); held out, ")
        assert frame["footer"][1].endswith(frame["data"])


def test_the_lift_says_where_its_points_are():
    widget = widgets.lift_explorer()
    for lift, words in [(0, "lie in the input plane"), (0.5, "on their way"), (1, "classifies")]:
        widget.controls["lift"].value = lift
        assert words in caption_of(widget)


def test_two_bumps_that_meet_fit_the_scale_and_a_third_is_named():
    widget = widgets.bump_explorer()
    assert stroke(widget, [1, -2], [-1, 2])["frame"]["spoken"].startswith("Point")
    assert widget._picture.draggable.ax.get_ylim()[1] > 4.2
    assert "Off the scale: f reaches 7." in stroke(widget, [-1, 3])["frame"]["spoken"]


def test_bumps_that_leave_the_scale_are_named():
    widget, (X, y) = widgets.ridge_explorer(), datasets.wave(20)
    alpha = np.linalg.solve(np.exp(-((X - X.T) ** 2) / 18) + 20e-6 * np.eye(20), y)
    tallest = float(f"{alpha[np.abs(alpha).argmax()]:.2g}")
    assert frame_of(widget)["spoken"] == ""
    said = frame_of(widget, sigma=3, lam=1e-6)["spoken"].replace("−", "-")
    assert said.startswith(f"Off the scale: bumps reach {tallest:,g}")


def test_what_is_not_counted_is_named():
    dna = widgets.sequence_explorer()
    assert frame_of(dna, sequence="acNgu-n")["spoken"].endswith("any pair that holds: N -")
    assert frame_of(dna, sequence="ac gu")["spoken"] == "AC: 1. CG: 1. GT: 1."
    assert frame_of(widgets.text_explorer(), text="a Bird")["spoken"].endswith("vocabulary: bird")


@pytest.mark.parametrize("header", [">cat", "@read1", "LOCUS cat"])
def test_a_files_header_is_named_and_not_counted(header):
    frame = frame_of(widgets.sequence_explorer(), sequence=f"{header} GATTACA")
    assert f"header: {header}" in frame["spoken"] and set(frame["caption"]) == set("φ =(0,)")


def test_the_notice_of_a_lost_curve_covers_no_point():
    widget = widgets.bump_explorer()
    stroke(widget, [-1, 4.2])
    drawn = widget._picture.artists
    (notice,) = [i for i, artist in enumerate(drawn) if "Off the scale" in artist.get_label()]
    tips = [i for i, a in enumerate(drawn) if i != notice and a.get_marker() in ("o", "v")]
    assert min(tips) > notice


@pytest.mark.parametrize("log", ["x", "y", "xy"])
@pytest.mark.parametrize("series", [{"z": [0, 0, 0]}, {"z": [0, 0, 0], "level": 2}])
@pytest.mark.filterwarnings("error")
def test_a_log_scale_with_nothing_on_it_says_so(log, series):
    x = [1, 2, 3] if "y" in log else [-2, -1, 0]
    assert "Not on this log scale: z is 0" in widgets.plots.curves(x, series, "x", "y", log=log).alt


def test_an_empty_log_scale_keeps_the_users_limits_and_follows_a_later_curve():
    fixed, free = Figure().subplots(2)
    fixed.set_ylim(1e-9, 1e-3)
    for ax in (fixed, free):
        for y in ([0, 0], [1e-9, 1e-5]):
            widgets.plots.curves([1990, 2020], {"gap": y}, "x", "y", log="xy", ax=ax)
    assert fixed.get_ylim() == (1e-9, 1e-3)
    assert free.get_ylim()[0] < 1e-9 and 1e-5 < free.get_ylim()[1] < 1e-4


def test_a_still_states_the_controls_that_apply():
    assert frame_of(widgets.text_explorer(), text="a cat")["footer"][0] == "sentence: “a cat”"
    footer = frame_of(widgets.ridge_explorer(), kernel="polynomial", lam=0.37)["footer"]
    assert footer[0].split("     ") == ["kernel: polynomial", "degree p: 3", "penalty λ: 0.37"]


def test_bars_are_read_out():
    said = frame_of(widgets.spiral_preview())["spoken"]
    assert said.startswith("training points: 100%. held-out points: ")
