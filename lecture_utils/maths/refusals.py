"""Errors for bad input. A notebook shows only the user's own lines, and the message."""

import sys
import sysconfig
import traceback
from pathlib import Path
from typing import TypeVar

Error = TypeVar("Error", bound=BaseException)
LIBRARIES = [str(Path(__file__).parents[1])]
LIBRARIES += map(sysconfig.get_path, ["stdlib", "purelib", "platlib"])


def bad_value(message: str) -> ValueError:
    return briefly(ValueError(message))


def bad_type(message: str) -> TypeError:
    return briefly(TypeError(message))


def briefly(error: Error) -> Error:
    vars(error)["_render_traceback_"] = _shown_by_ipython
    return error


def own_lines(error: BaseException) -> list[str]:
    """The user's lines that led to the error, down into any function of theirs that caused it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    lines = []
    for frame in traceback.extract_tb(error.__traceback__):
        if frame.line and not any(map(Path(frame.filename).is_relative_to, LIBRARIES)):
            cell = shell and shell.compile.format_code_name(frame.filename)
            where = " ".join(cell) if cell else f"File {frame.filename}"
            lines.append(f"{where}, line {frame.lineno}\n    {frame.line}")
    return lines + (own_lines(error.__cause__) if error.__cause__ else [])


def _shown_by_ipython() -> list[str]:
    # IPython sets last_value first. Holding the error here would keep its frames' arrays alive.
    error = sys.last_value
    assert error is not None
    return [*own_lines(error), f"{type(error).__name__}: {error}"]
