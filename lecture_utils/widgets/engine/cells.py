"""Know when a cell runs. JupyterLab answers a page on another thread, and may do so meanwhile."""

import threading
import traceback
import weakref
from typing import Any

from IPython import get_ipython

LOCK = threading.RLock()  # Matplotlib is not thread-safe.
watchers: weakref.WeakSet[Any] = weakref.WeakSet()  # Each is told `cell_has_run()`.
_runner: list[threading.Thread] = []


def is_running_elsewhere() -> bool:
    return bool(_runner) and _runner[0] is not threading.current_thread()


def _begin(*_: object) -> None:
    with LOCK:  # So a cell waits for the frame that is under way.
        _runner[:] = [threading.current_thread()]


def _end(*_: object) -> None:
    with LOCK:
        _runner.clear()
        for watcher in list(watchers):
            watcher.cell_has_run()


if shell := get_ipython():
    shell.events.register("pre_run_cell", _begin)
    shell.events.register("post_run_cell", _end)
    if any(frame.f_code.co_name == "run_cell_async" for frame, _ in traceback.walk_stack(None)):
        _begin()
