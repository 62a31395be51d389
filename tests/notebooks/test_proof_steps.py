"""Each checked step of each lesson's proofs is rejected once it is broken."""

import itertools
import re

import pytest
import sympy as sp

from lecture_utils import proofs
from lecture_utils.course.files import read_notebook
from lecture_utils.proofs.proof import Proof, ProofError
from lecture_utils.proofs.terms import Term, as_term
from tests.notebooks.reading import LESSONS, tagged

CELLS = [cell for path in LESSONS for cell in tagged(read_notebook(path), "proof")]
PROOFS = {re.search(r"def (\w+)", cell.source)[1]: cell.source for cell in CELLS}


def calls(*methods):
    return [
        (name, method, index)
        for name, source in PROOFS.items()
        for method in methods
        for index in range(source.count(f".{method}("))
    ]


def run_with(monkeypatch, name, method, index, replacement):
    """Run a proof cell with one call of one method replaced."""
    original, counter = getattr(Proof, method), itertools.count()

    def patched(proof, *arguments):
        if next(counter) == index:
            return replacement(original, proof, *arguments)
        return original(proof, *arguments)

    monkeypatch.setattr(Proof, method, patched)
    exec(PROOFS[name], {"sp": sp} | vars(proofs))


def plus_something(term):
    shape = term.expression.shape if term.expression.is_Matrix else None
    return term + Term(sp.MatrixSymbol("E", *shape) if shape else sp.S.One, "E")


def doubled(term):
    return plus_something(term) if isinstance(term.expression, sp.ZeroMatrix) else 2 * term


def test_every_proof_is_found():
    sources = [cell.source for path in LESSONS for cell in read_notebook(path).cells]
    assert len(PROOFS) == sum(source.count("Proof(") for source in sources) > 10


@pytest.mark.parametrize("damage", [plus_something, doubled])
@pytest.mark.parametrize(("name", "method", "index"), calls("equals"))
def test_a_broken_step_is_rejected(monkeypatch, name, method, index, damage):
    def broken(equals, proof, expression, reason):
        return equals(proof, damage(as_term(expression)), "the broken one")

    with pytest.raises(ProofError, match="the broken one"):
        run_with(monkeypatch, name, method, index, broken)


@pytest.mark.parametrize(("name", "method", "index"), calls("assume", "invertible"))
def test_no_hypothesis_can_be_left_out(monkeypatch, name, method, index):
    with pytest.raises(ProofError):
        run_with(monkeypatch, name, method, index, lambda _, proof, *__: proof)
