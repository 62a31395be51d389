"""Kernel ridge regression, and its exact leave-one-out error."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve

from . import gram, primal
from .kernels import KernelLike, as_kernel
from .models import RidgeModel
from .rules import Kernel
from .tables import column_names
from .validation import Array, Inputs, as_numbers, as_targets, positive

MOST_REFIT_PRODUCTS = 10**11


def fit_ridge(
    X: ArrayLike, y: ArrayLike, kernel: KernelLike, lam: float, intercept: bool = False
) -> RidgeModel:
    """Minimise (1/n) Σ (⟨w, φ(x_i)⟩ + b − y_i)² + lam ‖w‖², for X (n, d) and y (n,).

    The result has `alpha` (n,), `b` and `predict`. b is 0 unless `intercept`, and never penalised.
    `kernel` gives ⟨φ(u), φ(v)⟩, as `Gaussian(1)` does.

    >>> from lecture_utils import Linear
    >>> model = fit_ridge([1, 2], [1, 2], Linear(), lam=1)
    >>> (7 * model.alpha).round(9), (7 * model.predict([1])).round(9)
    (array([1., 2.]), array([5.]))
    """
    k = as_kernel(kernel)
    points = k._read(X)
    n = len(points)
    targets, penalty = as_targets(y, n), n * positive(lam, "lam")
    K, columns = gram.gram_matrix(k, points), column_names(X)
    if not gram.is_well_conditioned(k, K, penalty):
        with suppress(gram.Swamped):
            features = primal.features_of(k, points)
            weights = primal.ridge_weights(features, targets, penalty, intercept)
            weights.scores(features)
            alpha = primal.shortest_alpha(features, weights)
            return RidgeModel(kernel, points.copy(), alpha, weights.b, columns, _weights=weights)
    with gram.refused_if_swamped("Ridge regression", k, "raise lam"):
        alpha, b = _dual_ridge(K, k, points, targets, penalty, intercept)
    return RidgeModel(kernel, points.copy(), alpha, b, columns)


def _dual_ridge(
    K: Array, kernel: Kernel, points: Inputs, y: Array, penalty: float, intercept: bool
) -> tuple[Array, float]:
    """α and b by the closed form. K is overwritten."""
    is_easy = gram.is_well_conditioned(kernel, K, penalty)
    size, column_means, offset = 0.0, K.mean(axis=0), 0.0
    if intercept:  # The best b makes the residuals sum to 0, which centres features and targets.
        size, offset = float(np.trace(K)), y.mean()
        K -= column_means
        K -= K.mean(axis=1, keepdims=True)
    if is_easy:
        K[np.diag_indices(len(y))] += penalty
        alpha = cho_solve(cho_factor(K.T, overwrite_a=True), y - offset)
    else:
        # α's part in K's null space changes no prediction, but at size 1/lam it would drown them.
        eigenvalues, Q, noise = gram.spectrum(K, gram.rank_bound(kernel, points, intercept), size)
        gram.require_resolved(eigenvalues, penalty, noise)
        alpha = Q @ (Q.T @ (y - offset) / (eigenvalues + penalty))
    if intercept:
        alpha -= alpha.mean()
        offset -= column_means @ alpha
    return alpha, float(offset)


def ridge_loo(X: ArrayLike, y: ArrayLike, kernel: KernelLike, lams: ArrayLike) -> Array:
    """Mean squared leave-one-out error of `fit_ridge` without intercept, one per value in lams.

    The penalty stays n·lam, so each fit on n − 1 points is `fit_ridge` with lam·n/(n − 1).
    X, y and `kernel` are as for `fit_ridge`.

    >>> from lecture_utils import Linear
    >>> ridge_loo([1, 2], [1, 2], Linear(), lams=[0.5, 2]).round(3)
    array([0.52 , 1.405])
    """
    k = as_kernel(kernel)
    points = k._read(X)
    n = len(points)
    targets = as_targets(y, n)
    penalties = n * as_numbers([lams] if np.isscalar(lams) else lams, "lams").ravel()
    positive(penalties.min() / n, "Every value in lams")
    eigenvalues, Q, noise = gram.spectrum(gram.gram_matrix(k, points), n)
    # With G = K + nλI, the residual at a point left out is (G⁻¹y)_i / (G⁻¹)_ii.
    inverse = (eigenvalues[0] + penalties) / (eigenvalues[:, None] + penalties)
    with np.errstate(all="ignore"):  # Only at a penalty that is found again below.
        residuals = Q @ (inverse * (Q.T @ targets)[:, None]) / (Q**2 @ inverse)
    errors, features = np.mean(residuals**2, axis=0), None
    for i in np.flatnonzero(noise > 1e-6 * (eigenvalues[0] + penalties)):
        what = f"Leave-one-out at lam = {penalties[i] / n:.3g}"
        with gram.refused_if_swamped(what, k, "raise the least of lams"):
            try:
                features = primal.features_of(k, points) if features is None else features
                errors[i] = _primal_loo(features, targets, penalties[i])
            except gram.Swamped:
                gram.require_resolved(eigenvalues, penalties[i], noise)
    return errors


def _primal_loo(features: Array, y: Array, penalty: float) -> float:
    """A point's residual when left out is its residual in the fit, over 1 − its leverage."""
    (n, D), noise = features.shape, primal.noise_in(features)
    problem = primal.Stacked(features, np.full(D, penalty))
    w, doubts, _ = primal.least_squares(problem, y, noise)
    slack = 1 - np.sum(problem.Q**2, axis=1)
    refitted = np.flatnonzero(slack < 1e-4)  # Here both sides of that ratio have cancelled.
    if len(refitted) * (n + D) * D**2 > MOST_REFIT_PRODUCTS:
        raise gram.Swamped
    slack[refitted] = 1
    residuals, moved = (y - features @ w) / slack, features @ doubts / slack[:, None]
    for i in refitted:
        others = primal.Stacked(np.delete(features, i, axis=0), np.full(D, penalty))
        its_w, its_doubts, _ = primal.least_squares(others, np.delete(y, i), noise)
        residuals[i], moved[i] = y[i] - features[i] @ its_w, features[i] @ its_doubts
    error = float(np.mean(residuals**2))
    doubt = np.sqrt(np.mean(moved**2) + np.sum((noise * w) ** 2) * np.mean(slack**-2.0))
    if not doubt <= gram.TOLERANCE * (error**0.5 + 1e-4 * gram.spread_of(y)) + 1e-13 * abs(y).max():
        raise gram.Swamped
    return error
