"""The Gram matrix as the solvers need it: checked, and with its rounding noise known."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .psd import Rounding, examine
from .refusals import bad_value
from .rules import Kernel
from .validation import Array, Inputs, require_exact_size

EPS = float(np.finfo(float).eps)
# A result is refused if rounding could move it by this share of its scale.
TOLERANCE = 0.01
# Other people's kernels may round more coarsely than ours, in float32 for one.
FOREIGN_ROUNDING = Rounding(typical=1e-6, worst=1e-4)


class Swamped(Exception):
    """Rounding would decide the result."""


@contextmanager
def refused_if_swamped(what: str, kernel: Kernel, way_out: str) -> Iterator[None]:
    try:
        yield
    except Swamped:
        raise bad_value(
            f"{what} is not solved: with {kernel} on X, rounding would swamp the result. "
            f"Scale the columns of X to mean 0 and variance 1, or {way_out}."
        ) from None


def spread_of(y: Array) -> float:
    """The scale on which predictions of y are judged. Even a constant y has one."""
    return float(y.std() + 1e-9 * np.abs(y).max())


def gram_matrix(kernel: Kernel, X: Inputs) -> Array:
    require_exact_size(len(X), "X has", "Use fit_nystrom_ridge, or a subsample.")
    K = kernel(X)
    if kernel._is_valid() or (report := examine(K, Rounding())):
        return K
    if not _holds_still(kernel, X, K, report.witness):
        report = examine(K, FOREIGN_ROUNDING)
    if not report:
        raise bad_value(
            f"kernel is not valid: its Gram matrix on X is not PSD, as {report.reason}. "
            "Use a PSD kernel; probe_kernel finds a small counterexample."
        )
    return K


def _holds_still(kernel: Kernel, X: Inputs, K: Array, x: Array | None) -> bool:
    """Whether xᵀKx outlasts a tremble of the points. Rounding would be drawn afresh."""
    if x is None or X.ndim != 2:
        return False
    try:
        moved = kernel(X * np.random.default_rng(0).uniform(1, 1 + 1e-7, X.shape))
    except (ValueError, TypeError):
        return False
    is_coarse = np.array_equal(moved, K) or not (np.frexp(moved)[0] * 2**24 % 1).any()
    return not is_coarse and abs(float(x @ moved @ x / (x @ K @ x)) - 1) < 0.01


def is_well_conditioned(kernel: Kernel, K: Array, penalty: float) -> bool:
    """Whether the penalty is so far above K's rounding that nothing more need be asked."""
    return bool(penalty > (1e-10 if kernel._is_valid() else 1e-4) * np.trace(K))


def spectrum(K: Array, rank: int, size: float = 0) -> tuple[Array, Array, float]:
    """The `rank` largest eigenvalues of K, their vectors, and the rounding error in each value.

    `size` is the scale at which K was rounded, if that exceeds its own.
    """
    eigenvalues, Q = np.linalg.eigh(K)
    largest = max(eigenvalues[-1], size) + len(K) ** 0.5 * K.diagonal().max()
    noise = max(4 * EPS * largest, -2 * eigenvalues[0])
    return eigenvalues[len(K) - rank :].clip(0), Q[:, len(K) - rank :], noise


def require_resolved(eigenvalues: Array, penalty: float, noise: float) -> None:
    """Noise changes (K + penalty·I)⁻¹ by its share of that matrix's least eigenvalue."""
    if not noise <= TOLERANCE * (eigenvalues.min(initial=np.inf) + penalty):
        raise Swamped


def rank_bound(kernel: Kernel, X: Inputs, centred: bool = False) -> int:
    """The highest rank that the Gram matrix of X could have in exact arithmetic."""
    if X.ndim == 1:
        return (len(set(X)) if all(isinstance(x, str) for x in X) else len(X)) - centred
    return int(min(len(np.unique(X, axis=0)) - centred, kernel._dimension(X.shape[1])))
