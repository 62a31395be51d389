"""The kernels that the rules start from: the course's own, and a user's function."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .features import feature_count
from .rules import Kernel, whole_power
from .user_functions import as_function, name_of, number_from
from .validation import Array, Inputs, as_numbers, positive, positive_integer

KernelLike = Callable[[Any, Any], Any]


class OfVectors(Kernel):
    def _needs_vectors(self) -> bool:
        return True


@dataclass(frozen=True)
class Linear(OfVectors):
    """k(u, v) = ⟨u, v⟩. Called on X (n, d) and Z (m, d), it gives the (n, m) matrix.

    >>> Linear()([[1, 2], [0, 1]])
    array([[5., 2.],
           [2., 1.]])
    """

    def _matrix(self, X: Array, Z: Array) -> Array:
        return X @ Z.T

    def _diagonal(self, X: Array) -> Array:
        return np.sum(X * X, axis=1)

    def _dimension(self, d: int) -> float:
        return d


@dataclass(frozen=True)
class Polynomial(OfVectors):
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
        return whole_power(base, int(self.degree))

    def _diagonal(self, X: Array) -> Array:
        return whole_power(np.sum(X * X, axis=1) + float(self.c), int(self.degree))

    def _dimension(self, d: int) -> float:
        if min(d, self.degree) > 100:  # More features than any fit has points.
            return math.inf
        return feature_count(d, self.degree, homogeneous=self.c == 0)


@dataclass(frozen=True)
class Gaussian(OfVectors):
    """k(u, v) = exp(−‖u − v‖² / (2 sigma²)). X (n, d) and Z (m, d) give (n, m).

    `sigma` is the width, in the units of X.

    >>> Gaussian(sigma=1)([0], [0, 1, 2]).round(3)
    array([[1.   , 0.607, 0.135]])
    """

    sigma: float

    def __post_init__(self) -> None:
        positive(self.sigma, "sigma")

    def _matrix(self, X: Array, Z: Array) -> Array:
        sigma = float(self.sigma)
        if X.shape[1] >= 8 and Z is not X:  # Then a matrix product is several times quicker.
            U, V = ((points - Z[0]) / sigma for points in (X, Z))
            halves = [np.sum(points**2, axis=1) / 2 for points in (U, V)]
            if max(half.max() for half in halves) < 4:
                K = U @ V.T
                K -= halves[0][:, None]
                K -= halves[1]
                return np.exp(K, out=K)
        # From differences: ‖u‖² + ‖v‖² − 2⟨u, v⟩ loses its digits a few σ from the origin.
        K = cdist(X, Z, "sqeuclidean")
        K /= sigma
        K /= -2 * sigma
        return np.exp(K, out=K)

    def _diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


@dataclass(frozen=True)
class Laplacian(OfVectors):
    """k(u, v) = exp(−‖u − v‖ / sigma), with the Euclidean norm. X (n, d), Z (m, d) give (n, m).

    >>> Laplacian(sigma=5)([[0, 0]], [[3, 4]]).round(3)
    array([[0.368]])
    """

    sigma: float

    def __post_init__(self) -> None:
        positive(self.sigma, "sigma")

    def _matrix(self, X: Array, Z: Array) -> Array:
        K = cdist(X, Z)
        K /= -float(self.sigma)
        return np.exp(K, out=K)

    def _diagonal(self, X: Array) -> Array:
        return np.ones(len(X))


@dataclass(frozen=True)
class Pairwise(Kernel):
    """A kernel from any function f(u, v) of two points.

    Numeric points reach f as 1-D arrays of floats; strings, sets and other items as they are.
    Nothing says that f is valid, so each fit tests its Gram matrix.

    >>> shared_letters = Pairwise(lambda s, t: len(set(s) & set(t)))
    >>> shared_letters(["kernel", "kale"])
    array([[5., 3.],
           [3., 4.]])
    """

    f: Callable[[Any, Any], Any]

    def __post_init__(self) -> None:
        as_function(self.f, "f", "lambda u, v: u @ v")
        if isinstance(self.f, Kernel):
            raise TypeError(f"{self.f} is a kernel already; use it without Pairwise.")

    def _matrix(self, X: Inputs, Z: Inputs) -> Array:
        K, columns = np.empty((len(X), len(Z))), list(Z)
        for row, u in zip(K, X, strict=True):
            row[:] = [number_from(self.f, u, v) for v in columns]
        return K

    def _is_valid(self) -> bool:
        return False

    def __repr__(self) -> str:
        return f"Pairwise({name_of(self.f)})"


@dataclass(frozen=True)
class OfSets(Kernel):
    """A function that gives the whole matrix at once, as scikit-learn's kernels do."""

    function: KernelLike

    def _matrix(self, X: Inputs, Z: Inputs) -> Array:
        if Z.shape[1:] == (len(Z),):  # On a square Z, a function of two points can pass for one.
            self._checked(X[:1], np.vstack([Z, Z[:1]]))
        return as_numbers(self._checked(X, Z), "kernel(X, Z)").copy()

    def _checked(self, X: Inputs, Z: Inputs) -> Any:
        advice = (
            f"kernel(X, Z) must return the {len(X)}×{len(Z)} matrix of all pairs. "
            f"For a function of two points, pass Pairwise({name_of(self.function)})."
        )
        try:
            K = self.function(X, Z)
        except Exception as error:
            raise ValueError(f"kernel raised {error!r}. {advice}") from error
        if np.shape(K) != (len(X), len(Z)):
            raise ValueError(f"kernel returned shape {np.shape(K)}. {advice}")
        return K

    def _is_valid(self) -> bool:
        return False

    def __repr__(self) -> str:
        return name_of(self.function)


def as_kernel(kernel: Any) -> Kernel:
    if isinstance(kernel, Kernel):
        return kernel
    if isinstance(kernel, type) or not callable(kernel):
        raise TypeError(f"kernel is {kernel!r}; give one such as Linear() or Gaussian(sigma=1).")
    return OfSets(kernel)
