"""The exercises of notebook 13, answered as students would answer them."""

import re

import numpy as np
import pytest
from numpy.linalg import det, inv
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct

from lecture_utils import check
from lecture_utils.course.files import SHIPPED, read_notebook
from lecture_utils.exercises.answers.gaussian_processes import EXERCISES
from lecture_utils.proofs import Proof, matrix, vector
from tests.exercises.answer_tables import each, hints_of


def noisy(K, s):
    return K + s**2 * np.eye(len(K))


def by_inverse(K, new, prior, y, s):
    inverse = inv(noisy(K, s))
    return new @ inverse @ y, prior - np.diag(new @ inverse @ new.T)


def by_precision(K, new, prior, y, s):
    """From the inverse of the joint covariance, which uses neither of the lesson's formulas."""
    joint = [np.block([[p, c], [c[:, None], noisy(K, s)]]) for p, c in zip(prior, new, strict=True)]
    rows = np.array([inv(S)[0] for S in joint])
    return [-rows[:, 1:] @ y / rows[:, 0], 1 / rows[:, 0]]


def by_cholesky(K, y, s):
    L = np.linalg.cholesky(noisy(K, s))
    return -np.sum((inv(L) @ y) ** 2 / 2 + np.log(np.diag(L) * np.sqrt(2 * np.pi)))


def without_the_log(K, y, s):
    return -(y @ inv(noisy(K, s)) @ y + det(noisy(K, s)) + len(y) * np.log(2 * np.pi)) / 2


def best_weights(form):
    G, a, b, c = matrix("G", "n", "n"), vector("a", "n"), vector("b", "n"), vector("c", "n")
    large, small, gain = a.T @ G @ a - 2 * a.T @ c, -(b.T @ c), (a - b).T @ G @ (a - b)
    proof = Proof("").psd(G).assume(c, G @ b)
    return {
        "down": lambda: proof.start(large).equals(small + gain).at_least(small),
        "up": lambda: proof.start(small).at_most(small + gain).equals(large),
        "unfinished": lambda: proof.start(large).equals(small + gain),
        "assumed": lambda: proof.psd(large - small).start(large).at_least(small),
    }[form]()


# Right answers, then wrong ones that no hint foresees.
ANSWERS = {
    "variance_of_a_difference": ([2 - 2 * 0.8, 2 / 5], [0.2, 0]),
    "one_noisy_observation": ([(0.8 * 2 / 1.25, 1 - 0.8**2 / 1.25)], [[1.28, 0.36], [2, 0]]),
    "gp_posterior": (
        [by_inverse, by_precision],
        [
            lambda K, new, prior, y, s: by_inverse(K, new, prior, y, s)[0],
            lambda K, new, prior, y, s: (by_inverse(K, new, prior, y, s)[0], prior),
        ],
    ),
    "best_linear_prediction": (["down", "up"], ["unfinished", "assumed"]),
    "band_after_scaling": (["b", "(B)"], ["d"]),
    "log_marginal_likelihood": (
        [by_cholesky, lambda K, y, s: multivariate_normal(cov=noisy(K, s)).logpdf(y)],
        [without_the_log, lambda K, y, s: -by_cholesky(K, y, s)],
    ),
}


def judge(name, answer):
    return check(name, best_weights(answer) if name == "best_linear_prediction" else answer)


def test_every_exercise_is_in_the_table():
    cells = read_notebook(SHIPPED / "13_gaussian_processes.ipynb").cells
    names = re.findall(r'check\("(\w+)"', "".join(cell.source for cell in cells))
    assert set(names) == set(ANSWERS) == set(EXERCISES)


@each(ANSWERS, 0)
def test_a_right_answer_passes(name, answer):
    feedback = judge(name, answer)
    assert feedback.status == "right", feedback


@each(ANSWERS, 1)
def test_an_unforeseen_answer_fails_and_borrows_no_hint(name, answer):
    feedback = judge(name, answer)
    assert feedback.status == "wrong"
    assert feedback.message not in hints_of(name)


def test_the_keys_agree_with_scikit_learn():
    rng = np.random.default_rng(1)
    X, U, y = rng.normal(size=(6, 3)), rng.normal(size=(4, 3)), rng.normal(size=6)
    k = DotProduct(1)
    model = GaussianProcessRegressor(k, alpha=0.09, optimizer=None).fit(X, y)
    mean, deviation = model.predict(U, return_std=True)
    ours = EXERCISES["gp_posterior"].right(k(X), k(U, X), k.diag(U), y, 0.3)
    np.testing.assert_allclose(ours, [mean, deviation**2])
    likelihood = EXERCISES["log_marginal_likelihood"].right(k(X), y, 0.3)
    assert likelihood == pytest.approx(model.log_marginal_likelihood())
