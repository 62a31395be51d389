"""Kernel ridge regression, and its exact leave-one-out error."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cho_factor, cho_solve

from .gram import gram_matrix, spectrum
from .kernels import KernelLike, as_kernel
from .models import RidgeModel, column_names
from .validation import Array, as_numbers, as_targets, positive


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
    K = gram_matrix(k, points)
    size, column_means, offset = float(np.trace(K)), K.mean(axis=0), 0.0
    if intercept:  # The best b makes the residuals sum to 0, which centres features and targets.
        K -= column_means
        K -= K.mean(axis=1, keepdims=True)
        offset = targets.mean()

    if penalty > (1e-10 if k._is_valid() else 1e-5) * size:
        K[np.diag_indices(n)] += penalty
        alpha = cho_solve(cho_factor(K.T, overwrite_a=True), targets - offset)
    else:
        # α's part in K's null space changes no prediction, but at size 1/lam it would drown them.
        eigenvalues, Q = spectrum(K, k, points, penalty, size if intercept else 0)
        inverse = (eigenvalues > 0) / (eigenvalues + penalty)
        alpha = Q @ (inverse * (Q.T @ (targets - offset)))
    if intercept:
        alpha -= alpha.mean()
        offset -= column_means @ alpha
    return RidgeModel(kernel, points.copy(), alpha, float(offset), column_names(X))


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
    eigenvalues, Q = spectrum(gram_matrix(k, points), k, points, penalties.min())
    # With G = K + nλI, the residual at a point left out is (G⁻¹y)_i / (G⁻¹)_ii.
    inverse = (eigenvalues[0] + penalties) / (eigenvalues[:, None] + penalties)
    residuals = Q @ (inverse * (Q.T @ targets)[:, None]) / (Q**2 @ inverse)
    return np.mean(residuals**2, axis=0)
