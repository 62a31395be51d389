"""Notebook 12."""

from functools import partial

import numpy as np

from ...maths.validation import Array
from ...proofs import matrix, scalar, squared_norm, vector
from ..kinds import Function, Theorem
from ..kinds.function import Case


def _perceptron(K: Array, y: Array, passes: int, ties: bool = True, adds: bool = True) -> Array:
    alpha = np.zeros(len(y))
    for i in list(range(len(y))) * passes:
        margin = y[i] * (K[i] @ alpha)
        if margin < 0 or (ties and margin == 0):
            alpha[i] = adds * alpha[i] + y[i]
    return alpha


def _pegasos(K: Array, y: Array, C: float, order: Array, slip: str = "") -> Array:
    alpha = np.zeros(len(y))
    for t, i in enumerate(order, start=1):
        shrunk = (1 - 1 / t) * alpha
        margin = y[i] * (K[i] @ (shrunk if slip == "late test" else alpha))
        is_short = margin < 1 or (slip == "tie" and margin == 1)
        if slip != "never shrinks" and (is_short or slip != "seldom shrinks"):
            alpha = shrunk
        alpha[i] += is_short * C * y[i] / t
    return alpha


def _p_value(K: Array, m: int, orders: Array, own: int = 1, ties: bool = True) -> float:
    a = np.where(np.arange(len(K)) < m, 1 / m, -1 / (len(K) - m))
    excess = np.array([a @ (K[np.ix_(order, order)] - K) @ a for order in orders])
    return (own + np.sum(excess >= -1e-13 * np.abs(K).max() if ties else excess > 0)) / (
        own + len(orders)
    )


def _whole_gram(rng: np.random.Generator, n: int) -> Array:
    """Whole entries keep ties exact, in whatever order an answer adds them up."""
    X = rng.integers(-3, 4, (n, 3)).astype(float)
    return X @ X.T


def _draw_perceptron(rng: np.random.Generator, n: int) -> Case:
    return {"K": _whole_gram(rng, n), "y": rng.choice([-1.0, 1], n), "passes": n // 2 + 1}


def _draw_pegasos(rng: np.random.Generator, n: int) -> Case:
    X, y = rng.normal(size=(n, 3)), rng.choice([-1.0, 1], n)
    return {"K": X @ X.T, "y": y, "C": rng.uniform(0.5, 4), "order": rng.integers(n, size=4 * n)}


def _draw_new_points(rng: np.random.Generator, n: int) -> Case:
    X, U = rng.normal(size=(n, 3)), rng.normal(1, 1, (n + 1, 3))
    return {"K": X @ X.T, "K_new": U @ X.T}


def _draw_ball(rng: np.random.Generator, n: int) -> Case:
    X, U, alpha = rng.normal(size=(n, 3)), rng.normal(size=(n + 1, 3)), rng.dirichlet(np.ones(n))
    return {"alpha": alpha, "K": X @ X.T, "K_new": U @ X.T, "own": (U**2).sum(axis=1)}


def _draw_samples(rng: np.random.Generator, n: int) -> Case:
    m, rest = rng.choice([2, 4, 8], 2).tolist()  # Powers of two keep the means exact.
    orders = np.array([rng.permutation(m + rest) for _ in range(3 * n)])
    return {"K": _whole_gram(rng, m + rest), "m": m, "orders": orders}


def _ball_dual() -> Theorem:
    Phi, c, rho = matrix(r"\Phi", "n", "D"), vector("c", "D"), scalar(r"\rho")
    alpha, kappa, one = (vector(name, "n") for name in (r"\alpha", r"\kappa", r"\mathbf 1"))
    total = alpha.T @ one
    L = rho**2 + alpha.T @ kappa - 2 * alpha.T @ Phi @ c + total * (squared_norm(c) - rho**2)
    return Theorem(
        given=lambda proof: proof.assume(total, 1),
        goal=(L, ">=", alpha.T @ kappa - alpha.T @ Phi @ Phi.T @ alpha),
        first_hint="Put total = 1 into L on paper, and see which terms are left.",
        nudge="Once the αᵢ sum to 1, L is a quadratic in c. Where is it least?",
        lesson="The square vanishes at c = Φᵀα, so the centre is a weighted mean of the φ(xᵢ).",
    )


EXERCISES = {
    "kernel_perceptron": Function(
        first_hint="Put w = Σ αⱼφ(xⱼ) into ⟨w, φ(xᵢ)⟩. Which row of K appears?",
        right=_perceptron,
        cases=[{"K": np.array([[1.0, 2], [2, 5]]), "y": np.array([1.0, -1]), "passes": 3}],
        draw=_draw_perceptron,
        mistakes=[
            (
                partial(_perceptron, ties=False),
                "Your α never leaves 0. Is a score of exactly 0 a mistake?",
            ),
            (
                partial(_perceptron, adds=False),
                "A point can be wrong more than once, and each time must count.",
            ),
            (
                lambda K, y, passes: y * _perceptron(K, y, passes),
                "Those are the counts of mistakes. Here α carries the label's sign too.",
            ),
        ],
        nudge="Put w = Σ αⱼφ(xⱼ) into the test and into the update.",
        lesson="Each |αᵢ| counts the mistakes made at point i.",
    ),
    "kernel_pegasos": Function(
        first_hint="Start from α = 0, and loop with enumerate(order, start=1). What does scaling"
        " w do to α?",
        right=_pegasos,
        cases=[
            {"K": np.eye(2), "y": np.array([1.0, -1]), "C": C, "order": np.array(order)}
            for C, order in [(3.0, [0, 1, 0]), (1.0, [0, 0])]  # In the second, a margin is 1.
        ],
        draw=_draw_pegasos,
        mistakes=[
            (
                partial(_pegasos, slip="late test"),
                "The margin belongs to w as it was before this step shrank it.",
            ),
            (partial(_pegasos, slip="tie"), "A margin of exactly 1 has no loss, so adds nothing."),
            (
                partial(_pegasos, slip="never shrinks"),
                "Your α never shrinks. What does the penalty do to w at each step?",
            ),
            (
                partial(_pegasos, slip="seldom shrinks"),
                "The penalty acts at every step, whatever the margin is.",
            ),
        ],
        advice={"ZeroDivisionError": "The steps are counted from t = 1."},
        nudge="Each step tests a margin, scales w, and may add to it. What is each in α?",
        lesson="That trains an SVM with one row of K a step, and no dual.",
    ),
    "smallest_ball_dual": _ball_dual(),
    "distance_to_centre": Function(
        first_hint="Multiply ‖φ(u) − c‖² out, with c = Σ αᵢφ(xᵢ).",
        right=lambda alpha, K, K_new, own: own - 2 * K_new @ alpha + alpha @ K @ alpha,
        draw=_draw_ball,
        mistakes=[
            (
                lambda alpha, K, K_new, own: own - 2 * K_new @ alpha,
                "The centre's own squared length is missing.",
            ),
            (
                lambda alpha, K, K_new, own: own - K_new @ alpha + alpha @ K @ alpha,
                "How many cross terms has the square of a difference?",
            ),
            (
                lambda alpha, K, K_new, own: 1 - 2 * K_new @ alpha + alpha @ K @ alpha,
                "k(u, u) is 1 for the Gaussian, but not for every kernel.",
            ),
        ],
        nudge="Expand ‖φ(u) − c‖² into three inner products.",
        lesson="The centre was never formed: α stands for it.",
    ),
    "centre_new_points": Function(
        first_hint="Multiply the inner product out into four terms, and find each in K or K_new.",
        right=lambda K, K_new: (K_new - K.mean(0)) @ (np.eye(len(K)) - 1 / len(K)),
        draw=_draw_new_points,
        mistakes=[
            (
                lambda K, K_new: (K_new - K_new.mean(0)) @ (np.eye(len(K)) - 1 / len(K)),
                "That centres the new points with their own mean, not the training mean.",
            ),
            (
                lambda K, K_new: K_new - K.mean(0),
                "That centres φ(u), but not φ(xᵢ).",
            ),
            (
                lambda K, K_new: K_new - K_new.mean(1, keepdims=True),
                "That centres φ(xᵢ), but not φ(u).",
            ),
        ],
        advice={"broadcast": "A mean along each row needs keepdims=True to stay a column."},
        nudge="The inner product expands into four terms. Three of them are means.",
        lesson="With K_new = K this is HKH.",
    ),
    "permutation_p_value": Function(
        first_hint="Find the real split's MMD² first. A shuffle's two samples are order[:m] and "
        "order[m:].",
        right=_p_value,
        cases=[{"K": np.eye(4), "m": 2, "orders": np.array([[0, 2, 1, 3], [3, 0, 1, 2]])}],
        draw=_draw_samples,
        mistakes=[
            (
                partial(_p_value, own=0),
                "The real split is one of the splits too, so p is never 0.",
            ),
            (partial(_p_value, ties=False), "A shuffle that ties with the real split counts."),
        ],
        nudge="Compute the real split's MMD² once, and compare each shuffle's with it.",
        lesson="K is computed once. A shuffle only changes which entries are averaged.",
    ),
}
