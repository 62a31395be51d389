"""Read a Gram matrix for a failure that rounding cannot explain, and put that failure simply."""

from itertools import combinations, product

import numpy as np

from .psd import with_fixed_sign
from .validation import Array

# A failure under this share of the diagonal, per point, might be float32 rounding.
SMALLEST_FAILURE = 2e-7
# A failure over this share of its terms shows with three digits, as on a blackboard.
PLAIN_FAILURE = 0.01


def noise_of(diagonal: Array) -> float:
    """What rounding may leave of a 0, in a function with these values k(u, u) at ordinary points.

    In cosh(uv) − 1 that is the last digit of the 1, however small the result.
    """
    sizes = np.sort(np.abs(diagonal[np.isfinite(diagonal) & (diagonal != 0)]))
    if len(sizes) == 0:
        return 0
    scale = max(min(np.median(sizes), 1), sizes[:3][-1])
    # A small difference of large numbers ends in zero bits, and its last 1 shows their size.
    fractions, exponents = np.frexp(sizes)
    digits = (fractions * 2**53).astype(np.int64)
    grain = np.ldexp(digits & -digits, exponents - 53).min()
    return float(1e-11 * scale + 100 * grain * (grain < 1e-13))


def depth(K: Array, noise: float) -> float:
    """How badly K fails, as a multiple of what rounding could explain."""
    unit = _with_unit_diagonal(K, noise)
    asymmetry, lowest = np.abs(unit - unit.T).max(), np.linalg.eigvalsh(unit + unit.T)[0] / 2
    return float(max(asymmetry, -lowest) / (SMALLEST_FAILURE * len(K)))


def witness(K: Array, noise: float) -> Array | None:
    """A vector with few digits and xᵀKx < 0, or None if K is not symmetric."""
    unit = _with_unit_diagonal(K, noise)
    if np.abs(unit - unit.T).max() > SMALLEST_FAILURE * len(K):
        return None
    x = with_fixed_sign(np.linalg.eigh(unit)[1][:, 0] / _lengths(K, noise))
    x /= np.abs(x).max()
    candidates = (x.round(digits) + 0.0 for digits in range(12))
    return next((short for short in candidates if short @ K @ short < x @ K @ x / 2), x)


def plain_failure(K: Array, noise: float) -> tuple[list[int], Array | None] | None:
    """At most four points, as early as can be, and a witness of entries ±1 and ±2."""
    for size in range(1, min(4, len(K)) + 1):
        subsets = np.array(sorted(combinations(range(len(K)), size), key=max))
        blocks = K[subsets[:, :, None], subsets[:, None, :]].reshape(len(subsets), -1)
        if size == 2:
            unequal = np.abs(blocks[:, 1] - blocks[:, 2])
            lopsided = unequal > PLAIN_FAILURE * np.abs(blocks).max(axis=1) + 1e4 * noise
            if lopsided.any():
                return subsets[lopsided.argmax()].tolist(), None
        vectors = [x for x in product([1.0, -1.0, 2.0, -2.0], repeat=size) if x[0] > 0]
        xs = np.array(sorted(vectors, key=lambda x: np.abs(x).sum()))
        weights = (xs[:, :, None] * xs[:, None, :]).reshape(len(xs), -1).T
        fails = blocks @ weights < -PLAIN_FAILURE * np.abs(blocks) @ np.abs(weights) - 1e4 * noise
        if fails.any():
            subset, x = np.argwhere(fails)[0]
            return subsets[subset].tolist(), xs[x]
    return None


def fewest_points(K: Array, noise: float) -> list[int]:
    """Drop points one by one, for as long as the failure stays clear."""
    kept, floor = list(range(len(K))), min(depth(K, noise), max(10, depth(K, noise) / 1000))

    def depth_on(subset: list[int]) -> float:
        return depth(K[np.ix_(subset, subset)], noise)

    while len(kept) > 1:
        # Among many points, try only a few, and so spare an eigendecomposition for each.
        tried = kept if len(kept) <= 64 else kept[:: len(kept) // 3]
        best = max(([i for i in kept if i != dropped] for dropped in tried), key=depth_on)
        if depth_on(best) < floor:
            break
        kept = best
    return kept


def _lengths(K: Array, noise: float) -> Array:
    """√k(x, x) for each point, but never so small that dividing by it would magnify rounding."""
    least = np.abs(K).max(axis=1) / np.sqrt(np.abs(K).max() or 1) / 30
    lengths = np.maximum(np.sqrt(np.abs(K.diagonal()) + noise / SMALLEST_FAILURE), least)
    return np.where(lengths > 0, lengths, 1)


def _with_unit_diagonal(K: Array, noise: float) -> Array:
    lengths = _lengths(K, noise)
    return K / lengths / lengths[:, None]
