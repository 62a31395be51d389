"""The exercises of notebook 14, and slips in its drills, as students would answer them."""

import numpy as np
from scipy.linalg import expm
from sklearn.gaussian_process.kernels import RBF

from lecture_utils import Gaussian, Linear

L, T = Linear(), np.arange(1, 51)
CIRCLE = L.on(lambda u: [np.cos(u[0]), np.sin(u[0])])


def by_broadcasting(X, Z, widths):
    return np.exp(-np.sum((X[:, None] - Z) ** 2 / (2 * widths**2), axis=2))


def by_pairs(X, Z):
    """With no arccos, and so with no need to clip."""

    def k(u, v):
        area = np.linalg.norm(np.cross(u, v))
        return (area + (np.pi - np.arctan2(area, u @ v)) * (u @ v)) / np.pi

    return [[k(u, v) for v in Z] for u in X]


def by_angles(X, Z, limit=1):
    lengths = np.sqrt(np.sum(X**2, axis=1))[:, None] * np.sqrt(np.sum(Z**2, axis=1))
    theta = np.arccos(np.clip(X @ Z.T / lengths, -limit, limit))
    return lengths * (np.sin(theta) + (np.pi - theta) * np.cos(theta)) / np.pi


# Right answers, then wrong ones that no hint foresees.
ANSWERS = {
    "width_for_each_column": (
        [
            by_broadcasting,
            lambda X, Z, widths: RBF(widths)(X, Z),
            lambda X, Z, widths: Gaussian(1).on(lambda u: u / widths)(X, Z),
        ],
        [lambda X, Z, widths: Gaussian(1)(X, Z), lambda X, Z, widths: X @ Z.T],
    ),
    "kernel_for_a_shop": (["c", "(C)"], ["e"]),
    "diffusion_on_one_edge": (
        [0.316, np.exp(-0.5) * np.sinh(0.5), expm(np.array([[-1, 1], [1, -1]]) / 2)[0, 1]],
        [0.5, 0],
    ),
    "refute_the_cycle": (
        [[-0.5, 0.5, -0.5, 0.5], np.array([1, -0.9, 1, -0.9]), (2, -2, 2, -2)],
        [[0, 0, 0, 0], [1, -1, 0, 0], [1, 0, -1, 0]],
    ),
    "relu_kernel": ([by_pairs, by_angles], [lambda X, Z: np.maximum(X @ Z.T, 0)]),
}

SLIPS = [
    ("width_for_each_column", lambda X, Z, w: Gaussian(1)(X / w, Z), "same scaling"),
    ("relu_kernel", lambda X, Z: by_angles(X, Z, limit=2), "clip"),
    ("width_for_each_column", lambda X, Z, w: Gaussian(w.mean())(X, Z), "mean width"),
    ("width_for_each_column", lambda X, Z, w: RBF(2**0.5 * w)(X, Z), "4σ²"),
    ("diffusion_on_one_edge", expm(np.array([[0, 1], [1, 0]]) / 2)[0, 1], "diagonal"),
    ("diffusion_on_one_edge", -0.316, "swapped"),
    ("relu_kernel", lambda X, Z: 2 * by_angles(X, Z), "twice"),
    ("two_to_the_product", L.exp(), "to the power 1.443"),
    ("two_to_the_product", np.log(2) * L.exp(), "1.443, times 0.6931"),
    ("common_divisor", L.on(lambda u: 1.0 * (T % u == 0)), "wrong way round"),
    ("sine_of_sum", [0, np.pi], "which PSD allows"),
    ("two_to_the_product", L.on(lambda u: 2**u), "one term"),
    ("two_to_the_product", 1 + L, "2 terms"),
    ("two_to_the_product", [0, 1], "give 1 against 2"),
    ("squared_difference", L.on(lambda u: [u[0] ** 2, u[0], 1]), "by another"),
    ("squared_difference", L.on(lambda u: [u[0] ** 2, 1]), "2 terms"),
    ("squared_difference", [1, 1], "rows are equal"),
    ("cosine_of_sum", CIRCLE, "subtracts one"),
    ("cosine_of_difference", L.on(np.cos), "lacks some features"),
    ("cosine_of_difference", CIRCLE + Gaussian(1) + L, "to spare"),
    ("cosine_of_difference", Gaussian(1), "agree where u = v"),
    ("cosine_of_difference", [0, 2], "only on the diagonal"),
    ("larger_of_two", [3], "here it is 3"),
    ("product_over_roots", L.scaled(lambda u: 1 / (1 + u @ u)), "a factor g(u) g(v)"),
    ("product_over_roots", (1 + L).normalised(), "not needed"),
    ("smaller_of_two", L.on(lambda u: 1.0 * (u > T)), "always off by -1"),
    ("smaller_of_two", L.on(lambda u: 1.0 * (u <= T)), "wrong way round"),
    ("smaller_of_two", L.on(lambda u: 1.0 * (u == T)), "share a feature"),
    ("smaller_of_two", [1, 2, 3], "least eigenvalue is 0.308"),
    ("log_of_product", 1 + L, "do not allow log"),
    ("log_of_product", [0, 1], "is 0, which PSD allows"),
    ("common_divisor", L.on(lambda u: 1.0 * (u % T == 0)), "their weights"),
    ("multiple_of_a_kernel", {"K_1": [[1]], "s": 0}, "is 0, which PSD allows"),
    ("product_of_kernels", {"K_1": [[2]], "K_2": [[3]]}, "(K_1 ∘ K_2) is PSD"),
    ("product_of_kernels", {"K_1": [[2]], "K_2": [[3]]}, "eigenvalue is 6"),
]
