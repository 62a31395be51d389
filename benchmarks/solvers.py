"""The SVM solver against Clarabel and LIBSVM, and leave-one-out against a grid search."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from lecture_utils import Gaussian, Linear, Polynomial, datasets, fit_svm, ridge_loo
from tests.maths.peers import clarabel_svm

from .report import Row, duration, in_turn, seconds, speed_up, verdict


def _ours(X: Any, y: Any, kernel: Any, C: float) -> tuple[Any, float]:
    model = fit_svm(X, y, kernel, C)
    return model.alpha, model.b


def _clarabel(X: Any, y: Any, kernel: Any, C: float) -> tuple[Any, float]:
    solution = clarabel_svm(X, y, kernel, C)
    return np.array(solution.x), solution.z[0]


def _libsvm(X: Any, y: Any, kernel: Any, C: float) -> tuple[Any, float]:
    model, alpha = SVC(C=C / len(y), kernel="precomputed").fit(kernel(X), y), np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return alpha, model.intercept_[0]


def _gap(X: Any, y: Any, kernel: Any, C: float, alpha: Any, b: float) -> float:
    """Recomputed from α and b in extended precision, so that no solver marks its own work."""
    scores = kernel(X).astype(np.longdouble) @ (alpha * y)
    half_norm = (alpha * y) @ scores / 2
    primal = half_norm + C * np.maximum(0, 1 - y * (scores + b)).mean()
    return float(abs(primal - (alpha.sum() - half_norm)) / primal)


def svm() -> Iterator[Row]:
    kernels = [Linear(), *(Polynomial(degree, 1) for degree in range(1, 9))]
    kernels += [Gaussian(sigma) for sigma in np.geomspace(0.05, 5, 11)]
    times, gaps = [], []
    with threadpool_limits(1):  # As in the widgets.
        for data, kernel, C in itertools.product(
            datasets.PLANAR.values(), kernels, np.geomspace(1, 1e4, 5)
        ):
            problem = (*data(), kernel, C)
            times.append([seconds(solve, *problem) for solve in (_ours, _clarabel, _libsvm)])
            gaps.append([_gap(*problem, *solve(*problem)) for solve in (_ours, _clarabel, _libsvm)])
    ours, general, libsvm = np.transpose(times)
    worst = [f"{gap:.0e}" for gap in np.max(gaps, axis=0)]
    certified = verdict("under 1e-08", np.max(gaps, axis=0)[0] < 1e-8)
    yield speed_up(f"median of {len(ours)} fits, against Clarabel", ours, general, 3)
    yield Row("worst gap, against Clarabel", worst[0], worst[1], target=certified)
    yield speed_up("median, against LIBSVM", ours, libsvm)
    yield Row("slowest fit, against LIBSVM", duration(ours.max()), duration(libsvm.max()))
    yield Row("worst gap, against LIBSVM", worst[0], worst[2])
    wins = np.mean(ours < libsvm)
    yield Row("share of fits won, against LIBSVM", f"{wins:.0%}", f"{1 - wins:.0%}")


def large_svm() -> Iterator[Row]:
    """At n = 3,000, against LIBSVM on the same Gram matrix, and with its own kernel code."""
    kernels: dict[Any, dict[str, Any]] = {Linear(): {"kernel": "linear"}}
    kernels[Polynomial(3, 1)] = {"kernel": "poly", "gamma": 1, "coef0": 1}
    kernels |= {Gaussian(sigma): {"gamma": 0.5 / sigma**2} for sigma in (0.5, 0.1, 0.01)}
    problems = [(*data(3000), C) for data in datasets.PLANAR.values() for C in (100, 1e4)]
    gaps = []
    for kernel, options in kernels.items():
        ours, on_gram, native = in_turn(
            problems,
            lambda p, k=kernel: _ours(p[0], p[1], k, p[2]),
            lambda p, k=kernel: _libsvm(p[0], p[1], k, p[2]),
            lambda p, o=options: SVC(C=p[2] / 3000, **o).fit(p[0], p[1]),
        )
        for name, rival in [("on our Gram matrix", on_gram), ("with its own kernel", native)]:
            ratios = ours / rival
            spread = f"{np.median(ratios):.1f}, at worst {ratios.max():.1f}"
            times = duration(np.median(ours)), duration(np.median(rival))
            judged = verdict("median at most 5", np.median(ratios) <= 5)
            yield Row(f"`{kernel}`, LIBSVM {name}", *times, spread, judged)
        gaps += [_gap(X, y, kernel, C, *_ours(X, y, kernel, C)) for X, y, C in problems]
    yield Row("worst gap", f"{max(gaps):.0e}", target=verdict("under 1e-08", max(gaps) < 1e-8))


def sparse_svm() -> Iterator[Row]:
    """On generated word counts: Zipf's law, and a label that a few of the words decide."""
    rng, (n, words) = np.random.default_rng(0), (4459, 1717)
    rates = 1 / np.arange(1, words + 1)
    X = sparse.csr_matrix(rng.poisson(14 * rates / rates.sum(), (n, words)).astype(float))
    y = X @ (rng.random(words) < 0.04) > 1
    times = in_turn(
        range(3),
        lambda _: fit_svm(X, y, Gaussian(4), 10 * n),
        lambda _: SVC(C=10, gamma=1 / 32).fit(X, y),
    )
    ours, peer = np.median(times, axis=1)
    judged = verdict("at most 3", ours <= 3 * peer)
    yield Row(f"{n:,} × {words:,}", duration(ours), duration(peer), f"{ours / peer:.1f}", judged)


def threads() -> Iterator[Row]:
    """One BLAS thread in the place of ours, and the machine's default as the baseline."""
    for n in (200, 2000):
        problems = [(*datasets.moons(n, seed), Gaussian(0.5), 100) for seed in range(8000 // n)]
        times = []
        for problem in problems:
            with threadpool_limits(1):
                alone = seconds(fit_svm, *problem)
            times.append([alone, seconds(fit_svm, *problem)])
        yield speed_up(f"`fit_svm`, n = {n:,}: one thread, against all", *np.transpose(times))


def tuning() -> Iterator[Row]:
    X, y = datasets.sensors(500)
    sigmas, lams = np.geomspace(0.1, 10, 15), np.geomspace(1e-7, 1, 25)
    grid = {"gamma": 0.5 / sigmas**2, "alpha": len(y) * lams}
    times = in_turn(
        range(3),
        lambda _: [ridge_loo(X, y, Gaussian(sigma), lams) for sigma in sigmas],
        lambda _: GridSearchCV(KernelRidge(kernel="rbf"), grid, cv=5).fit(X, y),
    )
    yield speed_up("15 σ × 25 λ, n = 500", *times, 25)
