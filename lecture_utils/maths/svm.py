"""The support vector machine, fitted through its dual."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .gram import gram_matrix
from .kernels import KernelLike, as_kernel
from .models import Classifier, column_names
from .svm_dual import solve_dual
from .validation import Array, as_labels, positive

LARGEST_GAP = 1e-6
LARGEST_SCORE_ROUNDING = 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class SVMModel(Classifier):
    """Here w = Σ alpha_i y_i φ(x_i): the sign is kept apart, so that alpha ≥ 0."""

    support: NDArray[np.intp]
    dual_objective: float
    duality_gap: float
    _signs: Array
    _box: float

    def decision_function(self, X: ArrayLike) -> Array:
        """The (m,) scores for X of shape (m, d); the margins are at ±1."""
        return self._scores(X, self.alpha * self._signs)


def fit_svm(X: ArrayLike, y: ArrayLike, kernel: KernelLike, C: float) -> SVMModel:
    """Minimise ½‖w‖² + (C/n) Σ max(0, 1 − y_i(⟨w, φ(x_i)⟩ + b)), for X (n, d) and y (n,).

    The result has `alpha` (n,) in [0, C/n], `b`, `support` (indices), `dual_objective`,
    `duality_gap` ((primal − dual) / primal), `decision_function` and `predict`.
    Where a whole interval of b is optimal, b is its midpoint.
    `kernel` gives ⟨φ(u), φ(v)⟩, as `Gaussian(1)` does. y holds any two labels, and C > 0.

    >>> from lecture_utils import Linear
    >>> model = fit_svm([0, 2, 5], [-1, 1, 1], Linear(), C=30)
    >>> model.alpha.round(9), round(model.b, 9), model.support
    (array([0.5, 0.5, 0. ]), -1.0, array([0, 1]))
    """
    k = as_kernel(kernel)
    points = k._read(X)
    signs, classes = as_labels(y, len(points))
    box = positive(C, "C") / len(points)
    K = gram_matrix(k, points)
    alpha, b, dual, gap = solve_dual(K, signs, box)

    # A gap is only as true as the scores behind it, and those are sums that cancel.
    lengths = np.sqrt(np.abs(K.diagonal()))
    rounding = np.finfo(float).eps * lengths.max() * (lengths @ alpha)
    if not (gap <= LARGEST_GAP and rounding <= LARGEST_SCORE_ROUNDING):
        raise ValueError(
            f"The SVM on X is not solved: with kernel values up to {K.max():.0e} and C = {C}, "
            f"rounding leaves a relative duality gap near {max(gap, min(rounding, 1)):.0e}. "
            "Scale the columns of X to mean 0 and variance 1, or lower C."
        )
    support = np.flatnonzero(alpha)
    return SVMModel(
        kernel, points.copy(), alpha, b, column_names(X), classes, support, dual, gap, signs, box
    )
