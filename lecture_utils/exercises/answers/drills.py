"""The drills at the end of notebook 14."""

import math
from functools import partial

import numpy as np

from ...proofs import diag, hadamard, matrix, scalar, vector
from ...proofs.core.terms import Term
from ..kinds import ProveOrRefute, ValidOrNot

K1, K2, f = matrix("K_1", "n", "n"), matrix("K_2", "n", "n"), vector("f", "n")

# The same hints for all, so that they tell nothing of the verdict.
_valid_or_not = partial(
    ValidOrNot,
    first_hint="Write down the Gram matrix on two small points, such as 0 and 1, or 1 and 2.",
    nudge="Try the diagonal and a 2 × 2 determinant, and try to split it into parts in u and in v.",
)


def _is_it_a_kernel(gram: Term, lesson: str, of_both: bool = True) -> ProveOrRefute:
    return ProveOrRefute(
        goal=(gram, "psd"),
        given=lambda proof: proof.psd(K1).psd(K2) if of_both else proof.psd(K1),
        first_hint="Try 1 × 1 matrices. If none refutes it, multiply aᵀKa out.",
        nudge="Try 1 × 1 matrices first. If none refutes it, rewrite aᵀKa so that its sign is "
        "evident, and end with hence_psd(K).",
        lesson=lesson,
    )


EXERCISES = {
    "two_to_the_product": _valid_or_not(
        f=lambda u, v: 2 ** (u @ v),
        dim=1,
        lesson="Any base above 1 would do.",
    ),
    "squared_difference": _valid_or_not(
        f=lambda u, v: (u[0] - v[0]) ** 2,
        dim=1,
        lesson="If k(u, u) = 0, a valid kernel has k(u, v) = 0 for every v.",
    ),
    "cosine_of_sum": _valid_or_not(
        f=lambda u, v: np.cos(u[0] + v[0]),
        dim=1,
        lesson="Look at the diagonal first: it holds squared lengths.",
    ),
    "cosine_of_difference": _valid_or_not(
        f=lambda u, v: np.cos(u[0] - v[0]),
        dim=1,
        lesson="A valid kernel may take negative values.",
    ),
    "larger_of_two": _valid_or_not(
        f=lambda u, v: max(u[0], v[0]),
        dim=1,
        domain=(0, np.inf),
        lesson="For 0 ≤ u < v it breaks Cauchy–Schwarz.",
    ),
    "product_over_roots": _valid_or_not(
        f=lambda u, v: u @ v / np.sqrt((1 + u @ u) * (1 + v @ v)),
        dim=1,
        lesson="Any f(u) f(v) is a kernel with a single feature.",
    ),
    "smaller_of_two": _valid_or_not(
        f=lambda u, v: min(u[0], v[0]),
        points=range(1, 51),
        lesson="The solution extends it to all real u, v ≥ 0.",
    ),
    "log_of_product": _valid_or_not(
        f=lambda u, v: np.log1p(u @ v),
        dim=1,
        domain=(0, np.inf),
        lesson="Its series in uv has negative coefficients, which the rules do not allow.",
    ),
    "sine_of_sum": _valid_or_not(
        f=lambda u, v: np.sin(u[0] + v[0]),
        dim=1,
        lesson="sin u cos v + cos u sin v pairs each feature with the other, and not with itself.",
    ),
    "common_divisor": _valid_or_not(
        f=lambda u, v: math.gcd(int(u[0]), int(v[0])),
        points=range(1, 51),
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
