"""A progress bar that leaves nothing behind, so that nothing else need know of it."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(total: int, unit: str) -> tqdm:
    """A bar that appears after half a second, and is gone once it is closed."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    place = {"file": _CellOutput(), "ascii": False, "ncols": 80} if hasattr(shell, "kernel") else {}
    return tqdm(total=total, unit=unit, unit_scale=True, delay=0.5, leave=False, **place)


class _CellOutput:
    """A file whose latest line is an output of the running cell.

    That output starts and ends empty, and nbval reads no updates. tqdm's own notebook bar is a
    widget, which would stay in the saved notebook as a line that says 0%.
    """

    def __init__(self) -> None:
        self._output: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display  # Late: a script need not load IPython.

        self._output = self._output or display({}, raw=True, display_id=True)
        self._output.update({"text/plain": text.strip()} if text.strip() else {}, raw=True)
