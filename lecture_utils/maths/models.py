"""What a fit returns. By the representer theorem every model has the same form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .gram import KernelLike, kernel_matrix
from .validation import Array, as_points

BLOCK_ENTRIES = 2**19  # Of the kernel matrix at one time: 4 MB.


@dataclass(frozen=True, eq=False, repr=False)
class Expansion:
    """f(z) = Σ alpha_i k(x_i, z) + b, where the x_i are the rows of `points`."""

    kernel: KernelLike
    points: Array
    alpha: Array
    b: float
    _columns: list[Any] | None

    def _scores(self, X: Any, weights: Array) -> Array:
        columns = column_names(X)
        if columns and self._columns and columns != self._columns:
            if missing := [name for name in self._columns if name not in columns]:
                raise ValueError(f"X lacks the columns {missing}, which the model was fitted on.")
            X = X[self._columns]
        Z, d = as_points(X), self.points.shape[1]
        if Z.shape[1] != d:
            raise ValueError(
                f"X has {Z.shape[1]} features, but the model was fitted on {d}. "
                f"A single point has shape (1, {d})."
            )
        scores, used = np.full(len(Z), self.b), weights != 0
        if used.any():
            points, weights = self.points[used], weights[used]
            for rows in blocks(len(Z), len(points)):
                scores[rows] += kernel_matrix(self.kernel, Z[rows], points) @ weights
        return scores

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.kernel!r}, {len(self.points)} points)"


class RidgeModel(Expansion):
    def predict(self, X: ArrayLike) -> Array:
        """The (m,) predictions for X of shape (m, d)."""
        return self._scores(X, self.alpha)


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Expansion):
    classes: NDArray[Any]

    def decision_function(self, X: ArrayLike) -> Array:
        """The (m,) scores for X of shape (m, d); positive means `classes[1]`."""
        return self._scores(X, self.alpha)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The (m,) labels for X of shape (m, d), as the user wrote them."""
        return self.classes[(self.decision_function(X) > 0).astype(int)]


def column_names(X: Any) -> list[Any] | None:
    return list(X.columns) if hasattr(X, "columns") else None


def blocks(n: int, width: int) -> list[slice]:
    """Slices that cut n rows of a matrix this wide into pieces of a few megabytes."""
    rows = max(256, BLOCK_ENTRIES // width)
    return [slice(start, start + rows) for start in range(0, n, rows)]
