"""Test a matrix for positive semidefiniteness, and factor it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .validation import Array, as_square


@dataclass(frozen=True, eq=False)
class PSDReport:
    """`witness` is a unit x with xᵀMx < 0; it is None if M is PSD or is not symmetric.

    `eigenvalues` ascend, and are those of (M + Mᵀ)/2.
    """

    is_psd: bool
    reason: str
    eigenvalues: Array
    tolerance: float
    witness: Array | None = None

    def __bool__(self) -> bool:
        return self.is_psd

    def __repr__(self) -> str:
        return f"{'PSD' if self.is_psd else 'Not PSD'}: {self.reason}."


def relative_rounding(n: int, dtype: np.dtype | type = np.float64) -> float:
    """How far rounding moves an eigenvalue of an n×n matrix, relative to the largest.

    The usual n·eps is for the eigensolver; 50·eps allows for the arithmetic behind each entry.
    """
    return (n + 50) * float(np.finfo(dtype).eps)


def check_psd(M: ArrayLike) -> PSDReport:
    """Whether M (n, n) is symmetric with no eigenvalue below −(n + 50)·eps·max|μ|.

    eps is that of M's own type, so a float32 matrix is allowed float32 rounding.

    >>> check_psd([[1, 2], [2, 1]])
    Not PSD: x = (0.707, -0.707) gives xᵀMx = -1.
    """
    matrix = as_square(M)
    dtype = np.asarray(M).dtype
    is_narrow = dtype in (np.float16, np.float32)
    return examine(matrix, relative_rounding(len(matrix), dtype if is_narrow else np.float64))


def examine(M: Array, relative_tolerance: float) -> PSDReport:
    eigenvalues, Q = np.linalg.eigh(M / 2 + M.T / 2)
    if not np.isfinite(eigenvalues).all():
        raise ValueError("The eigenvalues of M overflow; divide M by its largest entry.")
    tolerance = relative_tolerance * float(np.abs(eigenvalues).max())
    asymmetry = np.abs(M / 2 - M.T / 2)
    if asymmetry.max() > tolerance:
        i, j = np.unravel_index(asymmetry.argmax(), M.shape)
        entries = f"entry [{i}, {j}] is {M[i, j]:.15g} but entry [{j}, {i}] is {M[j, i]:.15g}"
        return PSDReport(False, f"it is not symmetric; {entries}", eigenvalues, tolerance)
    if eigenvalues[0] >= -tolerance:
        reason = "it is symmetric, and no eigenvalue is negative beyond rounding"
        return PSDReport(True, reason, eigenvalues, tolerance)
    x = with_fixed_sign(Q[:, 0])
    shown = ", ".join(f"{entry + 0:.3g}" for entry in x[:6].round(6)) + ", …" * (len(x) > 6)
    reason = f"x = ({shown}) gives xᵀMx = {eigenvalues[0]:.3g}"
    return PSDReport(False, reason, eigenvalues, tolerance, x)


def psd_factor(M: ArrayLike) -> Array:
    """R = Λ^½Qᵀ of shape (n, n), so that RᵀR = M. M may be singular; longest rows come first.

    >>> R = psd_factor([[1, 1], [1, 1]])
    >>> (R.T @ R).round(12)
    array([[1., 1.],
           [1., 1.]])
    """
    report = check_psd(M)
    if not report.is_psd:
        raise ValueError(f"M is not PSD, so no real R has RᵀR = M: {report.reason}.")
    matrix = as_square(M)
    eigenvalues, Q = np.linalg.eigh(matrix / 2 + matrix.T / 2)
    rows = np.array([with_fixed_sign(q) for q in Q.T])
    return (np.sqrt(eigenvalues.clip(0))[:, None] * rows)[::-1]


def with_fixed_sign(x: Array) -> Array:
    """x or −x, whichever starts positive: LAPACK's choice differs between machines."""
    return x * np.sign(x[np.abs(x) > 1e-3 * np.abs(x).max()][0])
