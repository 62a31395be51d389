"""No theorem that is set, in a lesson or for marks, is proved by stating it."""

import re

import pytest

from lecture_utils import check
from lecture_utils.course.files import HOMEWORK, read_notebook
from lecture_utils.exercises import Theorem
from lecture_utils.exercises.checking import all_exercises
from lecture_utils.proofs import Proof, ProofError

# For each relation: the step from the left side to the right, and the step back.
STEPS = {
    "=": ("equals", "equals"),
    ">=": ("at_least", "at_most"),
    "<=": ("at_most", "at_least"),
    ">": ("more_than", "less_than"),
    "<": ("less_than", "more_than"),
}


def marked_theorems():
    """Run each hidden test that holds a theorem, up to its check."""
    for path in sorted(HOMEWORK.glob("source/*/*.ipynb")):
        for cell in read_notebook(path).cells:
            if "BEGIN HIDDEN TESTS" in cell.source and "Theorem(" in cell.source:
                code, name = re.search(
                    r"HIDDEN TESTS(.*)\ncheck\((\w+)", cell.source, re.S
                ).groups()
                exec(code, names := {})
                yield f"{path.parent.name}-{cell.metadata.nbgrader.grade_id}", names[name]


MARKED = dict(marked_theorems())
THEOREMS = {name: e for name, e in all_exercises().items() if isinstance(e, Theorem)} | MARKED


def single_steps(goal):
    if len(goal) == 2:
        return [lambda proof: getattr(proof, f"hence_{goal[1]}")(goal[0])]
    left, relation, right = goal
    forth, back = STEPS[relation]
    return [
        lambda proof: getattr(proof.start(left), forth)(right),
        lambda proof: getattr(proof.start(right), back)(left),
        lambda proof: getattr(proof.start(left - right), forth)(0 * left),
    ]


def test_the_theorems_of_every_set_are_found():
    assert {name[:4] for name in MARKED} == {path.name for path in HOMEWORK.glob("source/set*")}


@pytest.mark.slow
@pytest.mark.parametrize("name", THEOREMS)
def test_no_single_step_passes(name):
    theorem = THEOREMS[name]
    for step in single_steps(theorem.goal):
        theorem.given(proof := Proof(""))
        try:
            step(proof)
        except ProofError:
            continue
        assert check(theorem, proof).status == "wrong"
