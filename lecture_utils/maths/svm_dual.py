"""Maximise Σα − ½ αᵀQα with Σ α_i y_i = 0 and 0 ≤ α ≤ box, where Q_ij = y_i y_j K_ij.

Mehrotra's predictor-corrector method walks through the inside of the box. Near the end it
guesses which bounds hold and solves for the other α exactly, so that zeros are true zeros.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from .validation import Array

TARGET_GAP = 1e-10
EPS = np.finfo(float).eps


class Solution(NamedTuple):
    alpha: Array
    b: float
    dual: float
    gap: float


def solve_dual(K: Array, y: Array, box: float) -> Solution:
    """The solution with the smallest true duality gap that the method reaches."""
    Q = y[:, None] * K * y
    inside, exact = [], []
    with np.errstate(all="ignore"):  # Hopeless scaling shows in the gap, which the caller checks.
        for alpha, at_bound, slackness in islice(_interior_path(Q, y, box), 100):
            inside.append(_certify(Q, y, box, alpha))
            left_to_gain = slackness / abs(inside[-1].dual)
            if left_to_gain < 1e-4:
                exact.append(_certify(Q, y, box, _settle(Q, y, box, alpha, at_bound)))
                if exact[-1].gap < TARGET_GAP or left_to_gain < 1e-14:
                    break
    # Prefer true zeros, unless they cost a digit of accuracy that matters.
    ranked = [(s.gap, s) for s in exact] + [(max(3 * s.gap, 5e-9), s) for s in inside]
    return min(ranked, key=lambda pair: pair[0])[1]


def _certify(Q: Array, y: Array, box: float, alpha: Array) -> Solution:
    """Pair α with its best b, and measure the primal value against the dual value."""
    margins = Q @ alpha
    # The hinge sum's slope in b is (kinks below b) − (positive points): a quantile is optimal.
    kinks, positives = np.sort(y * (1 - margins)), np.count_nonzero(y > 0)
    b = (kinks[positives - 1] + kinks[positives]) / 2
    primal = alpha @ margins / 2 + box * np.maximum(0, 1 - margins - y * b).sum()
    dual = alpha.sum() - alpha @ margins / 2
    gap = abs((primal - dual) / primal)
    feasible = abs(alpha @ y) <= 1e-11 * alpha.sum() and np.isfinite(gap)
    return Solution(alpha, float(b), float(dual), float(gap) if feasible else np.inf)


def _interior_path(Q: Array, y: Array, box: float) -> Iterator[tuple[Array, Array, float]]:
    """Yield α, a guess at which lower and upper bounds hold, and the complementary slackness."""
    n, class_size = len(y), (len(y) + y * y.sum()) / 2
    alpha = box / 2 * class_size.min() / class_size
    side = np.array([[1.0], [-1.0]])
    room = np.array([alpha, box - alpha])  # Row 0 is for α ≥ 0, and row 1 for α ≤ box.
    gradient, b = Q @ alpha - 1, 0.0
    price = np.maximum(side * gradient, 0) + np.abs(gradient).mean() + 0.1
    yield alpha, np.zeros((2, n), bool), np.inf
    while solve := _newton_solver(Q, (price / room).sum(axis=0), y):
        downhill, slackness = 1 - Q @ room[0] - b * y, np.sum(room * price)
        goal = np.zeros((2, n))
        for is_predictor in (True, False):
            step, b_step = solve(downhill + (side * goal / room).sum(axis=0), -(room[0] @ y))
            room_step = side * step
            price_step = (goal - price * room_step) / room - price
            length = 1 / max(1, -(room_step / room).min(), -(price_step / price).min())
            if is_predictor:  # The further it gets, the less the corrector steers to the centre.
                reached = np.sum((room + length * room_step) * (price + length * price_step))
                goal = (reached / slackness) ** 3 * slackness / (2 * n) - room_step * price_step
        length *= 0.995
        # Of each pair, the one that shrinks faster is the one that is going to 0.
        at_bound = room_step / room < price_step / price
        room, price, b = room + length * room_step, price + length * price_step, b + length * b_step
        yield room[0].clip(0, box), at_bound, float(np.sum(room * price))


def _settle(Q: Array, y: Array, box: float, alpha: Array, at_bound: Array) -> Array:
    """Put the guessed α on their bounds, and the remaining points exactly on the margin."""
    at_zero = at_bound[0].astype(bool) & (alpha < box / 2)
    at_box = at_bound[1].astype(bool) & (alpha > box / 2)
    alpha, free = np.where(at_zero, 0, np.where(at_box, box, alpha)), ~(at_zero | at_box)
    rows = Q[free]
    # A little damping keeps α near the path where Q is singular and α is not unique.
    damping = 1e-12 * Q.diagonal()[free] + 1e-12 / box
    if free.any() and (solve := _newton_solver(rows[:, free], damping, y[free])):
        b = 0.0
        for _ in range(3):
            step, b_step = solve(1 - rows @ alpha - b * y[free], -float(alpha @ y))
            alpha[free] += step
            b += b_step
    return alpha.clip(0, box)


def _newton_solver(
    Q: Array, diagonal: Array, y: Array
) -> Callable[[Array, float], tuple[Array, float]] | None:
    """Factor once for solving (Q + diag) x + b y = r with yᵀx = s; None if that fails."""
    for jitter in (4 * EPS, 1e-13, 1e-10, 1e-6):
        H = Q.copy()
        H.flat[:: len(y) + 1] += diagonal + jitter * Q.diagonal()
        factor, failed = dpotrf(H.T, lower=True, overwrite_a=True, clean=False)
        if not failed and np.isfinite(diagonal).all():
            break
    else:
        return None
    along_y = dpotrs(factor, y, lower=True)[0]

    def solve(r: Array, s: float) -> tuple[Array, float]:
        x = dpotrs(factor, r, lower=True)[0]
        b = (y @ x - s) / (y @ along_y)
        return x - b * along_y, b

    return solve
