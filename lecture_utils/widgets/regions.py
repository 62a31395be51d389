"""Shade the plane by the sign of a score."""

import math
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from ..maths.kernels import Gaussian, Kernel
from ..maths.svm import SVMModel
from ..maths.validation import Array
from .style import GREY, INK

# Wider than the axes, so that the patches' outer edges are cut off.
GRID = np.linspace(-2.2, 2.2, 161)
U1, U2 = np.meshgrid(GRID, GRID)
PALE_VERMILION, PALE_BLUE = "#fbe3d0", "#d3e7f5"


class Regions:
    """The boundary score = 0 between two tints, and if asked the margins at ±1."""

    def __init__(self, ax: Axes, margins: bool = False) -> None:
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

    def show(self, scores: Array) -> None:
        """`scores` holds the score at (U1, U2)."""
        contours = contour_generator(U1, U2, scores, fill_type="ChunkCombinedCode")
        for level, patch in self._patches.items():
            (points,), (codes,) = contours.filled(level, np.inf)  # type: ignore[misc]
            patch.set_visible(points is not None)
            if points is not None:
                patch.set_path(Path(points, codes))  # type: ignore[attr-defined, arg-type]


def svm_on_grid(model: SVMModel, y: Array) -> Array:
    return on_grid(model.kernel, model.points, model.alpha * y) + model.b  # type: ignore[arg-type]


def on_grid(kernel: Kernel, X: Array, weights: Array) -> Array:
    """Σ weights_i k(x_i, u) over the grid, from one small matrix for each axis."""
    if isinstance(kernel, Gaussian):  # It is a product of one Gaussian per coordinate.
        return (kernel(GRID, X[:, 1]) * weights) @ kernel(X[:, 0], GRID)
    p, c = getattr(kernel, "degree", 1), getattr(kernel, "c", 0)
    first, second, grid = (np.vander(x, p + 1, increasing=True) for x in (*X.T, GRID))
    coefficients = (second.T * weights) @ first
    for j, k in np.ndindex(coefficients.shape):
        rest = p - j - k
        coefficients[j, k] *= math.comb(p, j) * math.comb(p - j, k) * c**rest if rest >= 0 else 0
    return grid @ coefficients @ grid.T
