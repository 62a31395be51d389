"""Maximise Σα − ½ αᵀQα with Σ α_i y_i = 0 and 0 ≤ α ≤ box, where Q_ij = y_i y_j K_ij.

The optimum is known by the KKT conditions. With the margins m = Qα + by,

    α_i = 0 needs m_i ≥ 1,      0 < α_i < box needs m_i = 1,      α_i = box needs m_i ≤ 1.

Once it is known which case each point is in, they are a linear system, whose solution has true
zeros. LIBSVM supplies that guess for a large problem. For a small one, or where LIBSVM's is no
good, it comes from an interior point method. Either way the duality gap has the last word.
"""

import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf, dpotrs

from .validation import Array

TARGET_GAP = 1e-10
LARGE = 400  # Below this many points, the interior method is done before scikit-learn is imported.
EPS = np.finfo(float).eps
Mask = NDArray[np.bool_]
Solver = Callable[[Array, float], tuple[Array, float]]


class Solution(NamedTuple):
    alpha: Array
    b: float
    dual: float
    gap: float


class Problem(NamedTuple):
    K: Array
    y: Array
    box: float

    def Q(self, rows: NDArray[np.intp]) -> Array:
        """Q on these points. A constant added to K changes nothing while Σ α_i y_i = 0, and this
        tiny one keeps a nearly diagonal K's factor clear of subnormal numbers, which are slow."""
        Q = self.K[np.ix_(rows, rows)]
        Q += 1e-30 * Q.diagonal().max()
        Q *= self.y[rows]
        Q *= self.y[rows, None]
        return Q

    def Q_times(self, alpha: Array) -> Array:
        return self.y * (self.K @ (self.y * alpha))


def solve_dual(K: Array, y: Array, box: float) -> Solution:
    """The solution with the smallest true duality gap that the methods reach."""
    problem = Problem(K, y, box)
    with np.errstate(all="ignore"):  # Hopeless scaling shows in the gap, which the caller checks.
        if len(y) > LARGE:
            solution = _certify(problem, _active_set(problem, _libsvm(problem)))
            if solution.gap < 10 * TARGET_GAP:
                return solution
        return _interior_point(problem)


def _certify(problem: Problem, alpha: Array) -> Solution:
    """Pair α with its best b, and measure the primal value against the dual value."""
    # Balancing the classes can leave an α one rounding short of the box.
    alpha = np.where(alpha > problem.box * (1 - 1e-14), problem.box, alpha)
    _, y, box = problem
    margins = problem.Q_times(alpha)  # Without b.
    # The hinge sum's slope in b is (kinks below b) − (positive points): a quantile is optimal.
    kinks, positives = np.sort(y * (1 - margins)), np.count_nonzero(y > 0)
    b = (kinks[positives - 1] + kinks[positives]) / 2
    half_squared_norm = alpha @ margins / 2
    primal = half_squared_norm + box * np.maximum(0, 1 - margins - y * b).sum()
    dual = alpha.sum() - half_squared_norm
    gap = abs((primal - dual) / primal)
    feasible = abs(alpha @ y) <= 1e-11 * alpha.sum() and np.isfinite(gap)
    return Solution(alpha, float(b), float(dual), float(gap) if feasible else np.inf)


def _settle(problem: Problem, alpha: Array, free: Mask) -> tuple[Array, float, Solver | None]:
    """The α and b that put the free points on the margin and leave the other α as they are.

    That α may lie outside the box. Last comes the factored system, for the caller to reuse.
    """
    rows, alpha, b = np.flatnonzero(free), alpha.copy(), 0.0
    if len(rows) == 0:
        return alpha, _certify(problem, alpha).b, None
    Q, y = problem.Q(rows), problem.y[rows]
    shortfall = 1 - y * (problem.K[rows] @ (problem.y * alpha))
    # A little damping keeps α near where it was if Q is singular and α is not unique.
    if solve := _newton_solver(Q, 1e-12 * Q.diagonal() + 1e-12 / problem.box, y):
        for _ in range(3):  # Each round removes what damping and rounding left of the last.
            step, b_step = solve(shortfall, -float(alpha @ problem.y))
            alpha[rows] += step
            b += b_step
            shortfall -= Q @ step + b_step * y
    return alpha, b, solve


def _libsvm(problem: Problem) -> Array:
    """A rough α. The steps are capped, since on unscaled data LIBSVM would go on for hours."""
    from sklearn import config_context  # Late: it takes a second.
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    K, y, box = problem
    solver = SVC(C=box, kernel="precomputed", tol=1e-4, max_iter=20 * len(y))
    alpha = np.zeros(len(y))
    with (
        config_context(assume_finite=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        try:
            solver.fit(K, y)
        except ValueError:  # It works in float32, where a large K overflows.
            return alpha
    alpha[solver.support_] = np.abs(solver.dual_coef_[0])
    return alpha


def _active_set(problem: Problem, alpha: Array) -> Array:
    """Improve a feasible α until no KKT condition fails, or an interior start would be quicker."""
    _, y, box = problem
    free = (alpha > 0) & (alpha < box)
    budget = 8.0  # In factorisations of all of Q; the interior method takes about twenty.
    while budget > 0:
        budget -= free.mean() ** 3 + 8 / len(y)
        target, b, solve = _settle(problem, alpha, free)
        if solve and not (target.min() >= 0 and target.max() <= box):
            alpha[free], still_free = _slide(alpha[free], (target - alpha)[free], box, solve)
            free[free] = still_free
            continue
        # This is the best α for this guess. Free the points that most want to leave their bound.
        alpha = target
        urge = np.where(alpha == 0, 1, -1) * (1 - problem.Q_times(alpha) - b * y) * ~free
        if not urge.max() > TARGET_GAP:
            break
        free |= urge >= np.sort(urge[urge > TARGET_GAP])[-1 - free.sum() // 4 :][0]
    return alpha


def _slide(alpha: Array, step: Array, box: float, solve: Solver) -> tuple[Array, Mask]:
    """Follow a step as far as the box allows, pin the α that meets a wall, and go on without it.

    Pinning α_i adds a force at i that cancels its share of the step. Row i of the system's
    inverse is the response to such a force, so no new factorisation is needed.
    """
    n, free = len(alpha), np.ones(len(alpha), bool)
    responses = np.empty((min(n, 300), n))
    for count in range(len(responses)):
        wall = np.where(step > 0, box, 0)
        reach = np.where(free & (step != 0), (wall - alpha) / step, np.inf)
        i, length = int(reach.argmin()), min(1, reach.min())
        alpha = (alpha + length * step * free).clip(0, box)
        if length == 1:
            break
        alpha[i], free[i] = wall[i], False
        response = solve(np.eye(1, n, i)[0], 0)[0] - responses[:count, i] @ responses[:count]
        if not response[i] > 0 or free.sum() < 2:
            break
        responses[count] = response / np.sqrt(response[i])
        step = (1 - length) * (step - response * step[i] / response[i])
    return alpha, free


def _interior_point(problem: Problem) -> Solution:
    box, inside, exact = problem.box, [], []
    for alpha, at_bound, slackness in islice(_central_path(problem), 100):
        inside.append(_certify(problem, alpha))
        left_to_gain = np.divide(slackness, abs(inside[-1].dual))  # The dual may pass through 0.
        if left_to_gain < 1e-4:
            at_zero, at_box = at_bound[0] & (alpha < box / 2), at_bound[1] & (alpha > box / 2)
            guess = np.where(at_zero, 0, np.where(at_box, box, alpha))
            settled = _settle(problem, guess, ~(at_zero | at_box))[0]
            exact.append(_certify(problem, settled.clip(0, box)))
            if exact[-1].gap < TARGET_GAP or left_to_gain < 1e-14:
                break
    # Prefer true zeros, unless they cost a digit of accuracy that matters.
    ranked = [(s.gap, s) for s in exact] + [(max(3 * s.gap, 5e-9), s) for s in inside]
    return min(ranked, key=lambda pair: pair[0])[1]


def _central_path(problem: Problem) -> Iterator[tuple[Array, Mask, float]]:
    """Mehrotra's predictor-corrector steps through the inside of the box.

    Each bound has its `room` (α, or box − α) and its Lagrange multiplier, the `price`. A step is
    Newton's for Qα + by − 1 = price₀ − price₁, Σ α_i y_i = 0 and room · price = goal, with the goal
    falling to 0. Yields α, a guess at which bounds hold, and the slackness Σ room · price.
    """
    _, y, box = problem
    n, class_size = len(y), (len(y) + y * y.sum()) / 2
    Q, alpha = problem.Q(np.arange(n)), box / 2 * class_size.min() / class_size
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


def _newton_solver(Q: Array, diagonal: Array, y: Array) -> Solver | None:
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
