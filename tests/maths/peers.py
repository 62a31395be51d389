"""The SVM dual, handed to a general solver. The benchmarks use this too."""

import clarabel
import numpy as np
from scipy import sparse


def clarabel_svm(X, y, kernel, C):
    """Clarabel's solution: α is `x`, b is `z[0]`, and the dual objective is `-obj_val`."""
    n, settings = len(y), clarabel.DefaultSettings()
    settings.verbose = False
    return clarabel.DefaultSolver(
        sparse.csc_matrix(np.triu(np.outer(y, y) * kernel(X))),
        -np.ones(n),
        sparse.vstack([y[None], -sparse.eye(n), sparse.eye(n)], format="csc"),
        np.concatenate([np.zeros(n + 1), np.full(n, C / n)]),
        [clarabel.ZeroConeT(1), clarabel.NonnegativeConeT(2 * n)],
        settings,
    ).solve()
