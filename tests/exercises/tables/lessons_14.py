"""The exercises of notebook 14, but for its drills, answered as students would answer them."""

import numpy as np
from scipy.linalg import expm
from sklearn.gaussian_process.kernels import RBF

from lecture_utils import Gaussian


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
]
