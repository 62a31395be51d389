"""What a click or a drag on a picture does."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ipw
import numpy as np
from matplotlib.axes import Axes

from ..maths.validation import Array

GRAB_RADIUS = 0.014  # As a share of the picture's width.


class Draggable:
    """Receives strokes: {id, start, end, shift}, with places as shares of the picture."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.buttons: list[ipw.Button] = []
        self.redraw: Callable[[], None] = lambda: None

    def follow(self, strokes: list[dict[str, Any]]) -> None:
        raise NotImplementedError

    def _pixels(self, place: list[float]) -> Array:
        return np.multiply(place, self.ax.figure.bbox.size)

    def _data(self, place: list[float]) -> Array:
        inside = self._pixels(place).clip(*self.ax.bbox.padded(-1).get_points())
        return self.ax.transData.inverted().transform(inside)


class Chooser(Draggable):
    """Calls `choose` with the point under the pointer."""

    def __init__(self, ax: Axes, choose: Callable[[float, float], None]) -> None:
        super().__init__(ax)
        self._choose = choose

    def follow(self, strokes: list[dict[str, Any]]) -> None:
        if self.ax.bbox.contains(*self._pixels(strokes[-1]["start"])):
            self._choose(*self._data(strokes[-1]["end"]))


class EditablePoints(Draggable):
    """Points to drag. A click elsewhere adds one, labelled +1, or −1 with Shift held."""

    def __init__(self, ax: Axes, points: Array, labels: Array) -> None:
        super().__init__(ax)
        self._reset = ipw.Button(description="Reset points")
        self._reset.on_click(self._undo_edits)
        self.buttons = [self._reset]
        self._stroke = 0
        self.load(points, labels)

    def load(self, points: Array, labels: Array) -> None:
        self._original = points, labels
        self.points, self.labels = points.copy(), labels.copy()
        self.held: int | None = None
        self._reset.disabled = True

    def _undo_edits(self, _: object) -> None:
        self.load(*self._original)
        self.redraw()

    def follow(self, strokes: list[dict[str, Any]]) -> None:
        # The browser merges messages while the kernel is busy, so it sends its last few strokes.
        for stroke in strokes:
            if stroke["id"] > self._stroke:
                self._stroke, self.held = stroke["id"], self._grab(stroke)
            if stroke["id"] == self._stroke and self.held is not None:
                if stroke["end"] != stroke["start"]:
                    self.points[self.held] = self._data(stroke["end"])
                self._reset.disabled = False
        self.redraw()

    def _grab(self, stroke: dict[str, Any]) -> int | None:
        start = self._pixels(stroke["start"])
        distances = np.linalg.norm(self.ax.transData.transform(self.points) - start, axis=1)
        if distances.min() < GRAB_RADIUS * self.ax.figure.bbox.width:
            return int(distances.argmin())
        if not self.ax.bbox.contains(*start):
            return None
        self.points = np.vstack([self.points, self._data(stroke["start"])])
        self.labels = np.append(self.labels, -1 if stroke["shift"] else 1)
        return len(self.points) - 1
