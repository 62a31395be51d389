import numpy as np
import pytest

from lecture_utils import Linear, widgets
from tests.widgets.probes import (
    ask,
    caption_of,
    edit,
    stroke,
    stroke_of,
)


def weights(widget):
    return caption_of(widget).partition("your point")[0].strip()


def test_a_point_moves_the_svm_only_once_it_reaches_the_margin():
    widget = widgets.dual_explorer()
    points, before = widget._picture.draggable.of().places, weights(widget)
    far = points[points.sum(axis=1).argmax()].copy()
    stroke(widget, far, [1.9, 1.9])
    assert weights(widget) == before and caption_of(widget).endswith("α = 0.000")
    stroke(widget, [1.9, 1.9], [0.2, 0.2])
    assert weights(widget) != before and not caption_of(widget).endswith("α = 0.000")
    stroke(widget, [0.2, 0.2], [-1.2, -1.2])
    assert caption_of(widget).endswith(f"α = {100 / 14:.3f}")


@pytest.mark.parametrize(
    ("factory", "name", "label"),
    [(widgets.svm_explorer, "ring", -1), (widgets.ridge_explorer, "", 1)],
)
def test_add_move_and_reset(factory, name, label):
    widget = factory()
    editable, first = widget._picture.draggable, ask(widget, want=None)
    n = len(editable.of(name).places)
    added = stroke(widget, [-1.9, 1.9], shift=True)
    assert len(editable.of(name).places) == n + 1 and editable.of(name).labels[-1] == label
    moved = stroke(widget, [-1.9, 1.9], [1.9, -1.9])
    assert len(editable.of(name).places) == n + 1
    np.testing.assert_allclose(editable.of(name).places[-1], [1.9, -1.9])
    assert first["frame"] != added["frame"] != moved["frame"]
    assert first["version"] < added["version"] < moved["version"]
    queued = [stroke_of(widget, [0, 1.9]), stroke_of(widget, [1, 1.9]), {"reset": True}]
    assert ask(widget, changes=queued, want=None)["frame"] == first["frame"]


def test_a_frame_fetched_ahead_changes_nothing():
    widget = widgets.svm_explorer()
    edited = stroke(widget, [-1.9, 1.9], shift=True)
    ahead = ask(widget, want=edited["settings"] | {"data": 4, "C": {"value": 3}})
    assert ahead["settings"] == edited["settings"] and ahead["version"] == edited["version"]
    assert ask(widget, want=None)["frame"] == edited["frame"]
    changes = [{"name": "data", "setting": 4}, {"name": "C", "setting": {"value": 3}}]
    assert ask(widgets.svm_explorer(), changes=changes, want=None)["frame"] == ahead["frame"]


def test_a_point_cannot_leave_the_picture_and_a_click_outside_adds_none():
    widget = widgets.dual_explorer()
    stroke(widget, widget._picture.draggable.of().places[0].copy(), [50, -50])
    stroke(widget, [5, 0])
    assert (
        widget._picture.draggable.of().places.shape == (14, 2)
        and abs(widget._picture.draggable.of().places).max() < 2.1
    )


def test_a_click_on_the_map_moves_both_sliders():
    widget = widgets.loo_explorer()
    stroke(widget, [1.0, 0.01])
    assert [control.value for control in widget.controls.values()] == pytest.approx([1, 0.01])


def test_keys_choose_move_add_and_remove_a_point_and_say_which():
    widget = widgets.svm_explorer(
        [[1990, 0], [2020, 1], [2000, 3]], ["old", "new", "old"], Linear()
    )
    points = widget._picture.draggable.of

    def said(*edits):
        return edit(widget, *edits)["frame"]["spoken"].strip()

    assert said({"remove": True}) == "No point is chosen."
    assert said({"nudge": [1, 0]}) == "Point 1 of 3, class old, at (1990.0, 0.00)."
    assert said({"choose": 1}) == "Point 2 of 3, class old, at (2000.0, 3.00)."
    assert said({"nudge": [5, 0]}, {"nudge": [0, -5]}).endswith("at (2001.7, 2.83).")
    assert said({"choose": -1}, {"choose": -1}).startswith("Point 3 of 3, class new")
    assert said({"remove": True}).endswith("The last point of its kind stays.")
    assert said({"add": -1}).startswith("Point 4 of 4, class new")
    assert said({"choose": -1}, {"remove": True}) == "Removed. 3 left."
    assert points().labels.tolist() == [1, 1, -1] and points().places[2, 0] > 2020
