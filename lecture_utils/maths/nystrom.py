"""Kernel ridge on more points than a Gram matrix could hold."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpstrf, dtrtri

from .gram import LAM_IS_LOST, KernelLike, gram_matrix, kernel_matrix, rank_bound
from .models import RidgeModel, blocks, column_names
from .validation import Array, as_points, as_targets, positive, positive_integer, require_exact_size

EPS = np.finfo(float).eps


def fit_nystrom_ridge(
    X: ArrayLike, y: ArrayLike, kernel: KernelLike, lam: float, centers: int = 1000, seed: int = 0
) -> RidgeModel:
    """`fit_ridge` for X (n, d) and y (n,), with w confined to the span of random centres.

    This approximates. Rows stream past in blocks, so memory grows with centers², not with n.
    The result has `predict`, and the centres that it kept as `points`.

    >>> from lecture_utils import Linear
    >>> (7 * fit_nystrom_ridge([1, 2], [1, 2], Linear(), lam=1, centers=1).predict([1])).round(9)
    array([5.])
    """
    points = as_points(X)
    n = len(points)
    targets, lam = as_targets(y, n), positive(lam, "lam")
    m = min(n, positive_integer(centers, "centers"))
    require_exact_size(m, "centers asks for", "Use fewer centres.")
    centres = points[np.random.default_rng(seed).choice(n, m, replace=False)]
    centres, W, rounding = _orthonormal_basis(kernel, centres, lam)
    if len(centres) == 0:  # Every centre has the feature vector 0.
        return RidgeModel(kernel, points[:1].copy(), np.zeros(1), 0.0, column_names(X))

    # Changing basis once, after the sum, is a third of the work but squares the condition
    # number. Do so only where the rounding that this adds stays well under lam.
    if rounding < 0.01 * lam:
        A, r = _normal_equations(points, targets, kernel, centres)
        np.matmul(W @ A, W.T, out=A)
        r = W @ r
    else:
        A, r = _normal_equations(points, targets, kernel, centres, W)
    A[np.diag_indices(len(A))] += n * lam
    return RidgeModel(kernel, centres, W.T @ np.linalg.solve(A, r), 0.0, column_names(X))


def _orthonormal_basis(
    kernel: KernelLike, centres: Array, lam: float
) -> tuple[Array, Array, float]:
    """The centres that are independent in feature space, and W with W K Wᵀ = I on them.

    Last comes the error that W would make of the rounding in a mean of products of kernel values.
    """
    K = gram_matrix(kernel, centres)
    largest, typical = K.diagonal().max(), np.linalg.norm(K) / len(K)
    if largest > 1e140:
        raise ValueError(f"{kernel} overflows on X; scale X to about 1, or lower the degree.")
    L, order, rank, _ = dpstrf(K.T, lower=True, overwrite_a=True)
    if lam < 50 * EPS * largest and rank < rank_bound(kernel, centres):
        warnings.warn(LAM_IS_LOST, RuntimeWarning, stacklevel=3)
    W = np.tril(dtrtri(L[:rank, :rank], lower=True, overwrite_c=True)[0]) if rank else L[:0, :0]
    return centres[order[:rank] - 1], W, float(10 * EPS * (typical * np.linalg.norm(W)) ** 2)


def _normal_equations(
    X: Array, y: Array, kernel: KernelLike, centres: Array, W: Array | None = None
) -> tuple[Array, Array]:
    """BᵀB and Bᵀy for B = kernel(X, centres), or for B Wᵀ, without ever holding all of B."""
    from tqdm.auto import tqdm  # Late: in a notebook it loads ipywidgets.

    m = len(centres)
    A, r = np.zeros((m, m)), np.zeros(m)
    with tqdm(total=len(X), unit=" rows", unit_scale=True, delay=0.5, leave=False) as progress:
        for rows in blocks(len(X), m):
            block = kernel_matrix(kernel, X[rows], centres)
            if W is not None:
                block = block @ W.T
            # NumPy sends this to syrk. SciPy's syrk has a second pool of threads, and they fight.
            A += block.T @ block
            r += y[rows] @ block
            progress.update(len(block))
    return A, r
