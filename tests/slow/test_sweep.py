"""Find every widget, and take each control through its range under each choice of the menus."""

import inspect
import itertools
import json
import warnings

import ipywidgets as ipw
import numpy as np
import pytest

from lecture_utils import widgets
from lecture_utils.widgets.engine.controls import slider
from lecture_utils.widgets.engine.live import LiveFigure
from lecture_utils.widgets.engine.style import new_figure

FACTORIES = dict(inspect.getmembers(widgets, inspect.isfunction))
TEXTS = ["", "a", "the dog " * 60, "ACGT" * 99, "acg n\tü 猫 $x^$ <b>"]


def values_of(control):
    if isinstance(control, ipw.Text):
        return TEXTS
    if isinstance(control, ipw.Dropdown | ipw.IntSlider):
        return control.stops
    return [control.stops[round(i)] for i in np.linspace(0, len(control.stops) - 1, 5)]


def sweep(widget, monkeypatch):
    # Under IPython a failing callback is only logged. Here it must raise.
    monkeypatch.setattr("ipywidgets.widgets.widget.get_ipython", lambda: None)
    menus = {n: c for n, c in widget.controls.items() if isinstance(c, ipw.Dropdown)}
    others = {n: c for n, c in widget.controls.items() if n not in menus}
    by_choice = {}
    with warnings.catch_warnings(action="error"):
        for choices in itertools.product(*map(values_of, menus.values())):
            for menu, choice in zip(menus.values(), choices, strict=True):
                menu.value = choice
            by_choice[choices] = shown(widget)
            enabled = {name: control for name, control in others.items() if not control.disabled}
            start = [control.value for control in enabled.values()]
            for name, control in enabled.items():
                initial, seen = control.value, set()
                for value in values_of(control):
                    control.value = value
                    seen.add(shown(widget))
                control.value = initial
                assert len(seen) > 1, f"{name} changes nothing under {choices}"
            ends = [[values_of(c)[0], values_of(c)[-1]] for c in enabled.values()]
            for corner in [*itertools.product(*ends), start]:
                for control, value in zip(enabled.values(), corner, strict=True):
                    control.value = value
            assert shown(widget) == by_choice[choices], "the picture depends on its history"
    assert len(set(by_choice.values())) == len(by_choice), "a menu changes nothing"


def shown(widget):
    frame = widget._frame(widget._values())
    assert "error" not in frame
    # Only a scene's caption can differ from its frame's, and asking for it fits again.
    caption = widget._caption if widget._scene else frame["caption"]
    assert "nan" not in caption + frame["caption"]
    return json.dumps(frame, allow_nan=False), caption


@pytest.mark.parametrize("name", FACTORIES)
def test_every_control_works_over_its_range(name, monkeypatch):
    sweep(FACTORIES[name](), monkeypatch)


def toy(update):
    return LiveFigure(new_figure(), update, {"x": slider("x", 0.5, 0, 1, 0.1)}, "A toy.")


@pytest.mark.parametrize(
    ("update", "failure"),
    [
        (lambda x: str(1 / (1 - float(x))), ZeroDivisionError),
        (lambda x: str(np.log(x)), RuntimeWarning),
        (lambda x: "always the same", AssertionError),
    ],
)
def test_the_sweep_itself_can_fail(update, failure, monkeypatch):
    with pytest.raises(failure):
        sweep(toy(update), monkeypatch)


def test_an_error_is_a_frame_for_the_page_and_raises_for_a_program():
    widget = toy(lambda x: str(1 / x))
    with pytest.raises(ZeroDivisionError):
        widget.controls["x"].value = 0
    assert "ZeroDivisionError" in widget._frame({"x": 0})["error"]
    assert widget._frame({"x": 0.25})["caption"] == "4.0"


@pytest.mark.parametrize(
    "factory", [widgets.svm_explorer, widgets.ridge_explorer, widgets.gram_explorer]
)
def test_only_the_chosen_kernels_parameter_is_enabled(factory):
    controls = factory().controls
    expected = {"Gaussian": ["sigma"], "polynomial": ["degree"], "linear": []}
    for controls["kernel"].value, names in expected.items():
        assert [name for name in ("degree", "sigma") if not controls[name].disabled] == names
