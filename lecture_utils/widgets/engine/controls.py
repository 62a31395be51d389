"""Sliders and menus. Each is an ipywidget that holds the value; the page draws its own."""

import math
from collections.abc import Iterable
from typing import Any

import ipywidgets as ipw
import numpy as np

Controls = dict[str, Any]
Values = dict[str, Any]
Setting = int | dict[str, Any]  # The index of a stop, or {"value": ...} for any other value.
LONGEST_TEXT = 150


def slider(label: str, value: float, low: float, high: float, step: float) -> ipw.FloatSlider:
    control = ipw.FloatSlider(value, min=low, max=high, step=step, description=label)
    control.stops = (np.arange(low, high + step / 2, step).round(9) + 0.0).tolist()
    return control


def whole_slider(label: str, value: int, low: int, high: int) -> ipw.IntSlider:
    control = ipw.IntSlider(value, min=low, max=high, description=label)
    control.stops = list(range(low, high + 1))
    return control


def log_slider(
    label: str, value: float, low: float, high: float, step: float, whole: bool = False
) -> ipw.FloatLogSlider:
    """`step` is in powers of ten. Each stop is rounded, so that it can be shown in full."""
    exact = np.geomspace(low, high, round(math.log10(high / low) / step) + 1)
    rounded = [float(f"{stop:.{2 if step >= 0.05 else 3}g}") for stop in exact]
    stops = sorted({round(stop) if whole else stop for stop in rounded})
    # ipywidgets holds the value within 10**min and 10**max, which rounding can put inside the ends.
    ends = {"min": math.log10(stops[0]) - 1e-13, "max": math.log10(stops[-1]) + 1e-13}
    control = ipw.FloatLogSlider(value, step=step, description=label, **ends)
    control.stops = stops
    return control


def menu(label: str, options: Iterable[str], value: str | None = None) -> ipw.Dropdown:
    """`options` may map what is shown to each value."""
    options = options if isinstance(options, dict) else {option: option for option in options}
    values = list(options.values())
    control = ipw.Dropdown(options=options, value=value or values[0], description=label)
    control.stops = values
    return control


def only_when(control: Any, chooser: ipw.Dropdown, choice: str) -> None:
    """Enable a control only for one choice of a menu. Otherwise its value must not matter."""

    def follow(_: object = None) -> None:
        control.disabled = chooser.value != choice

    control.needs = chooser, choice
    chooser.observe(follow, "value")
    follow()


def _is_menu(control: Any) -> bool:
    return hasattr(control, "options")


def is_same(first: Any, second: Any) -> bool:
    """A menu may hold arrays, which have no plain equality."""
    return (
        first is second
        or (np.isscalar(first) or type(first) is tuple)
        and np.array_equal(first, second)
    )


def set_to(control: Any, setting: Setting) -> None:
    if _is_menu(control):
        control.index = setting
    else:
        control.value = value_at(control, setting)


def setting_of(control: Any) -> Setting:
    """The control's value as the page names it."""
    value = control.value
    if _is_menu(control):
        return control.index or 0
    for index, stop in enumerate(getattr(control, "stops", [])):
        if stop == value or (isinstance(value, float) and math.isclose(stop, value, rel_tol=1e-12)):
            return index
    return {"value": value}


def value_at(control: Any, setting: Setting) -> Any:
    return control.stops[setting] if isinstance(setting, int) else setting["value"]


def values_at(controls: Controls, settings: dict[str, Setting]) -> Values:
    return {name: value_at(control, settings[name]) for name, control in controls.items()}


def describe(controls: Controls) -> list[dict[str, Any]]:
    """The controls as the page needs them."""
    names, described = {control: name for name, control in controls.items()}, []
    for name, control in controls.items():
        entry = {"name": name, "label": control.description, "kind": "text"}
        if _is_menu(control):
            entry |= {"kind": "menu", "labels": list(control._options_labels)}
        elif isinstance(control.value, bool):
            entry |= {"kind": "check", "labels": ["no", "yes"]}
        elif hasattr(control, "stops"):
            is_whole = all(isinstance(stop, int) for stop in control.stops)
            entry |= {"kind": "slider", "stops": control.stops, "whole": is_whole}
        if hasattr(control, "needs"):
            chooser, choice = control.needs
            entry["needs"] = names[chooser], chooser.stops.index(choice)
        described.append(entry)
    return described


def in_words(controls: Controls, values: Values) -> str:
    """Each control that applies, with its value."""
    by_control, parts = {control: values[name] for name, control in controls.items()}, []
    for control, value in by_control.items():
        if hasattr(control, "needs") and by_control[control.needs[0]] != control.needs[1]:
            continue
        if _is_menu(control):
            pairs = zip(control._options_labels, control.stops, strict=True)
            shown = next(label for label, stop in pairs if is_same(stop, value))
        elif isinstance(value, bool):
            shown = "yes" if value else "no"
        elif isinstance(value, str):
            shown = f"“{' '.join(value.split())[:LONGEST_TEXT]}{'…' * (len(value) > LONGEST_TEXT)}”"
        else:
            shown = f"{value:.10g}".replace("-", "−")
        parts.append(f"{control.description}: {shown}")
    return "     ".join(parts)
