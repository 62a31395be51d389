import numpy as np
import pytest
import sympy as sp

from lecture_utils import check
from lecture_utils.exercises import Example
from lecture_utils.exercises.checking import all_exercises
from lecture_utils.exercises.kinds.base import Compared

EXERCISES = all_exercises()
each_exercise = pytest.mark.parametrize("name", EXERCISES)
each_with_a_key = pytest.mark.parametrize(
    "name", [name for name, exercise in EXERCISES.items() if isinstance(exercise, Compared)]
)
u = sp.IndexedBase("u")


def raises(*_):
    raise ZeroDivisionError("oops")


def unfinished(*_):
    return ...


JUNK = {
    "None": None,
    "text": "the answer",
    "empty": [],
    "boolean": True,
    "dictionary": {"w": 1},
    "NaN": float("nan"),
    "NaNs": [np.nan, np.nan],
    "infinite": np.inf,
    "complex": 1j,
    "ragged": [[1, 2], [3]],
    "wrong shape": np.ones((7, 5, 2)),
    "huge": 10**400,
    "stray symbol": sp.Symbol("z"),
    "equation": sp.Eq(sp.Symbol("s"), 1),
    "module": np,
    "raises": raises,
    "no return": lambda *_: None,
    "no arguments": lambda: 1,
    "returns NaN": lambda *_: np.full(3, np.nan),
    "returns text": lambda *_: "done",
    "returns zero": lambda *_: 0,
    "returns its input": lambda first, *_: first,
    "returns a cube": lambda *_: np.ones((2, 3, 4)),
}


def damaged(key):
    """The key, a little off: another letter, or its first number or term moved by a tenth."""
    if isinstance(key, str):
        return "b" if key == "a" else "a"
    if callable(key) and not isinstance(key, sp.Basic):
        return lambda *arguments: damaged(key(*arguments))
    if isinstance(key, list | tuple):
        return [damaged(key[0]), *key[1:]]
    return (11 * key + 1) / 10


@each_with_a_key
def test_the_key_earns_the_lesson_and_a_damaged_key_does_not(name):
    exercise = EXERCISES[name]
    feedback = check(name, exercise.right)
    assert feedback.status == "right" and len(exercise.lesson) > 20
    assert feedback.message.endswith(exercise.lesson)
    if not isinstance(exercise, Example):  # Those have many right answers, some of them nearby.
        feedback = check(name, damaged(exercise.right))
        assert feedback.status == "wrong" and exercise.lesson not in feedback.message


@each_with_a_key
def test_each_known_mistake_gets_its_own_hint(name):
    answers, hints = zip(*EXERCISES[name].mistakes, strict=True)
    assert len(set(hints)) == len(hints)
    assert [(f.status, f.message) for f in (check(name, a) for a in answers)] == [
        ("wrong", hint) for hint in hints
    ]


@each_exercise
def test_a_blank_is_calm(name):
    for blank in (..., [..., 1], [[..., ...]], unfinished):
        assert check(name, blank).status == "blank"


@each_exercise
def test_junk_gets_a_sentence_and_never_passes(name):
    for kind, answer in JUNK.items():
        feedback = check(name, answer)
        assert feedback.status == "wrong", kind
        assert feedback.message.endswith((".", "?")) and len(feedback.message) < 700, kind


ROOT = sp.sqrt(2)


@pytest.mark.parametrize(
    "features",
    [
        [u[2] ** 2, u[1] ** 2, -ROOT * u[1] * u[2]],
        [u[1] ** 2, u[1] * u[2], u[2] * u[1], u[2] ** 2, 0],
        sp.Matrix(
            [(u[1] ** 2 + u[2] ** 2) / ROOT, (u[1] ** 2 - u[2] ** 2) / ROOT, ROOT * u[1] * u[2]]
        ),
    ],
    ids=["reordered", "longer", "rotated"],
)
def test_any_valid_feature_map_passes(features):
    assert check("quadratic_map", features)


@pytest.mark.parametrize("root", [np.sqrt(2), 2**0.5, 1.414])
def test_a_float_for_a_root_is_named(root):
    feedback = check("quadratic_map", [u[1] ** 2, root * u[1] * u[2], u[2] ** 2])
    assert feedback.status == "wrong" and "sp.sqrt(2)" in feedback.message


def test_an_unknown_mistake_gets_an_input_on_which_it_fails():
    feedback = check("feature_distance", lambda K, i, j: K[i, j])
    assert "K = [[4, 1], [1, 9]], i = 0, j = 1" in feedback.message
    assert "should be 11, but yours is 1" in feedback.message


def test_a_students_text_stays_text():
    assert "<script>" not in check("equal_inputs", "<script>x</script>")._repr_html_()


def test_a_misspelt_name_is_corrected():
    with pytest.raises(ValueError, match="did you mean 'cubic_map'"):
        check("cubic_maps", 1)
