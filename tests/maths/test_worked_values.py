import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from lecture_utils import Polynomial, feature_count, fit_ridge, fit_svm

CASES = json.loads(Path(__file__).with_name("worked_values.json").read_text(encoding="utf-8"))
number = np.vectorize(lambda text: float(Fraction(text)))


@pytest.mark.parametrize("case", CASES["ridge"], ids=lambda case: case["name"])
def test_ridge(case):
    kernel = Polynomial(case["degree"], case["c"])
    model = fit_ridge(case["X"], case["y"], kernel, Fraction(case["lam"]), case["intercept"])
    assert_allclose(model.alpha, number(case["alpha"]), atol=1e-12)
    assert_allclose(model.b, number(case["b"]), atol=1e-12)
    assert_allclose(model.predict(case["X"]), number(case["fitted"]), atol=1e-12)


@pytest.mark.parametrize("case", CASES["svm"], ids=lambda case: case["name"])
def test_svm(case):
    model = fit_svm(
        case["X"], case["y"], Polynomial(case["degree"], case["c"]), Fraction(case["C"])
    )
    if case["alpha_unique"]:
        assert_allclose(model.alpha, number(case["alpha"]), atol=1e-9)
        assert list(model.support) == list(np.flatnonzero(number(case["alpha"])))
    assert_allclose(model.dual_objective, number(case["dual_objective"]), atol=1e-9)
    scores = model.decision_function(case["X"]) - model.b
    assert_allclose(scores, number(case["scores_without_b"]), atol=1e-8)
    low, high = number(case["b_interval"])
    assert low - 1e-8 <= model.b <= high + 1e-8


@pytest.mark.parametrize("case", CASES["feature_count"], ids=str)
def test_feature_count(case):
    count = feature_count(case["d"], case["degree"], case["homogeneous"])
    assert count == case["count"]
    assert type(count) is int
