"""Exercises as an instructor would write them, in one cell."""

import math
import sys
import types

import numpy as np
import pytest
import sympy as sp

from lecture_utils import Gaussian, Linear, Pairwise, check
from lecture_utils.exercises import Choice, Example, Formula, Function, ValidOrNot, Value, checking
from lecture_utils.proofs import fraction

s, t = sp.symbols("s t")
n = 4  # A notebook's leftover variable, which one answer below borrows.


def table(rng, n):
    return {"X": rng.normal(size=(n, n + 1))}


def on_whole_numbers(f):
    return ValidOrNot(f=lambda u, v: f(int(u[0]), int(v[0])), points=range(1, 51))


MEANS = Function(right=lambda X: X.mean(axis=0), draw=table)
GRAM = Function(right=lambda X: X, draw=table, view=lambda F, X: F @ F.T - X @ X.T + 1)
PAIR = Function(right=lambda X: (X[0], X.sum()), draw=table)
LISTED = Function(right=["no", "yes"], cases=[{"x": -1}, {"x": 2}])
COSINE = ValidOrNot(f=lambda u, v: np.cos(u - v), dim=1)
ROOT = ValidOrNot(f=lambda u, v: np.log(1 + u @ v), dim=1, domain=(0, np.inf))
LETTERS = ValidOrNot(f=lambda a, b: float(bool({*a} & {*b})), points=["a", "ab", "b"])


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        (Value(right=3), 0.1 * 30),
        (Value(right=1 / 3), 0.3333),
        (Value(right=[0.5, 0.0]), (fraction(1, 2), 1e-17)),
        (Value(right=[[1, 2]]), [1, 2]),
        (Choice(right="B"), " b)"),
        (Example(right=[1], tests=[lambda x: x > 0]), 7),
        (Formula(right=s / 3), 1 / 3 * sp.Symbol("s", positive=True)),
        (Formula(right=[s, t]), sp.Matrix([s, t])),
        (Formula(right=3 * s), sp.Sum(t * s, (t, 1, 2))),
        (MEANS, lambda X: [sum(column) / len(X) for column in X.T]),
        (MEANS, lambda X: fraction(1, 2) * X.mean(axis=0, keepdims=True) * 2),
        (GRAM, lambda X: -X[:, ::-1]),
        (PAIR, lambda X: [list(X[0]), X.sum()]),
        (LISTED, lambda x: "yes" if x > 0 else "no"),
        (COSINE, Linear().on(np.cos) + Linear().on(np.sin)),
        (ValidOrNot(f=lambda u, v: 2 ** (u @ v), dim=2), (math.log(2) * Linear()).exp()),
        (on_whole_numbers(min), Linear().on(lambda u: np.arange(50) < u)),
        (on_whole_numbers(max), range(1, 3)),
        (ValidOrNot(f=lambda u, v: -u @ v, dim=2), [1, 0]),
        (ROOT, [[1], [3]]),
        (LETTERS, ["a", "ab", "b"]),
    ],
)
def test_a_right_answer_passes(exercise, answer):
    feedback = check(exercise, answer)
    assert feedback.status == "right", feedback
    assert feedback.require() is None


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [
        (Value(right=10**12), 10**12 + 1, "It is not"),
        (Value(right=1e-15), 0, "It is not 0"),
        (Value(right=[1, 2]), [2, 1], "another order"),
        (Value(right=[1, 2], nudge="Look."), [1, 5], "but not 5. Look."),
        (Choice(right="b"), "a", "It is not (a)"),
        (Example(right=[1], tests=[lambda x: x > 0]), -1, "will not do"),
        (Formula(right=[s, t]), [s, s], "does not follow"),
        (Formula(right=s), t, "may depend on s only"),
        (Formula(right=s), s**10**9, "too large"),
        (MEANS, lambda X: X.sum(axis=0) / n, "notebook's own n"),
        (MEANS, lambda X: -X.mean(axis=0), "sign is reversed"),
        (MEANS, lambda X: X.mean(axis=0) / 2, "always 0.5 times"),
        (MEANS, lambda X: X.mean(axis=1), "should have shape (3,)"),
        (MEANS, lambda X: sys.exit(), "raised SystemExit"),
        (PAIR, lambda X: (X[0], 0), "but yours is"),
        (LISTED, lambda x: "no", "x = 2"),
        (COSINE, True, "verdict alone"),
        (COSINE, "valid", "verdict alone"),
        (COSINE, COSINE.f, "bare function"),
        (COSINE, Pairwise(COSINE.f), "wrap anything"),
        (COSINE, (0 * Linear() + Pairwise(COSINE.f)).normalised(), "wrap anything"),
        (COSINE, Gaussian(1), "another kernel"),
        (COSINE, [0, 1, 2], "is PSD"),
        (COSINE, [1e17, 1, 3], "invite rounding"),
        (ROOT, [-0.5, 1], "not among the points"),
        (ValidOrNot(f=ROOT.f, dim=1), [-2, 1], "needs a value"),
        (on_whole_numbers(min), [-1], "not among"),
        (on_whole_numbers(min), Linear().on(lambda u: np.arange(49) < u), "u = (50)"),
        (
            ValidOrNot(f=lambda u, v: 1 - 2 * (max(abs(u), abs(v)) > 99), dim=1),
            0 * Linear() + 1,
            "not on all",
        ),
        (LETTERS, ["a", "z"], "not among"),
    ],
)
def test_a_wrong_answer_gets_its_hint_and_fails_a_marked_test(exercise, answer, hint):
    feedback = check(exercise, answer)
    assert feedback.status == "wrong" and hint in feedback.message
    with pytest.raises(AssertionError) as caught:
        feedback.require()
    assert caught.value._render_traceback_() == [f"Not yet. {feedback.message}"]


def test_the_feedback_says_that_agreement_was_only_tested():
    answer = Linear().on(lambda u: [np.cos(u), np.sin(u)])
    assert "tested on all pairs of 79 points, not proved" in check(COSINE, answer).message


def test_an_unwritten_function_is_blank_and_earns_nothing():
    def unwritten(X):
        raise NotImplementedError

    assert check(MEANS, unwritten).status == "blank"
    with pytest.raises(AssertionError, match="Not answered yet"):
        check(MEANS, unwritten).require()


@pytest.mark.parametrize(
    "mistaken",
    [
        lambda: check(Value(right="five"), 5),
        lambda: check(Function(right=lambda x: 1 / 0, cases=[{"x": 1}]), abs),
        lambda: check(Example(right=[1], tests=[lambda x: x < 0]), -1),
        lambda: Function(right=abs),
        lambda: Function(right=[1], draw=table),
        lambda: Value(right=1, mistakes=[2]),
        lambda: ValidOrNot(f=max),
    ],
)
def test_the_authors_own_mistake_is_an_error_and_not_a_wrong_answer(mistaken):
    with pytest.raises((TypeError, ValueError), match="right|cases|mistakes|where to look"):
        mistaken()


def test_two_shipped_exercises_cannot_share_a_name(monkeypatch):
    same = types.SimpleNamespace(EXERCISES={"twin": Value(right=1)})
    monkeypatch.setattr(checking, "importlib", types.SimpleNamespace(import_module=lambda _: same))
    with pytest.raises(ValueError, match="Two exercises are named 'twin'"):
        checking.all_exercises.__wrapped__()


def test_an_example_gets_the_hint_of_the_mistake_that_fails_as_it_does():
    tests = [lambda x: x[0] > 0, lambda x: x[1] == 0]
    on_the_axis = Example(right=[1, 0], tests=tests, mistakes=[([1, 1], "It is off the axis.")])
    assert check(on_the_axis, [5, 2]).message == "It is off the axis."
    assert check(on_the_axis, [-1, 0]).message == "[-1, 0] will not do."
    nearly = Example(right=[1, 0], tests=tests, mistakes=[([1e-9, 0], "Go right.")])
    assert check(nearly, [-1, 0]).message == "Go right."


def test_a_refutation_is_small_and_a_construction_is_a_formula():
    larger = ValidOrNot(f=lambda u, v: max(u, v), points=range(1, 31))
    assert check(larger, [1, 2]) and "6 points or fewer" in check(larger, range(1, 31)).message

    smaller, Z = ValidOrNot(f=lambda u, v: min(u, v), points=range(1, 31)), np.arange(1, 31)
    mu, Q = np.linalg.eigh(np.minimum.outer(Z, Z))
    table, rows = Q * mu**0.5, dict(zip(Z, (Q * mu**0.5).tolist(), strict=True))
    for phi in (
        lambda u: table[int(u[0]) - 1],
        lambda u: rows[u[0]],
        lambda u: np.linalg.cholesky(np.minimum.outer(Z, Z))[int(u[0]) - 1],
    ):
        assert "factoring a Gram matrix" in check(smaller, Linear().on(phi)).message
    steps = np.tril(np.ones((30, 30))) / 2**0.5
    assert check(smaller, 2 * Linear().on(lambda u: steps[int(u[0]) - 1]))


def test_a_failure_is_not_taken_for_a_known_mistake_that_also_fails():
    exercise = Function(
        right=lambda x: x,
        cases=[{"x": np.ones(2)}],
        mistakes=[(lambda x: x + np.ones(3), "Mind the sizes.")],
        nudge="Look at the signs.",
    )
    said = check(exercise, lambda x: float("one")).message
    assert "could not convert" in said and "sizes" not in said and "signs" not in said


def test_a_certificate_is_told_of_no_slip_that_it_lacks():
    assert "Gram matrix" in check(COSINE, [[0, 1], [1, 0]]).message
    assert "Gram matrix" not in check(COSINE, [[0, 1, 2], [1, 0, 2]]).message
    tiny = ValidOrNot(f=lambda u, v: 1e-12 * np.cos(u - v), dim=1)
    assert "agree where" in check(tiny, 1e-12 * Gaussian(1)).message
    assert "agree where" not in check(tiny, 3e-12 * Gaussian(1)).message
