"""The exercises of notebook 12, answered as students would answer them."""

import numpy as np
from sklearn.preprocessing import KernelCenterer

from lecture_utils.proofs import Proof, matrix, ones, scalar, squared_norm, vector
from tests.exercises.tables.proof_forms import chain, proofs


def by_counts(K, y, passes, margin=0):
    counts = np.zeros(len(y))
    for _ in range(passes):
        for i in range(len(y)):
            counts[i] += y[i] * np.sum(counts * y * K[:, i]) <= margin
    return counts * y


def by_scores(K, y, passes):
    alpha, scores = [0] * len(y), np.zeros(len(y))
    for i in np.tile(range(len(y)), passes):
        if np.sign(scores[i]) != y[i]:
            alpha[i] += y[i]
            scores += y[i] * K[i]
    return alpha


def unscaled(K, y, C, order, margin=1):
    """After t steps, α is C / t times the signed counts of the updates."""
    counts = np.zeros(len(y))
    for done, i in enumerate(order):
        counts[i] += y[i] * (C * y[i] * (K[i] @ counts) / max(done, 1) < margin)
    return C * counts / len(order)


def as_form(alpha, K, K_new, own):
    a = np.append(-alpha, 1)
    rows = zip(K_new, own, strict=True)
    return [a @ np.block([[K, row[:, None]], [row, length]]) @ a for row, length in rows]


def by_blocks(K, m, orders, cross=2, hair=1e-12):
    def statistic(M):
        return M[:m, :m].mean() + M[m:, m:].mean() - cross * M[:m, m:].mean()

    least = statistic(K) - hair
    return (1 + sum(statistic(K[o][:, o]) >= least for o in orders)) / (1 + len(orders))


def ball(form):
    Phi, c, rho = matrix(r"\Phi", "n", "D"), vector("c", "D"), scalar(r"\rho")
    alpha, kappa = vector(r"\alpha", "n"), vector(r"\kappa", "n")
    total = alpha.T @ ones("n")
    L = rho**2 + alpha.T @ kappa - 2 * alpha.T @ Phi @ c + total * (squared_norm(c) - rho**2)
    bound = alpha.T @ kappa - alpha.T @ Phi @ Phi.T @ alpha
    return chain(Proof("").assume(total, 1), form, L, bound, squared_norm(Phi.T @ alpha - c))


# Right answers in several forms, then wrong ones that the exercise does not list.
ANSWERS = {
    "kernel_perceptron": (
        [by_counts, by_scores],
        [lambda K, y, passes: by_counts(K, y, 1), lambda K, y, p: by_counts(K, y, p, margin=1)],
    ),
    "kernel_pegasos": (
        [unscaled],
        [lambda K, y, C, o: unscaled(K, y, 1 / C, o), lambda *case: unscaled(*case, margin=2)],
    ),
    "smallest_ball_dual": proofs(ball),
    "distance_to_centre": (
        [as_form, lambda a, K, new, own: own + (a @ K - 2 * new) @ a],
        [lambda *case: np.sqrt(as_form(*case))],
    ),
    "centre_new_points": (
        [
            lambda K, new: KernelCenterer().fit(K).transform(new),
            lambda K, new: new - new.mean(1)[:, None] - K.mean(1) + K.mean(),
        ],
        [lambda K, new: new - K.mean()],
    ),
    "permutation_p_value": (
        [by_blocks, lambda *case: by_blocks(*case, hair=1e-14)],
        [lambda *case: 1 - by_blocks(*case), lambda *case: by_blocks(*case, cross=0) / 2],
    ),
}

SLIPS = [
    ("kernel_perceptron", lambda *case: by_counts(*case, margin=0.999), "below 1"),
    ("kernel_pegasos", lambda *case: unscaled(*case, margin=1e-9), "perceptron's test"),
    ("kernel_pegasos", lambda K, y, C, o: unscaled(K, y, C / len(y), o), "no 1/n"),
    ("distance_to_centre", lambda a, K, new, own: own - 2 * new @ a + a @ a, "orthonormal"),
    ("distance_to_centre", lambda a, K, new, own: own - 2 * a @ new, "a row for each"),
    ("centre_new_points", lambda K, new: new - new.mean(1)[:, None] - K.mean(1), "fourth term"),
    ("permutation_p_value", lambda *case: by_blocks(*case, hair=0), "a hair below"),
    ("permutation_p_value", lambda K, m, o: by_blocks(K, m, o) * (len(o) + 1), "their share"),
]
