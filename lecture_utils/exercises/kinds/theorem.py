"""An exercise whose answer is a checked proof."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from ...maths.refusals import bad_value
from ...proofs.checker import decide
from ...proofs.evident import split_product
from ...proofs.proof import Proof
from ...proofs.statements import Statement
from ...proofs.terms import as_term
from .base import Exercise


@dataclass(kw_only=True)
class Theorem(Exercise):
    """Hypotheses and a goal. Any `Proof` passes whose checked steps get from those to it.

    `goal` is `(left, "=", right)`, or the same with ">=" or "<="; or `(M, "psd")`.
    `given` states the hypotheses on the proof that it is handed.
    `lesson` is shown after a right answer, and `nudge` after a wrong one.

    >>> from lecture_utils import check
    >>> from lecture_utils.proofs import Proof, scalar
    >>> a = scalar("a")
    >>> exercise = Theorem(goal=(a**2 + 1, ">=", 2 * a))
    >>> proof = Proof("").start(a**2 + 1).equals(2 * a + (a - 1) ** 2).at_least(2 * a)
    >>> check(exercise, proof).status
    'right'
    """

    goal: tuple[Any, ...]
    given: Callable[[Proof], Any] = field(default=lambda proof: proof)

    def __post_init__(self) -> None:
        self._statement()

    def _statement(self) -> Statement:
        match self.goal:
            case (M, "psd"):
                return Statement("psd", as_term(M).expression)
            case (left, "=" | ">=" | "<=" as sign, right):
                sides = [as_term(side).expression for side in (left, right)]
                return Statement("=" if sign == "=" else "≥", *sides[:: -1 if sign == "<=" else 1])
        raise bad_value(
            'goal must be (left, "=", right), the same with ">=" or "<=", or (M, "psd").'
        )

    def fault(self, answer: Any) -> str | None:
        if not isinstance(answer, Proof):
            return f"Hand in the Proof itself; this is {answer!r:.40}."
        if answer._unchecked:
            return f"Every step must be checked, but one is {answer._unchecked[0]}. Leave it out."
        goal, hypotheses = self._statement(), Proof("")
        self.given(hypotheses)
        for stated in answer._given:
            if stated not in hypotheses._given and not decide(
                stated, hypotheses._given, explain=False
            ):
                return (
                    f"Your proof takes it as a hypothesis that {stated}, which the exercise does "
                    "not give. If it is true, it needs a chain of steps that shows it."
                )
        results = [result.statement for result in answer._results]
        if any(_is_goal(result, goal) for result in results):
            return None
        if not results:
            return self._nudged(f"No step is checked yet. The goal is that {goal}.")
        if {str(s) for s in _symbols(results) - _symbols([goal])} & set(map(str, _symbols([goal]))):
            return "A symbol of yours has the name of the exercise's, but another size or sign."
        return self._nudged(f"You have shown that {results[-1]}, but the goal is that {goal}.")


def _is_goal(result: Statement, goal: Statement) -> bool:
    """An inequality may also have been multiplied through by something positive."""
    if result.relation == goal.relation == "≥":
        (mine,), (wanted,) = _as_written(result)[1], _as_written(goal)[1]
        if mine.is_commutative and wanted.is_commutative and sp.cancel(mine / wanted).is_positive:
            return True
    return _as_written(result) == _as_written(goal)


def _symbols(statements: list[Statement]) -> set[Any]:
    return sp.Tuple(*(side for statement in statements for side in statement[1:])).free_symbols


def _as_written(statement: Statement) -> Any:
    """The same for two statements that differ only in brackets, order, or the side of a term.

    Equal values would not do: then `start(left).equals(left)` would prove every true identity.
    """
    gap = _outline(statement.left) - _outline(statement.right)
    return statement.relation, {gap, -gap} if statement.relation == "=" else {gap}


def _outline(expression: Any) -> Any:
    def letters(product: Any) -> tuple[Any, list[Any]]:
        scalar, matrices = split_product(product)
        return _outline(scalar), [_outline(M) if M.is_Add else _letter(M) for M in matrices]

    if isinstance(expression, sp.ZeroMatrix):
        return sp.S.Zero
    if isinstance(expression, sp.Trace):
        ways = [letters(M) for M in (expression.arg, sp.Transpose(expression.arg))]
        return ways[0][0] * sp.Symbol(min(sp.srepr(matrices) for _, matrices in ways))
    if isinstance(expression, sp.MatAdd):
        return sp.Add(*map(_outline, expression.args))
    if expression.is_Matrix:
        scalar, matrices = letters(expression)
        return scalar * sp.Mul(*matrices)
    return expression.xreplace({trace: _outline(trace) for trace in expression.atoms(sp.Trace)})


def _letter(M: Any) -> Any:
    """A symbol that stands for one factor. Its name holds the sizes and signs within."""
    inner = [_outline(part) for part in M.args if part.is_Matrix]
    name = f"{type(M).__name__}{sp.srepr(inner)}{M.exp if isinstance(M, sp.MatPow) else ''}"
    return sp.Symbol(name if inner else sp.srepr(M), commutative=False)
