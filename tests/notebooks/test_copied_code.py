"""Functions that a student copies from notebooks 08 and 12 are right beyond their examples."""

import ast

import numpy as np
import pytest
from scipy.optimize import minimize

from lecture_utils import Gaussian, Linear, check, datasets
from lecture_utils.course.files import SHIPPED, read_notebook
from tests.notebooks.reading import fill_in_solutions


@pytest.fixture(scope="module")
def copied():
    notebooks = [read_notebook(next(SHIPPED.glob(f"{number}_*"))) for number in ("08", "12")]
    names = {"np": np}
    for notebook in notebooks:
        fill_in_solutions(notebook)
    for cell in (cell for notebook in notebooks for cell in notebook.cells):
        for statement in ast.parse(cell.source).body if cell.cell_type == "code" else []:
            if isinstance(statement, ast.FunctionDef):
                exec(ast.unparse(statement), names)
    names["minimize"] = minimize
    return names


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1000, 0), (1e-6, 0), (1, 2000), (0, 5)])
def test_the_smallest_ball_in_any_units(copied, unit, offset):
    K = Linear()(offset + unit * np.array([0, 1, 4, 4]))
    assert copied["smallest_ball"](K)[1] == pytest.approx(4 * unit**2, rel=1e-6, abs=0)


def test_the_absolute_loss_closes_its_gap_at_a_small_penalty(copied):
    X, y = datasets.wave(30)
    y[[8, 19]] += [5, -5]
    K = Gaussian(0.5)(X)
    alpha, bound = copied["fit_absolute"](K, y, 1e-4)
    assert np.abs(y - K @ alpha).mean() + 1e-4 * alpha @ K @ alpha == pytest.approx(bound, abs=1e-6)


def test_equal_samples_have_the_p_value_1(copied):
    rng = np.random.default_rng(0)
    orders = [rng.permutation(6) for _ in range(99)]
    assert copied["p_value"](Linear()([0.1, 0.2, 0.7] * 2), 3, orders) == 1


def test_a_sample_may_be_a_mask_or_repeat_an_index(copied):
    K, mask = Linear()([0, 2, 4, 10, 12]), np.arange(5) < 3
    assert copied["mmd_squared"](K, mask, ~mask) == pytest.approx(81)
    assert copied["mmd_squared"](K, [0, 0, 4], [3]) == pytest.approx(36)


def test_components_beyond_the_rank_are_0(copied):
    columns = copied["principal_coefficients"](Linear()([1, 2, 4, 8]), 4)
    assert columns[:, 0].all() and not columns[:, 1:].any()


def test_a_determinant_that_underflows_and_a_margin_of_1_are_named():
    def by_determinant(K, y, s):
        G = K + s**2 * np.eye(len(y))
        return -(y @ np.linalg.solve(G, y) + np.log(np.linalg.det(2 * np.pi * G))) / 2

    def pegasos(K, y, C, order):
        alpha = np.zeros(len(y))
        for t, i in enumerate(order, 1):
            step = C * y[i] / t * (y[i] * K[i] @ alpha <= 1)
            alpha = (1 - 1 / t) * alpha + step * np.eye(len(y))[i]
        return alpha

    assert "slogdet" in check("log_marginal_likelihood", by_determinant).message
    assert "exactly 1" in check("kernel_pegasos", pegasos).message
