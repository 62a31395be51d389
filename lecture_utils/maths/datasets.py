"""Generated data: X with one point per row, and y. A seed fixes both.

For data of your own, `from_table` checks a table and splits it into X and y.
"""

import numpy as np

from .own_table import from_table as from_table
from .validation import Array, positive_integer

Data = tuple[Array, Array]


def ring(n: int = 200, seed: int = 0) -> Data:
    """A ring labelled +1 round a cluster labelled −1: X (n, 2), y (n,).

    The same `seed` gives the same data.

    >>> X, y = ring(6)
    >>> X.shape, y
    ((6, 2), array([ 1., -1.,  1., -1.,  1., -1.]))
    """
    rng, y = _start(n, seed)
    radius = np.where(y > 0, rng.uniform(1.25, 1.7, len(y)), 0.75 * np.sqrt(rng.random(len(y))))
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(y))), y


def off_centre_ring(n: int = 200, seed: int = 0) -> Data:
    """`ring`, shrunk and moved so that the origin lies on the ring: X (n, 2), y (n,).

    The same `seed` gives the same data.

    >>> off_centre_ring()[0].mean(axis=0).round(1)
    array([0.7, 0.5])
    """
    X, y = ring(n, seed)
    return 0.65 * X + [0.75, 0.55], y


def xor(n: int = 200, seed: int = 0) -> Data:
    """Four blobs, labelled by the sign of the product of their centre's coordinates.

    X is (n, 2), and y (n,). The same `seed` gives the same data.

    >>> xor(40)[0].shape
    (40, 2)
    """
    rng, y = _start(n, seed)
    side = rng.choice([-1, 1], len(y))
    return _blur(0.85 * np.column_stack([side, side * y]), 0.36, rng), y


def moons(n: int = 200, seed: int = 0) -> Data:
    """Two interlocking half circles, blurred until they touch: X (n, 2), y (n,).

    The same `seed` gives the same data.

    >>> moons(40)[0].shape
    (40, 2)
    """
    rng, y = _start(n, seed)
    arc = _polar(np.ones(len(y)), rng.uniform(0, np.pi, len(y))) - [0.5, 0.25]
    return _blur(1.05 * y[:, None] * arc, 0.2, rng), y


def spiral(n: int = 200, seed: int = 0) -> Data:
    """Two arms that wind round each other: X (n, 2), y (n,).

    The same `seed` gives the same data.

    >>> spiral(40)[0].shape
    (40, 2)
    """
    rng, y = _start(n, seed)
    along = np.sqrt(rng.uniform(0.02, 1, len(y)))
    return _blur(_polar(1.75 * along * y, 2.4 * np.pi * along), 0.08, rng), y


def wave(n: int = 30, seed: int = 0) -> Data:
    """Noisy values of `wave_truth` on [−2, 2]: X (n, 1), y (n,).

    The same `seed` gives the same data.

    >>> wave()[0].shape
    (30, 1)
    """
    rng, slots = _start(n, seed)
    x = 4 * (np.arange(len(slots)) + rng.random(len(slots))) / len(slots) - 2
    return x[:, None], wave_truth(x) + rng.normal(0, 0.25, len(x))


def wave_truth(x: Array) -> Array:
    """sin 3x + 0.3x, for each entry of x.

    >>> wave_truth(np.zeros(1))
    array([0.])
    """
    return np.sin(3 * x) + 0.3 * x


def sensors(n: int = 300_000, seed: int = 0, hidden: int = 4) -> Data:
    """27 readings driven by a few hidden quantities, and a target: X (n, 27), y (n,).

    The target depends on the hidden quantities alone, plus noise of standard deviation 0.1.
    The same `seed` gives the same data.

    >>> sensors(5)[0].shape
    (5, 27)
    """
    n, hidden = positive_integer(n, "n"), positive_integer(hidden, "hidden")
    wiring, rng = np.random.default_rng(27), np.random.default_rng(seed)
    causes = rng.uniform(-1, 1, (n, hidden))
    X = causes @ wiring.normal(0, 2 / np.sqrt(hidden), (hidden, 27))
    X += wiring.uniform(0, 2 * np.pi, 27)
    np.sin(X, out=X)
    X /= np.sqrt(27)
    waves = np.sin(3 * causes) * np.cos(2 * np.roll(causes, 1, axis=1))
    return X, 2 * waves.sum(axis=1) / np.sqrt(hidden) + rng.normal(0, 0.1, n)


PLANAR = {
    "ring": ring,
    "off-centre ring": off_centre_ring,
    "XOR": xor,
    "moons": moons,
    "spiral": spiral,
}


def _start(n: int, seed: int) -> tuple[np.random.Generator, Array]:
    return np.random.default_rng(seed), np.resize([1.0, -1.0], positive_integer(n, "n"))


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blur(X: Array, spread: float, rng: np.random.Generator) -> Array:
    return (X + rng.normal(0, spread, X.shape)).clip(-1.95, 1.95)
