"""Notebook 05."""

import math

import numpy as np
from scipy.spatial.distance import cdist

from ...maths.psd import check_psd
from ...maths.validation import Array
from ...proofs import diag, hadamard, matrix, scalar, vector
from ...proofs.core.terms import Term
from ..kinds import Choice, Example, Function, ProveOrRefute, Theorem, ValidOrNot, Value

Phi, w = matrix(r"\Phi", "n", "D"), vector("w", "D")
K, a, b = matrix("K", "n", "n"), vector("a", "n"), vector("b", "n")
K1, K2, f = matrix("K_1", "n", "n"), matrix("K_2", "n", "n"), vector("f", "n")

# One nudge for all, so that it tells nothing of the verdict.
EITHER_WAY = (
    "Try the diagonal and a 2 × 2 determinant, and try to split it into parts in u and in v."
)


def _is_it_a_kernel(gram: Term, lesson: str, of_both: bool = True) -> ProveOrRefute:
    return ProveOrRefute(
        goal=(gram, "psd"),
        given=lambda proof: proof.psd(K1).psd(K2) if of_both else proof.psd(K1),
        nudge="Try 1 × 1 matrices first. If none refutes it, rewrite aᵀKa so that its sign is "
        "evident, and end with hence_psd(K).",
        lesson=lesson,
    )


def _points_and_width(rng: np.random.Generator, n: int) -> dict[str, object]:
    X = rng.normal(size=(n, n + 1 if n < 4 else n // 2 - 1)).round(1)
    return {"X": X, "sigma": round(rng.uniform(1.1, 2.5), 1)}


def _box(x: Array) -> Array:
    """The Gram matrix of |u − v| < 1, allowing that 1.4 − 0.4 rounds to just below 1."""
    rounding = 4 * np.finfo(float).eps * np.maximum.outer(np.abs(x), np.abs(x))
    return (np.abs(x[:, None] - x) < 1 - np.minimum(rounding, 1e-6)).astype(float)


EXERCISES = {
    "gaussian_gram": Function(
        right=lambda X, sigma: np.exp(-(cdist(X, X) ** 2) / (2 * sigma**2)),
        cases=[
            {"X": np.array([[0.0, 0], [3, 4]]), "sigma": 5.0},
            {"X": np.array([[1.0, 0, 2], [0, 1, 1], [1, 1, 1], [2, 0, 0]]), "sigma": 0.8},
        ],
        draw=_points_and_width,
        mistakes=[
            (
                lambda X, s: np.exp(cdist(X, X) ** 2 / (2 * s**2)),
                "Yours grows with the distance: the minus sign is missing.",
            ),
            (lambda X, s: np.exp(-(cdist(X, X) ** 2) / (2 * s) ** 2), "Square σ, but not the 2."),
            (
                lambda X, s: np.exp(-(cdist(X, X) ** 2) / s**2),
                "The denominator is 2σ²; the 2 is missing.",
            ),
            (lambda X, s: np.exp(-cdist(X, X) / (2 * s**2)), "The distance must be squared."),
            (lambda X, s: np.exp(-(cdist(X, X) ** 2) / (2 * s)), "σ must be squared."),
            (
                lambda X, s: np.exp(-(cdist(X, X) ** 2) / 2 * s**2),
                "/ 2 * sigma**2 multiplies by σ². Add brackets.",
            ),
        ],
        lesson="Its diagonal is 1, so every φ(u) lies on the unit sphere.",
    ),
    "gram_rank": Value(
        right=15,
        tolerance=0,
        mistakes=[
            (100, "K = ΦΦᵀ cannot have a higher rank than Φ has columns."),
            (14, "One short: have you counted the constant feature?"),
            (5, "That counts degree 4 alone. With c = 1 the lower degrees are there too."),
            (2, "That is the rank of the linear kernel. Count the features, not the inputs."),
        ],
        nudge="K = ΦΦᵀ. What limits the rank of such a product?",
        lesson="Past 15 points, a new point adds no new direction.",
    ),
    "which_is_valid": Choice(
        right="c",
        mistakes=[
            ("a", "Take k₁ = 0 and k₂ = uv: the difference is negative on the diagonal."),
            ("b", "Take the Gaussian: its log is 0 on the diagonal and negative off it."),
            ("d", "Take k₁ = uv: then k(u, u) = −u² is negative."),
        ],
        lesson="exp(k) is a limit of sums of positive multiples of products of k.",
    ),
    "refute_the_box": Example(
        right=[0, 0.75, 1.5],
        tests=[
            lambda x: not _box(x).all(),
            lambda x: _box(x).sum() > len(x),
            lambda x: not check_psd(_box(x)).is_psd,
        ],
        mistakes=[
            ([0, 0.1, 0.2], "All three are near each other, so K is all ones, which is PSD."),
            ([0, 1, 2], "No two are nearer than 1, so K is the identity, which is PSD."),
            ([0, 0.5, 5], "Only one pair is near, so K splits into two PSD blocks."),
        ],
        lesson="k = 1 between unit vectors means that they are equal, and equality is transitive.",
    ),
    "remove_a_direction": Theorem(
        goal=(Phi @ Phi.T - Phi @ w @ w.T @ Phi.T, "psd"),
        given=lambda proof: proof.assume(w.T @ w, 1),
        nudge="With z = Φᵀa, the form is ‖z‖² − (wᵀz)². Draw z and w, think of Pythagoras, "
        "and end with hence_psd(K).",
        lesson="A difference of kernels is valid when it removes only what was there.",
    ),
    "kernel_cauchy_schwarz": Theorem(
        goal=((a.T @ K @ a) * (b.T @ K @ b), ">=", (a.T @ K @ b) ** 2),
        given=lambda proof: proof.psd(K).invertible(b.T @ K @ b),
        nudge="The form at a − tb is a parabola in t. Compare its least value with the goal.",
        lesson="So a normalised kernel lies between −1 and 1, as a cosine should.",
    ),
    "two_to_the_product": ValidOrNot(
        f=lambda u, v: 2 ** (u @ v), dim=1, nudge=EITHER_WAY, lesson="Any base above 1 would do."
    ),
    "squared_difference": ValidOrNot(
        f=lambda u, v: (u[0] - v[0]) ** 2,
        dim=1,
        nudge=EITHER_WAY,
        lesson="If k(u, u) = 0, a valid kernel has k(u, v) = 0 for every v.",
    ),
    "cosine_of_sum": ValidOrNot(
        f=lambda u, v: np.cos(u[0] + v[0]),
        dim=1,
        nudge=EITHER_WAY,
        lesson="Look at the diagonal first: it holds squared lengths.",
    ),
    "cosine_of_difference": ValidOrNot(
        f=lambda u, v: np.cos(u[0] - v[0]),
        dim=1,
        nudge=EITHER_WAY,
        lesson="A valid kernel may take negative values.",
    ),
    "larger_of_two": ValidOrNot(
        f=lambda u, v: max(u[0], v[0]),
        dim=1,
        domain=(0, np.inf),
        nudge=EITHER_WAY,
        lesson="For 0 ≤ u < v it breaks Cauchy–Schwarz.",
    ),
    "product_over_roots": ValidOrNot(
        f=lambda u, v: u @ v / np.sqrt((1 + u @ u) * (1 + v @ v)),
        dim=1,
        nudge=EITHER_WAY,
        lesson="Any f(u) f(v) is a kernel with a single feature.",
    ),
    "smaller_of_two": ValidOrNot(
        f=lambda u, v: min(u[0], v[0]),
        points=range(1, 51),
        nudge=EITHER_WAY,
        lesson="The solution extends it to all real u, v ≥ 0.",
    ),
    "log_of_product": ValidOrNot(
        f=lambda u, v: np.log1p(u @ v),
        dim=1,
        domain=(0, np.inf),
        nudge=EITHER_WAY,
        lesson="Its series in uv has negative coefficients, which the rules do not allow.",
    ),
    "sine_of_sum": ValidOrNot(
        f=lambda u, v: np.sin(u[0] + v[0]),
        dim=1,
        nudge=EITHER_WAY,
        lesson="sin u cos v + cos u sin v pairs each feature with the other, and not with itself.",
    ),
    "common_divisor": ValidOrNot(
        f=lambda u, v: math.gcd(int(u[0]), int(v[0])),
        points=range(1, 51),
        nudge=EITHER_WAY,
        lesson="What two things share can often be counted by indicator features.",
    ),
    "difference_of_kernels": _is_it_a_kernel(
        K1 - K2, "Some differences are valid, as in Exercise 5.5, but one bad case refutes a rule."
    ),
    "sum_of_kernels": _is_it_a_kernel(K1 + K2, "Its features are the two lists, end to end."),
    "rescaled_kernel": _is_it_a_kernel(
        diag(f) @ K1 @ diag(f), "Its features are f(u) φ(u), and f may be negative.", of_both=False
    ),
    "multiple_of_a_kernel": _is_it_a_kernel(
        scalar("s") * K1, "It is valid for s ≥ 0, with the features √s φ(u).", of_both=False
    ),
    "product_of_kernels": _is_it_a_kernel(
        hadamard(K1, K2), "Its features are all the products of one feature from each."
    ),
}
