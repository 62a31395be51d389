"""The support vector machine, fitted through its dual."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import gram, primal
from .kernels import KernelLike, as_kernel
from .models import Classifier
from .svm_dual import Solution, solve_dual
from .tables import column_names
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
    K, weights = gram.gram_matrix(k, points), None
    with gram.refused_if_swamped("The SVM", k, "lower C"):
        try:
            alpha, b, dual, gap = _certified(K, signs, box)
        except gram.Swamped:
            # Since Σ α_i y_i = 0, centring the features changes nothing but b.
            features = primal.features_of(k, points)
            centred, centre = primal.centred(features)
            alpha, level, dual, gap = _certified(centred @ centred.T, signs, box)
            w = (alpha * signs) @ centred
            if primal.noise_in(features) @ np.abs(w) > LARGEST_SCORE_ROUNDING:
                raise
            weights = primal.Weights(w, centre, level, np.zeros((len(w) + 1, 1)), 1.0)
            b = weights.b
    shared = (kernel, points.copy(), alpha, b, column_names(X), classes)
    return SVMModel(*shared, np.flatnonzero(alpha), dual, gap, signs, box, _weights=weights)


def _certified(K: Array, signs: Array, box: float) -> Solution:
    solution = solve_dual(K, signs, box)
    # A gap is only as true as the scores behind it, and those are sums that cancel.
    lengths = np.sqrt(np.abs(K.diagonal()))
    rounding = gram.EPS * lengths.max() * (lengths @ solution.alpha)
    if not (solution.gap <= LARGEST_GAP and rounding <= LARGEST_SCORE_ROUNDING):
        raise gram.Swamped
    return solution
