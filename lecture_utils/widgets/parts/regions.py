"""Shade the plane by the sign of a score."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ...maths.kernels import Gaussian, Linear, Polynomial
from ...maths.svm import SVMModel
from ...maths.validation import Array
from ..engine.style import GREY, INK
from .plane import Plane

LESSONS_PLANE = Plane()
U1, U2 = np.meshgrid(*LESSONS_PLANE.grid())
PALE_VERMILION, PALE_BLUE = "#fbe3d0", "#d3e7f5"


class Regions:
    """The boundary score = 0 between two tints, and if asked the margins at ±1."""

    def __init__(self, ax: Axes, margins: bool = False, plane: Plane = LESSONS_PLANE) -> None:
        self._grid = plane.grid()
        ax.set_facecolor(PALE_VERMILION)
        dashed = {"ec": GREY, "lw": 1, "ls": (0, (4, 3))}
        looks: dict[int, dict[str, Any]] = {0: {"fc": PALE_BLUE, "ec": INK, "lw": 2}}
        if margins:
            looks = {-1: dashed | {"fc": "#fef4ec"}, 0: looks[0] | {"fc": "#eef6fb"}}
            looks[1] = dashed | {"fc": PALE_BLUE}
        nothing = Path(np.zeros((1, 2)))
        self._patches = {
            level: ax.add_artist(PathPatch(nothing, animated=True, joinstyle="round", **look))
            for level, look in looks.items()
        }

    def show_svm(self, model: SVMModel) -> None:
        kernel, weights = model.kernel, model.alpha * model._signs
        if isinstance(kernel, Gaussian | Linear | Polynomial) and model._weights is None:
            self.show(_separated(kernel, model.points, weights, *self._grid) + model.b)
        else:
            self.show_function(model.decision_function, model.points)

    def show_function(self, score: Callable[[Array], Array], points: Array) -> None:
        """Shade by any function of (m, 2) points, calling it at few of the grid's nodes.

        It starts at every fourth node, and halves only the cells that a contour may cross: those
        whose corners, or any of the data `points` inside, lie on different sides of one.
        """
        levels, nodes = list(self._patches), np.stack(np.meshgrid(*self._grid), axis=-1)
        scores = score(nodes[::4, ::4].reshape(-1, 2)).reshape(len(nodes[::4]), -1)
        point_sides = np.digitize(score(points), levels)
        places = [np.searchsorted(self._grid[axis], points[:, axis]) - 1 for axis in (1, 0)]
        for stride in (2, 1):
            sides = np.digitize(scores, levels)
            corners = [sides[:-1, :-1], sides[:-1, 1:], sides[1:, :-1], sides[1:, 1:]]
            crossed = np.ptp(corners, axis=0) > 0
            cells = tuple(place // (2 * stride) for place in places)
            np.logical_or.at(crossed, cells, corners[0][cells] != point_sides)
            scores = _halved(_halved(scores).T).T
            unsure = np.zeros(scores.shape, bool)
            for row, column in np.ndindex(3, 3):
                unsure[row::2, column::2][: len(crossed), : len(crossed)] |= crossed
            unsure[::2, ::2] = False
            if unsure.any():
                scores[unsure] = score(nodes[::stride, ::stride][unsure])
        self.show(scores)

    def show(self, scores: Array) -> None:
        """`scores` holds the score at each node of the grid, a row for each height."""
        contours = contour_generator(*self._grid, scores, fill_type="ChunkCombinedCode")
        for level, patch in self._patches.items():
            (points,), (codes,) = contours.filled(level, np.inf)  # type: ignore[misc]
            patch.set_visible(points is not None)
            if points is not None:
                patch.set_path(Path(points, codes))  # type: ignore[attr-defined, arg-type]


def _halved(rows: Array) -> Array:
    """The rows, with the mean of each two neighbours between them."""
    return np.insert(rows, range(1, len(rows)), (rows[:-1] + rows[1:]) / 2, axis=0)


def _separated(
    kernel: Gaussian | Linear | Polynomial, X: Array, weights: Array, across: Array, up: Array
) -> Array:
    """Σ weights_i k(x_i, u) over the grid, from one small matrix for each axis."""
    if isinstance(kernel, Gaussian):  # It is a product of one Gaussian per coordinate.
        return (kernel(up, X[:, 1]) * weights) @ kernel(X[:, 0], across)
    p, c = (int(kernel.degree), kernel.c) if isinstance(kernel, Polynomial) else (1, 0)
    powers = [np.vander(x, p + 1, increasing=True) for x in (*X.T, across, up)]
    coefficients = (powers[1].T * weights) @ powers[0]  # Of u₂ʲ u₁ᵏ, but for the multinomials.
    for j, k in np.ndindex(coefficients.shape):
        rest = p - j - k
        coefficients[j, k] *= math.comb(p, j) * math.comb(p - j, k) * c**rest if rest >= 0 else 0
    return powers[3] @ coefficients @ powers[2].T
