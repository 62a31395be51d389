"""Time rivals in turn, and put the results in rows of a table."""

import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np


class Row(NamedTuple):
    measure: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(self)} |"


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def in_turn(values: Iterable[Any], *rivals: Callable[[Any], Any]) -> np.ndarray:
    """A row of times for each rival. They alternate, so that a busy spell slows all alike."""
    return np.array([[seconds(rival, value) for rival in rivals] for value in values]).T


def duration(time: float) -> str:
    return f"{time:.1f} s" if time >= 1 else f"{1000 * time:.{int(time < 0.01)}f} ms"


def verdict(target: str, is_met: Any) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


def speed_up(measure: str, ours: Any, baseline: Any, target: float | None = None) -> Row:
    """Compares the medians of two lists of times."""
    ours, baseline = np.median(ours), np.median(baseline)
    judged = verdict(f"{target}×", baseline / ours >= target) if target else ""
    return Row(measure, duration(ours), duration(baseline), f"{baseline / ours:.1f}×", judged)
