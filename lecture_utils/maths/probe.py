"""Search for points on which a function fails to be a kernel."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist

from .psd import with_fixed_sign
from .validation import Array, as_numbers, positive_integer

# A failure under this share of the diagonal, per point, might be float32 rounding.
SMALLEST_FAILURE = 2e-7
# Between points closer than this, formulas like (1 − cos d)/d² have no digits left.
SMALLEST_DISTANCE = 1e-4
SCALES = sorted(10 ** np.linspace(-3, 4, 22), key=lambda scale: abs(np.log(scale)))
PATIENCE_SECONDS = 10


@dataclass(frozen=True, eq=False)
class Probe:
    """If `refuted`: the (m, dim) `points`, their `gram` matrix K and a `witness` x with xᵀKx < 0.

    `witness` is None where the fault is that K is not symmetric.
    """

    refuted: bool
    tries: int
    points: Array | None = None
    gram: Array | None = None
    witness: Array | None = None

    def __repr__(self) -> str:
        if self.points is None or self.gram is None:
            return f"No counterexample in {self.tries} tries. That is not a proof."
        lines = [f"points  {', '.join(_show(point) for point in self.points)}"]
        lines += ["K       " + _table(self.gram).replace("\n", "\n        ")]
        if self.witness is None:
            return "\n".join(["Not a kernel: k(u, v) differs from k(v, u).", *lines])
        value = self.witness @ self.gram @ self.witness
        lines += [f"x       {_show(self.witness)}", f"xᵀKx    {value:.3g}"]
        return "\n".join(["Not a kernel: this Gram matrix is not PSD.", *lines])


def probe_kernel(
    f: Callable[[Array, Array], Any], dim: int, domain: tuple[float, float] | None = None
) -> Probe:
    """Try to refute that f(u, v), on points of shape (dim,), is a PSD kernel.

    Tries sets of 1 to 64 points at scales from 10⁻³ to 10⁴, and shrinks what it finds.
    `domain=(low, high)` keeps every coordinate in that range. The search is seeded.

    >>> probe_kernel(lambda u, v: np.tanh(u @ v), dim=1).refuted
    True
    >>> probe_kernel(lambda u, v: min(u, v), dim=1, domain=(0, 1)).refuted
    False
    """
    if not callable(f):
        raise TypeError(f"f is {f!r}; give a function of two points, such as lambda u, v: u @ v.")
    low, high = (-np.inf, np.inf) if domain is None else domain
    if not low < high:
        raise ValueError(f"domain is {domain}; give (low, high) with low < high.")
    search = _Search(f, low, high)
    tries, deadline = 0, time.monotonic() + PATIENCE_SECONDS
    for points in _point_sets(positive_integer(dim, "dim")):
        points = search.folded(points)
        K = search.gram(points, both_triangles=len(points) <= 3)
        tries += K is not None
        if K is not None and _depth(K) > 1 and (found := search.shrunk(points)):
            return Probe(True, tries, *found)
        if time.monotonic() > deadline:
            break
    return Probe(False, tries)


def _point_sets(dim: int) -> Iterator[Array]:
    """Small sets first. Even spacing exposes shift-invariant functions; clouds find the rest."""
    rng = np.random.default_rng(0)
    for size, repeats in [(1, 3), (2, 6), (3, 4), (5, 2), (9, 1), (20, 1)]:
        for scale in SCALES * repeats:
            scale *= rng.uniform(0.7, 1.4)
            centre = rng.normal(size=dim) * rng.choice([0, 1, scale])
            direction = (
                rng.normal(size=dim) if rng.random() < 0.5 else rng.permutation(np.eye(1, dim)[0])
            )
            steps = np.linspace(-2, 2, size)[:, None]
            yield centre + scale * steps * direction / np.linalg.norm(direction)
            yield centre + scale * rng.normal(size=(size, dim))
    for scale in (3, 100):
        yield scale * rng.normal(size=(64, dim))
    # Some functions are kernels on a line and fail only on a lattice.
    for axes in {min(dim, 2), min(dim, 3)}:
        side = round(64 ** (1 / axes)) if axes > 1 else 48
        lattice = np.indices([side] * axes).reshape(axes, -1).T - (side - 1) / 2
        for spacing in (0.7, 1, 0.5, 0.35, 1.4, 0.2, 2):
            yield np.pad(spacing * lattice, [(0, 0), (0, dim - axes)])


@dataclass
class _Search:
    f: Callable[[Array, Array], Any]
    low: float
    high: float

    def folded(self, points: Array) -> Array:
        """Reflect the points into the domain."""
        if np.isfinite(width := self.high - self.low):
            return self.high - np.abs((points - self.low) % (2 * width) - width)
        if np.isfinite(self.low):
            return self.low + np.abs(points)
        return self.high - np.abs(points) if np.isfinite(self.high) else points

    def gram(self, points: Array, both_triangles: bool = True) -> Array | None:
        """The matrix of f, or None where floating point cannot be trusted with it."""
        if len(points) > 1 and pdist(points).min() < SMALLEST_DISTANCE:
            return None
        K, events = np.zeros((len(points),) * 2), set()
        with np.errstate(all="call", call=lambda event, _: events.add(event)):
            for i, u in enumerate(points):
                for j in range(0 if both_triangles else i, len(points)):
                    events.clear()
                    K[i, j] = value = self._value(u, points[j])
                    if "overflow" in events or not abs(value) < 1e150:
                        out_of_range = events & {"overflow", "underflow"} or (
                            value == value and "divide by zero" not in events
                        )
                        if out_of_range:
                            return None
                        raise ValueError(
                            f"f returned {value} {_place(u, points[j])}. A kernel is finite on all "
                            "its points; mend f there, or pass domain=(low, high)."
                        )
        if 0 < np.abs(K).max() < 1e-150:
            return None
        return K if both_triangles else K + np.triu(K, 1).T

    def _value(self, u: Array, v: Array) -> float:
        try:
            value = self.f(u.copy(), v.copy())
        except OverflowError:
            return np.inf
        except Exception as error:
            raise ValueError(f"f raised {error!r} {_place(u, v)}.") from error
        if isinstance(value, float | np.float32):
            return float(value)
        try:
            array = np.asarray(value)
            return float(
                array.item() if array.dtype.kind == "f" else as_numbers([value], "f").item()
            )
        except (TypeError, ValueError):
            raise TypeError(
                f"f returned {value!r:.60} {_place(u, v)}; it must return one real number."
            ) from None

    def shrunk(self, points: Array) -> tuple[Array, Array, Array | None] | None:
        """Drop points and digits while the failure stays clear; None if it was only noise."""
        K = self.gram(points)
        if K is None or not self._is_real(points, K):
            return None
        floor = min(_depth(K), max(10, _depth(K) / 1000))
        while len(points) > 1:
            subsets = [np.delete(np.arange(len(points)), i) for i in range(len(points))]
            keep = max(subsets, key=lambda keep, K=K: _depth(K[np.ix_(keep, keep)]))  # type: ignore[misc]
            if _depth(smaller := K[np.ix_(keep, keep)]) < floor:
                break
            points, K = points[keep], smaller
        order = np.lexsort(points.T[::-1])
        for digits in range(16):
            rounded = points[order].round(digits).clip(self.low, self.high) + 0.0
            try:
                tidy = self.gram(rounded)
            except ValueError:  # Rounding can land on a point such as 0, where f is undefined.
                continue
            if tidy is None or _depth(tidy) <= max(1, _depth(K) / 4):
                continue
            if self._is_real(rounded, tidy):
                return rounded, tidy, _witness(tidy)
        return None

    def _is_real(self, points: Array, K: Array) -> bool:
        """Whether the failure holds still when the points tremble, as rounding noise does not."""
        rng = np.random.default_rng(1)
        reach = 1e-4 * (pdist(points).min() if len(points) > 1 else np.abs(points).max() + 1e-3)
        x = _witness(K)
        for _ in range(8 if len(points) < 20 else 2):
            moved = (points + reach * rng.normal(size=points.shape)).clip(self.low, self.high)
            other = self.gram(moved)
            if other is None:
                return False
            before, after = (M - M.T if x is None else x @ M @ x for M in (K, other))
            if np.abs(after - before).max() > 0.1 * np.abs(before).max():
                return False
        return True


def _lengths(K: Array) -> Array:
    """√k(x, x) for each point, but never so small that dividing by it would magnify rounding."""
    return np.sqrt(np.maximum(np.abs(K.diagonal()), 1e-3 * np.abs(K).max() or 1))


def _depth(K: Array) -> float:
    """How badly K fails, as a multiple of what rounding could explain."""
    unit = K / np.outer(_lengths(K), _lengths(K))
    failure = max(np.abs(unit - unit.T).max(), -np.linalg.eigvalsh(unit + unit.T)[0] / 2)
    return float(failure / (SMALLEST_FAILURE * len(K)))


def _witness(K: Array) -> Array | None:
    """A vector with few digits and xᵀKx < 0, or None if K is not symmetric."""
    unit = K / np.outer(_lengths(K), _lengths(K))
    if np.abs(unit - unit.T).max() > SMALLEST_FAILURE * len(K):
        return None
    x = with_fixed_sign(np.linalg.eigh(unit)[1][:, 0] / _lengths(K))
    x /= np.abs(x).max()
    candidates = (x.round(digits) + 0.0 for digits in range(12))
    return next((short for short in candidates if short @ K @ short < x @ K @ x / 2), x)


def _show(vector: Array) -> str:
    return "(" + ", ".join(f"{entry:.10g}" for entry in vector) + ")"


def _table(K: Array) -> str:
    return np.array2string(
        K, threshold=100, formatter={"float_kind": "{:9.6g}".format}, max_line_width=120
    )


def _place(u: Array, v: Array) -> str:
    return f"at u = {_show(u)}, v = {_show(v)}"
