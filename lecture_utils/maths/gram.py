"""The Gram matrix as the solvers need it: checked, and with its rounding noise known."""

import warnings
from collections.abc import Callable

import numpy as np

from .kernels import Kernel
from .psd import examine, relative_rounding
from .validation import Array, as_numbers, require_exact_size

KernelLike = Callable[[Array, Array], Array]

# Other people's kernels may round more coarsely than ours, in float32 for one.
FOREIGN_TOLERANCE = 1e-6
LAM_IS_LOST = (
    "lam is lost in the rounding of the Gram matrix, so this fit omits the directions that "
    "float64 cannot resolve. Scale the columns of X to about 1, or raise lam."
)


def kernel_matrix(kernel: KernelLike, X: Array, Z: Array) -> Array:
    """kernel(X, Z), for one of our kernels or a user's function of two point sets."""
    if isinstance(kernel, Kernel):
        return kernel(X, Z)
    if isinstance(kernel, type) or not callable(kernel):
        raise TypeError(f"kernel is {kernel!r}; give one such as Linear() or Gaussian(sigma=1).")
    advice = (
        f"kernel(X, Z) must return the {len(X)}×{len(Z)} matrix of all pairs. For a function f of "
        "two points, pass lambda X, Z: scipy.spatial.distance.cdist(X, Z, f)."
    )
    try:
        K = kernel(X, Z)
    except (TypeError, ValueError) as error:
        raise ValueError(f"kernel raised {error!r}. {advice}") from error
    if np.shape(K) != (len(X), len(Z)):
        raise ValueError(f"kernel returned shape {np.shape(K)}. {advice}")
    return as_numbers(K, "kernel(X, Z)").copy()


def gram_matrix(kernel: KernelLike, X: Array) -> Array:
    require_exact_size(len(X), "X has", "Use fit_nystrom_ridge, or a subsample.")
    K = kernel_matrix(kernel, X, X)
    if not isinstance(kernel, Kernel) and not (report := examine(K, FOREIGN_TOLERANCE)):
        raise ValueError(
            f"kernel is not valid: its Gram matrix on X is not PSD, as {report.reason}. "
            "Use a PSD kernel; probe_kernel finds a small counterexample."
        )
    return K


def spectrum(
    K: Array, kernel: KernelLike, X: Array, penalty: float, size: float = 0
) -> tuple[Array, Array]:
    """Eigenvalues and eigenvectors of K, with the eigenvalues that are only rounding set to 0.

    Warns if one of those need not be 0 and the penalty is too small to make that harmless.
    `size` is the scale at which K was rounded, if that exceeds its own.
    """
    eigenvalues, Q = np.linalg.eigh(K)
    largest = max(eigenvalues[-1], size)
    bound = rank_bound(kernel, X)
    eigenvalues[: len(K) - bound] = 0
    # The worst case grows as n; what LAPACK really leaves is nearer its square root.
    noise = relative_rounding(int(len(K) ** 0.5)) * largest
    eigenvalues[eigenvalues < noise] = 0
    if np.count_nonzero(eigenvalues) < bound and penalty < 10 * noise:
        warnings.warn(LAM_IS_LOST, RuntimeWarning, stacklevel=3)
    return eigenvalues, Q


def rank_bound(kernel: KernelLike, X: Array) -> int:
    """The highest rank that the Gram matrix of X could have in exact arithmetic."""
    distinct = len(np.unique(X, axis=0))
    if isinstance(kernel, Kernel):
        return int(min(distinct, kernel._dimension(X.shape[1])))
    return distinct
