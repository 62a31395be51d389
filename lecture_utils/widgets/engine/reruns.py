"""ipywidgets keeps every widget for ever, so a cell that is run again frees its old ones."""

import gc

from IPython import get_ipython
from ipywidgets import Widget

_by_cell: dict[str, tuple[str, list[Widget]]] = {}


def replace_earlier_runs(widget: Widget) -> None:
    """Note that the running cell made this widget, and close those of its earlier runs."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    if not cell:
        return
    run, widgets = _by_cell.get(cell, ("", []))
    if run != request["header"]["msg_id"] and widgets:
        while widgets:
            widgets.pop().close()
        gc.collect()  # A figure is a cycle of small objects that holds megabytes of pixels.
    _by_cell[cell] = (request["header"]["msg_id"], [*widgets, widget])
