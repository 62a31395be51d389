"""Kernel logistic regression."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from .gram import gram_matrix, spectrum
from .kernels import KernelLike, as_kernel
from .models import Classifier, column_names
from .validation import Array, as_labels, positive

LARGEST_SCORE_ERROR = 0.1


def fit_logistic(X: ArrayLike, y: ArrayLike, kernel: KernelLike, lam: float) -> Classifier:
    """Minimise (1/n) Σ log(1 + exp(−y_i(⟨w, φ(x_i)⟩ + b))) + lam ‖w‖², for X (n, d), y (n,).

    The result has `alpha` (n,) with w = Σ alpha_i φ(x_i), `b`, `decision_function` and `predict`.
    `kernel` gives ⟨φ(u), φ(v)⟩, as `Gaussian(1)` does. y holds any two labels, and lam > 0.

    >>> from lecture_utils import Linear
    >>> fit_logistic([0, 1, 3, 4], ["no", "no", "yes", "yes"], Linear(), 0.1).predict([5]).tolist()
    ['yes']
    """
    k = as_kernel(kernel)
    points = k._read(X)
    signs, classes = as_labels(y, len(points))
    penalty = len(points) * positive(lam, "lam")
    K = gram_matrix(k, points)
    eigenvalues, Q = spectrum(K, k, points, penalty)
    Q, roots = Q[:, eigenvalues > 0], np.sqrt(eigenvalues[eigenvalues > 0])

    # The rows of QΛ^½ have Gram matrix K, so they serve as the feature vectors. Centring them
    # only moves b, and keeps a large offset from looking like a second intercept.
    features = Q * roots
    centre = features.mean(axis=0)
    w, b, scores = _newton(features - centre, signs, penalty)
    alpha, b = Q @ (w / roots), b - centre @ w
    if not np.all(np.abs(K @ alpha + b - scores) <= LARGEST_SCORE_ERROR * (1 + np.abs(scores))):
        raise ValueError(
            f"Logistic regression on X is not solved: with kernel values up to {K.max():.0e}, "
            "rounding swamps the scores. Scale the columns of X to mean 0 and variance 1, "
            "or raise lam."
        )
    return Classifier(kernel, points.copy(), alpha, float(b), column_names(X), classes)


def _newton(features: Array, y: Array, penalty: float) -> tuple[Array, float, Array]:
    """w, b and the scores s at the minimum of Σ log(1 + exp(−y_i s_i)) + penalty ‖w‖².

    Newton's steps do not depend on the columns' scales. The scores are NaN if they never settle.
    """
    A = y[:, None] * np.column_stack([features, np.ones(len(y))])  # A θ holds the margins.
    penalties = np.append(np.full(features.shape[1], penalty), 0)

    def objective(theta: Array) -> float:
        return float(np.logaddexp(0, -A @ theta).sum() + penalties @ theta**2)

    theta = np.zeros(A.shape[1])
    for _ in range(1000):
        margins, value = A @ theta, objective(theta)
        gradient = 2 * penalties * theta - A.T @ expit(-margins)
        weighted = A * np.sqrt(expit(margins) * expit(-margins))[:, None]
        hessian = weighted.T @ weighted
        hessian[np.diag_indices_from(hessian)] += 2 * penalties + 1e-14 * hessian.diagonal()
        step = -np.linalg.solve(hessian, gradient)
        if -gradient @ step <= 1e-12 * value:
            theta += step
            return theta[:-1], theta[-1], y * (A @ theta)
        lengths = (t for t in 0.5 ** np.arange(50) if objective(theta + t * step) < value)
        if not (length := next(lengths, 0)):
            break
        theta += length * step
    return theta[:-1], theta[-1], np.full(len(y), np.nan)
