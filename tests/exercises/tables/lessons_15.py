"""The exercises of notebook 15, answered as students would answer them."""

import numpy as np
from numpy.linalg import eigvals, eigvalsh, inv, matrix_rank, svd
from scipy.integrate import quad


def squared_slope(u):
    return (np.pi * np.cos(np.pi * u / 2) + 1.5 * np.pi * np.cos(1.5 * np.pi * u)) ** 2


def by_trace(K, lam):
    return np.trace(K @ inv(K + len(K) * lam * np.eye(len(K))))


def by_singular_values(K, lam):
    return sum(value / (value + len(K) * lam) for value in svd(K)[1])


def by_what_is_dropped(K, lam):
    return len(K) - np.sum(lam / (eigvals(K).real / len(K) + lam))


def by_steps(mu, eta, t):
    kept = np.zeros(len(mu))
    for _ in range(t):
        kept += eta * mu * (1 - kept)
    return kept


def by_series(mu, eta, t):
    return [sum(eta * m * (1 - eta * m) ** step for step in range(t)) for m in mu]


# Right answers, then wrong ones that no hint foresees.
ANSWERS = {
    "price_of_two_waves": ([13 * np.pi**2 / 8, 16.04, quad(squared_slope, 0, 1)[0]], [3, 20]),
    "effective_dimension": (
        [by_trace, by_singular_values, by_what_is_dropped],
        [lambda K, lam: np.trace(K), lambda K, lam: np.trace(K) / lam],
    ),
    "descent_shares": (
        [by_steps, by_series, lambda mu, eta, t: 1 - np.power(1 - mu * eta, t)],
        [lambda mu, eta, t: mu / t, lambda mu, eta, t: by_steps(mu, eta, t).sum()],
    ),
    "refute_the_parabola": ([2 * np.pi, 5, -6, 12.5], [[5, 6], "six"]),
    "fool_the_cubic": (
        [[-1.225, 0, 1.225], (0, 1.224, -1.224), np.sqrt(1.5) * np.array([1, 0, -1])],
        [[-1, 1], [0, 0, 0], [-1.2, 0, 1.2]],
    ),
}
SLIPS = [("refute_the_parabola", omega, "not negative") for omega in (0, 4, 4.49, 8, -3)] + [
    ("price_of_two_waves", 4 * (np.pi / 2) ** 2 + (1.5 * np.pi) ** 2, "√2"),
    ("effective_dimension", lambda K, lam: sum(m / (m + lam) for m in eigvalsh(K)), "factor n"),
    ("effective_dimension", lambda K, lam: np.trace(K / (K + len(K) * lam)), "entry by entry"),
    ("descent_shares", lambda mu, eta, t: (1 - eta * mu) ** t, "residual"),
    ("price_of_two_waves", 13 / 8, "π²"),
    ("effective_dimension", lambda K, lam: matrix_rank(K), "rank"),
    ("effective_dimension", lambda K, lam: np.trace(K @ inv(K + len(K) * lam)), "every entry"),
    ("descent_shares", lambda mu, eta, t: (eta * mu) ** t, "residual that is multiplied"),
    ("descent_shares", lambda mu, eta, t: 1 - abs(1 - eta * mu) ** t, "overshoots"),
    ("refute_the_parabola", -4 / np.pi**2, "value of the transform"),
    ("fool_the_cubic", [-1.5, 0, 1.5], "squares"),
    ("fool_the_cubic", [1.414, -0.707, -0.707], "cubes"),
]
