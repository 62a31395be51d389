"""The three kernels of the course, and their sums and products."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from .features import feature_count
from .validation import Array, as_points, positive, positive_integer, require_room


class Kernel(ABC):
    """A kernel that is valid by construction. `+` and `*` keep it so."""

    __array_ufunc__ = None  # Makes a NumPy scalar on the left defer to __rmul__.

    def __call__(self, X: ArrayLike, Z: ArrayLike | None = None) -> Array:
        """The (n, m) matrix k(x_i, z_j) for X of shape (n, d) and Z of shape (m, d), or X."""
        rows = as_points(X)
        columns = rows if Z is None else as_points(Z, "Z")
        if rows.shape[1] != columns.shape[1]:
            raise ValueError(
                f"X has {rows.shape[1]} features but Z has {columns.shape[1]}; "
                "give both the same columns. A single point has shape (1, d)."
            )
        way_out = "Use fit_nystrom_ridge, or a block of rows at a time."
        require_room(len(rows), len(columns), "The kernel matrix of X", way_out)
        with np.errstate(over="ignore", invalid="ignore"):
            K = self._matrix(rows, columns)
            overflowed = not np.isfinite(K.sum())
        if overflowed:
            raise ValueError(f"{self} overflows on X; scale X to about 1, or lower the degree.")
        return K

    @abstractmethod
    def _matrix(self, X: Array, Z: Array) -> Array: ...

    def _dimension(self, d: int) -> float:
        """An upper bound on the feature space's dimension, and so on any Gram matrix's rank."""
        return math.inf

    def __add__(self, other: Any) -> "Kernel":
        return Sum(self, _as_kernel(other))

    def __radd__(self, other: Any) -> "Kernel":
        return Sum(_as_kernel(other), self)

    def __mul__(self, other: Any) -> "Kernel":
        return Product(self, _as_kernel(other))

    def __rmul__(self, other: Any) -> "Kernel":
        return Product(_as_kernel(other), self)


@dataclass(frozen=True)
class Linear(Kernel):
    """k(u, v) = ⟨u, v⟩. Called on X (n, d) and Z (m, d), it gives the (n, m) matrix.

    >>> Linear()([[1, 2], [0, 1]])
    array([[5., 2.],
           [2., 1.]])
    """

    def _matrix(self, X: Array, Z: Array) -> Array:
        return X @ Z.T

    def _dimension(self, d: int) -> float:
        return d


@dataclass(frozen=True)
class Polynomial(Kernel):
    """k(u, v) = (⟨u, v⟩ + c)^degree, with c ≥ 0. X (n, d) and Z (m, d) give (n, m).

    >>> Polynomial(2, c=1)([[1, 2]], [[3, 0], [0, 0]])
    array([[16.,  1.]])
    """

    degree: int
    c: float = 0

    def __post_init__(self) -> None:
        positive_integer(self.degree, "degree")
        positive(self.c, "c", or_zero=True)

    def _matrix(self, X: Array, Z: Array) -> Array:
        base = X @ Z.T
        base += float(self.c)
        # Repeated squaring is several times quicker than NumPy's general power.
        K = base.copy()
        for bit in f"{int(self.degree):b}"[1:]:
            K *= K
            if bit == "1":
                K *= base
        return K

    def _dimension(self, d: int) -> float:
        return feature_count(d, self.degree, homogeneous=self.c == 0)


@dataclass(frozen=True)
class Gaussian(Kernel):
    """k(u, v) = exp(−‖u − v‖² / (2 sigma²)). X (n, d) and Z (m, d) give (n, m).

    >>> Gaussian(sigma=1)([0], [0, 1, 2]).round(3)
    array([[1.   , 0.607, 0.135]])
    """

    sigma: float

    def __post_init__(self) -> None:
        positive(self.sigma, "sigma")

    def _matrix(self, X: Array, Z: Array) -> Array:
        # From differences: ‖u‖² + ‖v‖² − 2⟨u, v⟩ loses every digit far from the origin.
        K = cdist(X, Z, "sqeuclidean")
        K /= float(self.sigma)
        K /= -2 * float(self.sigma)
        return np.exp(K, out=K)


@dataclass(frozen=True)
class Constant(Kernel):
    value: float

    def _matrix(self, X: Array, Z: Array) -> Array:
        return np.full((len(X), len(Z)), self.value)

    def _dimension(self, d: int) -> float:
        return 1

    def __repr__(self) -> str:
        return f"{self.value:g}"


@dataclass(frozen=True)
class Sum(Kernel):
    left: Kernel
    right: Kernel

    def _matrix(self, X: Array, Z: Array) -> Array:
        return self.left._matrix(X, Z) + self.right._matrix(X, Z)

    def _dimension(self, d: int) -> float:
        return self.left._dimension(d) + self.right._dimension(d)

    def __repr__(self) -> str:
        return f"({self.left} + {self.right})"


@dataclass(frozen=True)
class Product(Kernel):
    left: Kernel
    right: Kernel

    def _matrix(self, X: Array, Z: Array) -> Array:
        return self.left._matrix(X, Z) * self.right._matrix(X, Z)

    def _dimension(self, d: int) -> float:
        return self.left._dimension(d) * self.right._dimension(d)

    def __repr__(self) -> str:
        return f"{self.left} * {self.right}"


def _as_kernel(other: Any) -> Kernel:
    if isinstance(other, Kernel):
        return other
    return Constant(positive(other, "A number combined with a kernel", or_zero=True))
