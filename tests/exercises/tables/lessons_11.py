"""The exercises of notebook 11, answered as students would answer them."""

import numpy as np
import sympy as sp
from numpy.linalg import norm, solve
from scipy.optimize import brentq, minimize

from lecture_utils.proofs import Proof, matrix, squared_norm, vector
from tests.exercises.tables.proof_forms import Later, chain, proofs

c0, c1, c2, c3 = sp.symbols("c0:4", real=True)


def price(form, in_place_of_y=False):
    Phi, w, a, y = matrix(r"\Phi", "n", "D"), vector("w", "D"), vector("a", "n"), vector("y", "n")
    values = Phi @ w if in_place_of_y else y
    floor, gain = 2 * (a.T @ values) - a.T @ Phi @ Phi.T @ a, squared_norm(w - Phi.T @ a)
    return chain(Proof("").assume(y, Phi @ w), form, squared_norm(w), floor, gain)


def by_root(K, y, B, size=lambda a, K: np.sqrt(a @ K @ a)):
    def ridge(shift):
        return solve(K + shift * np.eye(len(y)), y)

    if size(ridge(0), K) <= B:
        return ridge(0)
    return ridge(brentq(lambda shift: size(ridge(shift), K) - B, 0, 1e6))


def by_general_solver(K, y, B):
    """It knows nothing of ridge, and so tests the claim that the best fit is a ridge fit."""
    budget = {"type": "ineq", "fun": lambda a: B**2 - a @ K @ a, "jac": lambda a: -2 * K @ a}
    options = {"jac": lambda a: 2 * K @ (K @ a - y), "constraints": budget, "tol": 1e-14}
    return minimize(lambda a: norm(K @ a - y) ** 2, 0 * y, **options).x


# For each exercise: right answers, and wrong ones that are not among its known mistakes.
ANSWERS = {
    "norm_of_two_bumps": ([7, 7.0, sp.Integer(7)], [3, 49]),
    "shortest_weights": ([(2, 4), np.linalg.pinv([[1, 2]]) @ [10]], [[4, 2], [3, 3], 20]),
    "cubic_norm": (
        [
            c0**2 + c3**2 + (c1**2 + c2**2) / 3,
            c0**2 + (c1 / sp.sqrt(3)) ** 2 + c2**2 / 3 + c3**2,
            c0**2 + (c1 / np.sqrt(3)) ** 2 + (c2 / 3**0.5) ** 2 + c3**2,
        ],
        [c0**2 + 0.333 * (c1**2 + c2**2) + c3**2, c0 + c1 / 3 + c2 / 3 + c3],
    ),
    "price_of_values": (
        proofs(price)[0] + [Later(price, form, True) for form in ("down", "up")],
        proofs(price)[1],
    ),
    "fit_within_budget": (
        [by_root, by_general_solver],
        [
            lambda K, y, B: solve(K + np.eye(len(y)) / B, y),
        ],
    ),
}

SLIPS = [
    ("norm_of_two_bumps", 4, "coincided"),
    ("norm_of_two_bumps", 5, "diagonal"),
    ("shortest_weights", [1, 2], "5u"),
    ("cubic_norm", c0**2 + c1**2 / 2 + c2**2 + c3**2, "other coefficients"),
    ("cubic_norm", sp.sqrt(c0**2 + c1**2 / 3 + c2**2 / 3 + c3**2), "its square"),
    ("fit_within_budget", lambda K, y, B: by_root(K, y, B, lambda a, K: norm(a)), "‖α‖"),
    ("fit_within_budget", lambda K, y, B: by_root(K, y, B, lambda a, K: norm(K @ a)), "‖Kα‖"),
    ("fit_within_budget", lambda K, y, B: by_root(K, y, B**2), "‖f‖ to B²"),
]
