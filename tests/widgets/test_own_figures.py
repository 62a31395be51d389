"""`widgets.live`, the still pictures on a user's axes, and explorers on a user's data."""

import io
import threading

import ipywidgets as ipw
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from lecture_utils import datasets, widgets
from lecture_utils.widgets import live, plots
from lecture_utils.widgets.engine import cells, recording
from tests.widgets.drawings import DRAWINGS
from tests.widgets.probes import ask, caption_of, frame_of


def saying(ax, a=2, **others):
    return repr([a, *others.values()])


@pytest.mark.slow
@pytest.mark.parametrize("draw", DRAWINGS)
def test_a_frame_does_not_depend_on_those_before_it(draw):
    used = live(draw, t=(1, 3))
    for t in (1, 3, 2):
        fresh = live(draw, t=ipw.IntSlider(t, 1, 3)).design["opening"]["frame"]
        assert frame_of(used, t=t)["operations"] == fresh["operations"]


def test_controls_are_written_as_for_interact():
    arrays = {"short": np.ones(1), "long": np.ones(2)}
    log = ipw.FloatLogSlider(0.1, min=-2, max=1)
    figure = live(saying, a=(0, 5), b=(0.0, 0.3), c=arrays, d=True, e="text", f=log, g=ipw.fixed(7))
    kinds = [control["kind"] for control in figure.design["controls"]]
    assert kinds == ["slider", "slider", "menu", "check", "text", "slider"]
    assert figure.controls["b"].stops[:3] == [0, 0.005, 0.01] and figure.controls["f"] is log
    changes = [{"name": name, "setting": 1 - (name == "d")} for name in "abcd"]
    frame = ask(figure, changes=changes, want=None)["frame"]
    assert frame["caption"] == "[1, 7, 0.005, array([1., 1.]), False, 'text', 0.1]"
    assert "c: long     d: no" in frame["footer"][0]
    assert caption_of(live(saying, a=[1, 2, 3])) == "[2]"
    assert (
        live(lambda ax, a: len(ax), a=(0, 10**9), panels=2).design["controls"][0]["stops"][-1]
        == 10**9
    )


@pytest.mark.parametrize(
    ("draw", "controls", "message"),
    [
        (lambda ax, a: 0, {"a": (0, 1), "sigma": (0, 1)}, "takes no sigma"),
        (lambda ax, a, b: 0, {"a": (0, 1)}, "needs b"),
        (lambda a: 0, {"a": (0, 1)}, "the axes first"),
        (None, {}, "the function itself"),
        (saying, {"a": (3, 1)}, "give .low, high"),
        (saying, {"a": (3, 5)}, "default a = 2 is outside"),
        (saying, {"a": [3, 5]}, "not in its menu"),
        (saying, {"a": (1, 2, 4)}, r"For a menu, write \[1, 2, 4\]"),
        (saying, {"a": []}, "no values"),
        (saying, {"a": ipw.IntRangeSlider()}, "Give a range"),
        (lambda ax, a=0.5: 0, {"a": (0, 1)}, "whole ends"),
        (lambda ax: plt.plot([1]), {}, "and not plt"),
        (lambda ax: plt.Figure(), {}, "not a figure of its own"),
        (lambda ax: plt.Figure().subplots().plot([1]), {}, "not a figure of its own"),
        (lambda ax: 0, {"panels": 0}, "panels is 0"),
    ],
)
def test_a_mistake_is_refused_by_name(draw, controls, message):
    with pytest.raises((TypeError, ValueError), match=message):
        live(draw, **controls)
    assert plt.get_fignums() == []


def test_draw_may_return_what_it_drew():
    def draw(ax):
        return (
            ax,
            ax.figure,
            ax.plot([1]),
            ax.figure.subfigures(1, 2)[0].subplots(),
            plt.Line2D([], []),
        )

    assert frame_of(live(draw))["caption"] == ""


def test_plt_is_refused_while_a_figure_is_open_too():
    figure, ax = plt.subplots()
    with pytest.raises(ValueError, match="and not plt"):
        live(lambda _: plt.plot([1, 2]))
    assert not ax.lines and plt.get_fignums() == [figure.number]
    plt.close(figure)


def test_an_error_shows_the_users_line_and_the_next_frame_is_whole():
    def draw(ax, a=1):
        return f"<b>{1 / a}</b>"

    figure = live(draw, a=(0, 2))
    assert 'return f"<b>{1 / a}</b>"\nZeroDivisionError' in frame_of(figure, a=0)["error"]
    assert frame_of(figure, a=2)["caption"] == "<b>0.5</b>"


def test_the_users_style_applies_and_nothing_leaks():
    def draw(ax, a=0):
        seen.append((ax.spines["top"].get_visible(), plt.rcParams["lines.linewidth"]))
        plt.rcParams["lines.linewidth"] = 9

    seen, before = [], dict(dict.items(matplotlib.rcParams))
    with plt.style.context("dark_background"):
        figure = live(draw, a=(0, 1))
    figure._repr_mimebundle_()
    picture = Image.open(io.BytesIO(figure.frame))
    assert picture.getpixel((3, 390)) == (0, 0, 0) and picture.getpixel((3, 3)) == (255, 255, 255)
    assert set(seen) == {(True, 1.5)} and dict(dict.items(matplotlib.rcParams)) == before


def test_nothing_is_drawn_beside_a_running_cell():
    figure = live(saying, a=(0, 5))
    (cell := threading.Thread(target=cells._begin)).start()
    cell.join()
    try:
        reply = ask(figure, changes=[{"name": "a", "setting": 4}], want=None)
    finally:
        cells._end()
    assert reply["later"] and "frame" not in reply and figure.state["cells"] == reply["cells"] + 1
    assert ask(figure, want=None)["frame"]["caption"] == "[4]"


@pytest.mark.slow
def test_the_sites_frames_are_the_same_on_every_build():
    def recorded():
        figure = live(saying, a=(0, 3), b={"sin": np.sin, "cos": np.cos}, c=False)
        return recording.of(figure._picture, figure.design, figure._values())["packed"]

    assert recorded() == recorded()


X, Y = datasets.moons(60)
ONE_PANEL = [
    lambda **ax: plots.points(X, Y, **ax),
    lambda **ax: plots.boundaries(X, Y, {"up": lambda U: U[:, 1]}, **ax),
    lambda **ax: plots.curves([1, 2], {"a": [0, 3]}, "x", "y", log="y", **ax),
    lambda **ax: plots.matrices({"K": X[:2]}, **ax),
]


@pytest.mark.parametrize("plot", ONE_PANEL)
def test_a_still_picture_draws_on_given_axes_and_can_be_saved(plot, tmp_path):
    picture = np.asarray(Image.open(io.BytesIO(live(lambda ax: plot(ax=ax)).frame)), int)
    assert np.count_nonzero(np.ptp(picture, axis=2) > 25) > 100  # It has colour.
    plot().save(tmp_path / "mine.pdf")
    assert (tmp_path / "mine.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("explorer", [widgets.degree_explorer, widgets.perceptron_explorer])
def test_an_explorer_says_the_same_of_ones_own_data_in_any_units(explorer):
    raw = pd.DataFrame(X * [1000, 0.01] + [2e5, 3], columns=["price", "rate"])
    plain, own = explorer(X, Y), explorer(raw, np.where(Y > 0, "yes", "no"))
    last = {"degree": 5} if "degree" in own.controls else {"updates": 100}
    first, second = (frame_of(figure, **last) for figure in (plain, own))
    assert (first["caption"], first["spoken"]) == (second["caption"], second["spoken"])
    assert "so it stops" in first["caption"] or "100%" in first["spoken"]
    with pytest.raises(TypeError, match="both X and y"):
        explorer(X)
