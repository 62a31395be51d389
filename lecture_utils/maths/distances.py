"""Squared distances, at the speed of a matrix product and with the digits of a difference."""

import numpy as np
from scipy.spatial.distance import cdist

from .validation import Array

FEWEST_COLUMNS = 8  # Below this, differences are as quick.
BLOCK_ENTRIES = 2**16


def squared_distances(X: Array, Z: Array) -> Array:
    """‖u‖² + ‖v‖² − 2⟨u, v⟩ about the centre of Z, but from differences wherever that cancels."""
    if X.shape[1] < FEWEST_COLUMNS:
        return cdist(X, Z, "sqeuclidean")
    centre = Z.mean(axis=0)
    V = Z - centre
    U = V if Z is X else X - centre
    squares = [np.einsum("ij,ij->i", points, points) for points in (U, V)]
    distances, height = U @ V.T, max(1, BLOCK_ENTRIES // len(Z))
    for start in range(0, len(X), height):
        rows = slice(start, start + height)
        block, sizes = distances[rows], squares[0][rows, None] + squares[1]
        block *= -2
        block += sizes
        sizes /= 8
        near = np.flatnonzero(~(block > sizes))
        if len(near) * X.shape[1] > max(block.size, 16 * BLOCK_ENTRIES):
            block[:] = cdist(X[rows], Z, "sqeuclidean")
        elif len(near):
            i, j = np.divmod(near, len(Z))
            block[i, j] = np.sum((X[rows][i] - Z[j]) ** 2, axis=1)
    return distances
