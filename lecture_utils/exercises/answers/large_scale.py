"""Notebook 10."""

import numpy as np

from ..kinds import Choice, Function, Value

BLOCKS = [np.array([[1.0, 2], [0, 1]]), np.array([[3.0, 1], [1, -1]])]
WAVES = {"X": np.array([[1.0, 2], [0, 1], [-1, 0.5]]), "omega": np.array([[0.3, -1], [0.8, 0.4]])}


def _waves(X: np.ndarray, omega: np.ndarray) -> np.ndarray:
    return np.hstack([np.cos(X @ omega.T), np.sin(X @ omega.T)])


EXERCISES = {
    "stream_blocks": Function(
        right=lambda blocks: sum(block.T @ block for block in blocks),
        cases=[{"blocks": BLOCKS}, {"blocks": [*BLOCKS, np.ones((2, 2))]}],
        mistakes=[
            (
                lambda blocks: blocks[-1].T @ blocks[-1],
                "Only the last block counts. Accumulate with +=.",
            ),
            (
                lambda blocks: sum(block @ block.T for block in blocks),
                "The transpose goes first: BᵀB is m×m.",
            ),
            (
                lambda blocks: np.sum(blocks, 0).T @ np.sum(blocks, 0),
                "Add the products, not the blocks.",
            ),
        ],
        lesson="Each block can be forgotten as soon as it is added.",
    ),
    "nystrom_cost": Value(
        right=[8, 4],
        mistakes=[
            ([4, 2], "BᵀB has m² entries, so doubling m multiplies both by 4."),
            ([8, 8], "The rows stream past, so n does not enter the memory."),
            ([16, 4], "The time is linear in n: each row is seen once."),
        ],
        nudge="The time goes as nm², and the memory as m².",
        lesson="More data is cheap; more centres are dear.",
    ),
    "when_nystrom_fails": Choice(
        right="a",
        mistakes=[
            ("b", "That is the good case: a few directions hold nearly everything."),
            ("c", "Then 50 independent centres span it all, and the fit is exact."),
        ],
        lesson="If the φ(xᵢ) are nearly orthogonal, no few of them can stand for the rest.",
    ),
    "fourier_features": Function(
        right=lambda X, omega: _waves(X, omega) / np.sqrt(len(omega)),
        cases=[WAVES, WAVES | {"omega": np.array([[1.0, 0], [0.5, 2], [-1, 1]])}],
        view=lambda features: features @ features.T,
        viewed="the table of inner products between the rows of φ(X)",
        mistakes=[
            (_waves, "The inner product should be a mean over the m frequencies: divide by √m."),
            (
                lambda X, w: _waves(X, w) / len(w),
                "The factor appears in φ(u) and in φ(v): use √m, not m.",
            ),
            (lambda X, w: np.cos(X @ w.T) / np.sqrt(len(w)), "cos(a − b) needs the sines as well."),
            (
                lambda X, w: _waves(X, w) / np.sqrt(2 * len(w)),
                "Divide by √m, where m is half the number of features.",
            ),
        ],
        lesson="An explicit φ again, so any linear method can use it.",
    ),
}
