"""ipywidgets keeps every widget for ever, so a cell that is run again frees its old ones."""

import gc
from collections.abc import Callable

from IPython import get_ipython

_by_cell: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def replace_earlier_runs(release: Callable[[], None]) -> None:
    """Free the widgets of the running cell's earlier runs. Its next run calls `release`."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return
    run, releases = _by_cell.get(cell, ("", []))
    if run != request["header"]["msg_id"] and releases:
        while releases:
            releases.pop()()
        gc.collect()  # A figure is a cycle of small objects that holds megabytes of pixels.
    _by_cell[cell] = (request["header"]["msg_id"], [*releases, release])
