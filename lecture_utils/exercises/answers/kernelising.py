"""Notebook 12."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...maths.validation import Array
from ...proofs import matrix, ones, scalar, squared_norm, vector
from ..kinds import Function, Theorem
from ..kinds.function import Case


def _perceptron(K: Array, y: Array, passes: int, slip: str = "") -> Array:
    alpha = np.zeros(len(y))
    for i in list(range(len(y))) * passes:
        scores = {"label twice": K[i] @ (alpha * y), "own term": K[i, i] * alpha[i]}
        margin = (1 if slip == "no label" else y[i]) * scores.get(slip, K[i] @ alpha)
        if {"strict": margin < 0, "hinge": margin < 1}.get(slip, margin <= 0):
            steps = {"unsigned": 1, "subtracts": -y[i], "length": y[i] * K[i, i]}
            alpha[i] = (slip != "overwrites") * alpha[i] + steps.get(slip, y[i])
    return alpha


def _pegasos(K: Array, y: Array, C: float, order: Array, slip: str = "") -> Array:
    alpha = np.zeros(len(y))
    for t, i in enumerate(order, start=2 if slip == "late start" else 1):
        unit = np.eye(len(y))[i]
        shrunk = (1 - (unit if slip == "shrinks one" else 1) / t) * alpha
        score = K[i] @ (shrunk if slip == "late test" else alpha)
        margin = score if slip == "no label" else y[i] * score
        is_short = {"tie": margin <= 1, "mistakes only": margin <= 0}.get(slip, margin < 1)
        if slip != "never shrinks" and (is_short or slip != "seldom shrinks"):
            alpha = shrunk
        if is_short:
            signs = {"unsigned": 1, "subtracts": -y[i], "late shrink": (1 - 1 / t) * y[i]}
            direction = {"row": K[i], "adds to all": 1}.get(slip, unit)
            kept = alpha * (1 - unit) if slip == "overwrites" else alpha
            alpha = kept + C / t * signs.get(slip, y[i]) * direction
    return alpha


def _p_value(K: Array, m: int, orders: Array, slip: str = "", hair: float = 1e-13) -> float:
    a = np.where(np.arange(len(K)) < m, 1 / m, -1 / (len(K) - m))
    excess = np.array([a @ (K[np.ix_(order, order)] - K) @ a for order in orders])
    slack = hair * np.abs(K).max()
    tests = {"strict": excess > slack, "lower tail": excess <= slack}
    count, total = np.sum(tests.get(slip, excess >= -slack)), len(orders)
    shares = {
        "left out": count / total,
        "above only": (count + 1) / total,
        "below only": count / (total + 1),
        "count": count + 1,
    }
    return float(shares.get(slip, (count + 1) / (total + 1)))


def _slips(method: Callable[..., Any], hints: dict[str, str], **more: Any) -> list[tuple[Any, str]]:
    return [(partial(method, slip=slip, **more), hint) for slip, hint in hints.items()]


def _less_two_means(K: Array, K_new: Array) -> Array:
    return K_new - K_new.mean(1, keepdims=True) - K.mean(0)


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
    alpha, kappa = vector(r"\alpha", "n"), vector(r"\kappa", "n")
    total = alpha.T @ ones("n")
    L = rho**2 + alpha.T @ kappa - 2 * alpha.T @ Phi @ c + total * (squared_norm(c) - rho**2)
    return Theorem(
        given=lambda proof: proof.assume(total, 1),
        goal=(L, ">=", alpha.T @ kappa - alpha.T @ Phi @ Phi.T @ alpha),
        first_hint="Put total = 1 into L on paper, and see which terms are left.",
        nudge="Once the αᵢ sum to 1, L is a quadratic in c. Where is it least?",
        lesson="The square vanishes at c = Φᵀα, so the centre is a weighted mean of the φ(xᵢ).",
    )


# Every split ties. In the second, the real one is ahead by no more than rounding would give it.
TIED = [np.eye(4), np.eye(4) + 2.0**-50 * np.outer([1, 1, 0, 0], [1, 1, 0, 0]) * (1 - np.eye(4))]
COUNTING = {
    "left out": "The real split is one of the splits too, so p is never 0.",
    "above only": "You count the real split as a tie, but not in the number of splits.",
    "below only": "You count the real split in the number of splits, but not as a tie.",
    "count": "That is a number of splits. The p-value is their share.",
    "strict": "A shuffle that ties with the real split counts.",
    "lower tail": "That counts the splits with a smaller MMD. Which tail is the evidence?",
}

EXERCISES = {
    "kernel_perceptron": Function(
        first_hint="Put w = Σ αⱼφ(xⱼ) into ⟨w, φ(xᵢ)⟩. Which row of K appears?",
        right=_perceptron,
        cases=[
            {"K": np.array([[1.0, 2], [2, 5]]), "y": np.array([1.0, -1]), "passes": 3},
            {"K": np.eye(2) / 2, "y": np.array([1.0, -1]), "passes": 2},  # A margin of ½.
        ],
        draw=_draw_perceptron,
        mistakes=[
            (
                partial(_perceptron, slip="strict"),
                "Your α never leaves 0. Is a score of exactly 0 a mistake?",
            ),
            (
                partial(_perceptron, slip="overwrites"),
                "A point can be wrong more than once, and each time must count.",
            ),
            (
                lambda K, y, passes: y * _perceptron(K, y, passes),
                "Those are the counts of mistakes. Here α carries the label's sign too.",
            ),
            *_slips(
                _perceptron,
                {
                    "hinge": "That updates at every margin below 1. Which margins are mistakes?",
                    "no label": "Your test looks at the score alone, and not at the label.",
                    "label twice": "These α carry the labels' signs, so the score needs no more.",
                    "own term": "The score takes a term from every point, and not from i alone.",
                    "unsigned": "Your update always adds 1. With which sign is φ(xᵢ) added to w?",
                    "subtracts": "Your update has the wrong sign, so it lowers the margin.",
                    "length": "The update needs no entry of K. What multiplies φ(xᵢ) in it?",
                },
            ),
        ],
        advice={"truth value": "The score is one number: add up the products, or use @."},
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
            *_slips(
                _pegasos,
                {
                    "mistakes only": "That is the perceptron's test. Which margins have a loss?",
                    "no label": "Your test looks at the score. A margin involves the label too.",
                    "unsigned": "What you add has lost the label's sign.",
                    "subtracts": "What you add has the wrong sign, so it lowers the margin.",
                    "overwrites": "Your step replaces αᵢ, and forgets the earlier visits to i.",
                    "row": "That adds a row of K, as descent on α would. Translate the step on w.",
                    "adds to all": "That adds to every coefficient. Which belongs to φ(xᵢ)?",
                    "shrinks one": "Only αᵢ shrinks in yours, but the whole of w is scaled.",
                    "late shrink": "You shrink after adding, so the new term is shrunk too.",
                    "late start": "Your first step has t = 2. The steps are counted from 1.",
                },
            ),
            (lambda K, y, C, order: _pegasos(K, y, 1, order), "Your step leaves out C."),
            (
                lambda K, y, C, order: _pegasos(K, y, C / len(y), order),
                "The step has no 1/n: one point's loss stands in for the mean loss.",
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
            (
                lambda alpha, K, K_new, own: own + 2 * K_new @ alpha + alpha @ K @ alpha,
                "That is ‖φ(u) + c‖². Check the sign of the cross term.",
            ),
            (
                lambda alpha, K, K_new, own: own - 2 * K_new @ alpha - alpha @ K @ alpha,
                "Check the sign of the centre's own squared length.",
            ),
            (
                lambda alpha, K, K_new, own: own - 2 * K_new @ alpha + alpha @ alpha,
                "‖c‖² is not ‖α‖², since the φ(xᵢ) are not orthonormal.",
            ),
            (
                lambda alpha, K, K_new, own: own - 2 * K_new @ alpha + alpha @ np.diag(K),
                "‖c‖² has a term for every pair of points, and not just the diagonal of K.",
            ),
            (
                lambda alpha, K, K_new, own: own**2 - 2 * K_new @ alpha + alpha @ K @ alpha,
                "k(u, u) is a squared length already.",
            ),
            (
                lambda alpha, K, K_new, own: own - 2 * K_new.mean(1) + K.mean(),
                "That measures from the plain mean. The centre weights the points by α.",
            ),
        ],
        advice={"matmul": "K_new has a row for each new point, and a column for each αᵢ."},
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
            (_less_two_means, "The fourth term is missing: the mean's product with itself."),
            (
                lambda K, K_new: _less_two_means(K, K_new) - K.mean(),
                "Check the sign of the mean's product with itself.",
            ),
            (
                lambda K, K_new: _less_two_means(K, K_new) + K_new.mean(),
                "The mean's product with itself involves no new point, so is not in K_new.",
            ),
            (
                lambda K, K_new: K_new - K_new.mean(1, keepdims=True) - K_new.mean(0) + K.mean(),
                "The column means of K_new average over the new points. Use the training mean.",
            ),
            (
                lambda K, K_new: K_new - 2 * K_new.mean(1, keepdims=True) + K.mean(),
                "The two cross terms differ: one depends on uⱼ, and the other on xᵢ.",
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
        cases=[{"K": K, "m": 2, "orders": np.array([[0, 2, 1, 3], [3, 0, 1, 2]])} for K in TIED],
        draw=_draw_samples,
        mistakes=[
            *_slips(_p_value, COUNTING),
            (partial(_p_value, hair=0), "Rounding can put a tie a hair below. Allow for that."),
            *_slips(
                _p_value,
                {
                    slip: f"{hint} Allow for rounding too."
                    for slip, hint in COUNTING.items()
                    if slip not in ("strict", "lower tail")
                },
                hair=0,
            ),
        ],
        nudge="Compute the real split's MMD² once, and compare each shuffle's with it.",
        lesson="K is computed once. A shuffle only changes which entries are averaged.",
    ),
}
