"""Notebook 09."""

import numpy as np
from numpy.linalg import inv

from ..kinds import Choice, Function, Value

EXERCISES = {
    "standardise": Function(
        right=lambda X, new: (new - X.mean(axis=0)) / X.std(axis=0),
        cases=[
            {
                "X_train": np.array([[1.0, 10], [3, 30], [8, 20]]),
                "X_new": np.array([[2.0, 50], [0, 20]]),
            }
        ],
        mistakes=[
            (
                lambda X, new: (new - new.mean(axis=0)) / new.std(axis=0),
                "That uses the new points' own mean and spread. Use the training set's.",
            ),
            (
                lambda X, new: (new - X.mean()) / X.std(),
                "Each column needs its own mean and spread: axis=0.",
            ),
            (
                lambda X, new: (new - X.mean(axis=0)) / X.var(axis=0),
                "Divide by the standard deviation, not the variance.",
            ),
            (
                lambda X, new: (new - X.mean(0)) / X.std(0, ddof=1),
                "That divides by n − 1. Use n, as np.std does.",
            ),
        ],
        lesson="The scaling is part of the model, and is learned from the training set alone.",
    ),
    "loo_residuals": Function(
        right=lambda G, y: inv(G) @ y / np.diag(inv(G)),
        cases=[{"G": np.array([[3.0, 1, 0], [1, 4, -1], [0, -1, 2]]), "y": np.array([1.0, -2, 3])}],
        mistakes=[
            (
                lambda G, y: inv(G) @ y * np.diag(G),
                "The diagonal of G⁻¹ is not 1 over the diagonal of G.",
            ),
            (lambda G, y: inv(G) @ y / np.diag(G), "Divide by the diagonal of G⁻¹, not that of G."),
            (lambda G, y: inv(G) @ y, "That is α. Divide each entry by (G⁻¹)ᵢᵢ."),
        ],
        lesson="n refits for the price of one inverse.",
    ),
    "convert_parameters": Value(
        right=[2, 4],
        mistakes=[
            ([2, 0.01], "scikit-learn sums the squared errors where we average, so alpha = n·lam."),
            ([4, 4], "gamma is 1/(2σ²); the 2 is missing."),
            ([1, 4], "σ is squared in gamma = 1/(2σ²)."),
            ([0.5, 4], "gamma is not σ: a wide kernel has a small gamma."),
        ],
        nudge="gamma = 1/(2σ²) and alpha = n·lam.",
        lesson="The same alpha on a smaller training set is a larger λ.",
    ),
    "honest_error": Choice(
        right="b",
        mistakes=[
            (
                "a",
                "Each score alone is nearly unbiased, but you kept the smallest of 375 noisy ones.",
            ),
            (
                "c",
                "Training on n − 1 points costs a little, but picking the minimum flatters more.",
            ),
        ],
        lesson="Report the error on points that took no part in the choice.",
    ),
}
