"""Notebook 14, but for its drills."""

import numpy as np
from scipy.linalg import circulant
from scipy.spatial.distance import cdist

from ...maths.validation import Array
from ..kinds import Choice, Example, Function, Value
from ..kinds.function import Case

_CYCLE = np.exp(-circulant([0, 1, 4, 1]) / 8)
_NEAR = np.random.default_rng(0).normal(size=(30, 3))


def _draw_points(rng: np.random.Generator, n: int) -> Case:
    return {"X": rng.normal(size=(n, 3)), "Z": rng.normal(size=(n + 2, 3))}


def _stretched(X: Array, Z: Array, widths: Array) -> Array:
    return np.exp(-cdist(X / widths, Z / widths, "sqeuclidean") / 2)


def _lengths(X: Array, Z: Array) -> Array:
    return np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(Z, axis=1))


def _of_cosine(cosine: Array) -> Array:
    theta = np.arccos(cosine)
    return (np.sin(theta) + (np.pi - theta) * cosine) / np.pi


def _relu(X: Array, Z: Array) -> Array:
    return _lengths(X, Z) * _of_cosine(np.clip(X @ Z.T / _lengths(X, Z), -1, 1))


EXERCISES = {
    "width_for_each_column": Function(
        right=_stretched,
        draw=lambda rng, n: _draw_points(rng, n) | {"widths": rng.uniform(0.7, 3, 3)},
        mistakes=[
            (lambda X, Z, w: _stretched(X, Z, w) ** 2, "The 2 in 2σ² is missing."),
            (lambda X, Z, w: _stretched(X, Z, w**0.5), "Each width is squared too."),
            (lambda X, Z, w: _stretched(X, Z, w**2), "That squares the widths twice."),
            (lambda X, Z, w: _stretched(X, Z, 1 / w), "Divide by the widths; that multiplies."),
            (lambda X, Z, w: _stretched(X, Z * w, w), "Z needs the same scaling as X."),
            (lambda X, Z, w: _stretched(Z, X, w), "Give X the rows, and Z the columns."),
            (lambda X, Z, w: 1 / _stretched(X, Z, w), "The exponent has lost its minus sign."),
            (
                lambda X, Z, w: np.exp(-cdist(X / w, Z / w) / 2),
                "That has the distance in the exponent. The Gaussian has its square.",
            ),
        ],
        first_hint="What could you do to X and Z so that every width became 1?",
        nudge="Entry (i, j) compares row i of X with row j of Z, and sums over the columns.",
        lesson="A width for each column is a choice of units for each column.",
    ),
    "kernel_for_a_shop": Choice(
        right="c",
        mistakes=[
            ("a", "A sum adds a line to a weekly pattern whose size never changes."),
            ("b", "Far beyond the data the Gaussian factor is 0, and so is the forecast."),
            ("d", "Adding a constant moves the level. What would make the pattern grow?"),
        ],
        first_hint="Write each fit as a weighted sum of k(tᵢ, t), and let t grow large.",
        lesson="Its fits are p(t) + t q(t), where p and q repeat each week.",
    ),
    "diffusion_on_one_edge": Value(
        right=(1 - np.exp(-1)) / 2,
        mistakes=[
            (np.exp(0.5), "That takes exp of one entry. Take it of the eigenvalues."),
            ((1 + np.exp(-1)) / 2, "That is on the diagonal: the heat that stays behind."),
            ((1 - np.e) / 2, "That is exp(+βL), in which the heat runs backwards."),
            ((1 - np.exp(-0.5)) / 2, "L's larger eigenvalue is not 1. Multiply L by (1, −1)."),
            ((1 - np.exp(-2)) / 2, "That is for β = 1."),
            (1 - np.exp(-1), "The columns of Q must have length 1."),
            (-np.exp(-1) / 2, "The eigenvalue 0 counts too, since exp(0) = 1."),
        ],
        first_hint="B is the single row (1, −1). Write out L, and try (1, 1) and (1, −1) on it.",
        nudge="Find L's eigenvalues and unit eigenvectors, then an entry off the diagonal.",
        lesson="It starts at 0 and tends to ½, when the two nodes share the heat equally.",
    ),
    "refute_the_cycle": Example(
        right=[1, -1, 1, -1],
        tests=[lambda a: a.min() < 0 < a.max(), lambda a: a @ _CYCLE @ a < 0],
        mistakes=[
            ([1, 1, 1, 1], "Every entry of K is positive, so the weights need both signs."),
            ([1, 1, -1, -1], "That aᵀKa is not negative. Which pairs should have opposite signs?"),
        ],
        first_hint="Write out K. Its largest entries off the diagonal should count against you.",
        lesson="No four points of a Euclidean space have the distances of this cycle.",
    ),
    "relu_kernel": Function(
        right=_relu,
        cases=[{"X": _NEAR, "Z": np.vstack([_NEAR, -3 * _NEAR])}],
        draw=_draw_points,
        mistakes=[
            (
                lambda X, Z: _relu(X, Z) * (np.nan if len(X) == len(_NEAR) else 1),
                "Rounding can push a cosine past ±1, where arccos has no value. Use np.clip.",
            ),
            (lambda X, Z: _relu(X, Z) / _lengths(X, Z), "The factor ‖u‖‖v‖ is missing."),
            (lambda X, Z: _relu(X, Z) * np.pi, "Divide by π."),
            (lambda X, Z: _relu(X, Z) / 2, "That is half of it. The 2 is already in the formula."),
            (lambda X, Z: _relu(Z, X), "Give X the rows, and Z the columns."),
            (
                lambda X, Z: _lengths(X, Z) * _of_cosine(np.clip(X @ Z.T, -1, 1)),
                "The inner product is a cosine only after you divide it by both lengths.",
            ),
        ],
        first_hint="Begin with two n × m matrices: all the uᵀv, and all the ‖u‖‖v‖.",
        nudge="cos θ is uᵀv / (‖u‖‖v‖). Keep it between −1 and 1 before you take arccos.",
        lesson="Blockwise(relu_kernel) now fits with a layer of infinite width.",
    ),
}
