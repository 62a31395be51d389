"""Kernel logistic regression."""

import numpy as np
from numpy.typing import ArrayLike

from .gram import KernelLike, gram_matrix, spectrum
from .models import Classifier, column_names
from .validation import as_labels, as_points, positive


def fit_logistic(X: ArrayLike, y: ArrayLike, kernel: KernelLike, lam: float) -> Classifier:
    """Minimise (1/n) Σ log(1 + exp(−y_i(⟨w, φ(x_i)⟩ + b))) + lam ‖w‖², for X (n, d), y (n,).

    The result has `alpha` (n,) with w = Σ alpha_i φ(x_i), `b`, `decision_function` and `predict`.

    >>> from lecture_utils import Linear
    >>> fit_logistic([0, 1, 3, 4], ["no", "no", "yes", "yes"], Linear(), 0.1).predict([5]).tolist()
    ['yes']
    """
    points = as_points(X)
    n = len(points)
    signs, classes = as_labels(y, n)
    penalty = n * positive(lam, "lam")
    eigenvalues, Q = spectrum(gram_matrix(kernel, points), kernel, points, penalty)
    Q, roots = Q[:, eigenvalues > 0], np.sqrt(eigenvalues[eigenvalues > 0])
    if len(roots) == 0:  # Every feature vector is 0, so only the intercept is left.
        alpha, b = np.zeros(n), np.log(np.mean(signs > 0) / np.mean(signs < 0))
    else:
        from sklearn.linear_model import LogisticRegression  # Late: it takes a second.

        # The rows of QΛ^½ have Gram matrix K, so they serve as the feature vectors.
        solver = LogisticRegression(solver="newton-cholesky", tol=1e-10)
        # Weighting the loss sets the penalty, whose parameter changes name in scikit-learn 1.10.
        solver.fit(Q * roots, signs, sample_weight=0.5 / penalty)
        alpha, b = Q @ (solver.coef_[0] / roots), solver.intercept_[0]
    return Classifier(kernel, points.copy(), alpha, float(b), column_names(X), classes)
