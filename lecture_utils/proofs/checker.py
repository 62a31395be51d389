"""Decide a statement: look for a counterexample first, and only then for a proof."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sympy as sp

from ..maths.refusals import bad_type
from .errors import Contradiction, Slip, Unsupported
from .evaluation import Undefined, Values, differences, evaluate, truth
from .evident import Knowledge
from .instances import entries_as_symbols, instances, size_symbols
from .statements import (
    Statement,
    exact,
    plain,
    require_same_shape,
    require_understood,
    shape_of,
)

# A few examples guard each proof. The rest are tried only for a step that was not proved.
FIRST_ATTEMPTS, LATER_ATTEMPTS = range(2), range(2, 18)
Needs = Sequence[Statement]


@dataclass(frozen=True)
class Verdict:
    """`witness` maps each symbol to a value at which a refuted statement fails."""

    verdict: Literal["proved", "refuted", "undecided"]
    reason: str
    witness: dict[Any, Any] | None = None
    _provided: tuple[Statement, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return f"{self.verdict}: {self.reason}"


def check_identity(lhs: Any, rhs: Any, given: Iterable[Any] = ()) -> Verdict:
    """Whether two SymPy scalars or real matrices are equal for all values and all sizes.

    `given` lists hypotheses: equations as pairs (left, right), `sympy.Q.invertible(A)` and
    `sympy.Q.nonzero(a)`. An inverse must be listed, or evidently exist. SymPy simplifies as it
    builds, so write `MatMul(Inverse(A), A)` to have the product itself checked.
    `lhs` and `rhs` are the two sides.

    >>> x = sp.Symbol("x", real=True)
    >>> check_identity((x + 1) ** 2, x**2 + 2 * x + 1).verdict
    'proved'
    >>> check_identity(sp.sqrt(x**2), x)
    refuted: at x = -2, the left side is 2 and the right side is -2
    """
    goal = Statement("=", exact(lhs, "lhs"), exact(rhs, "rhs"))
    left_needs, right_needs = (getattr(side, "needs", ()) for side in (lhs, rhs))
    return decide(goal, [_hypothesis(stated) for stated in given], (), left_needs, right_needs)


def _hypothesis(stated: Any) -> Statement:
    if getattr(stated, "function", None) in (sp.Q.invertible, sp.Q.nonzero):
        return Statement("invertible", exact(stated.arguments[0], "given"))
    if isinstance(stated, sp.Ne) and not stated.lhs.is_Matrix:
        return Statement("invertible", exact(stated.lhs - stated.rhs, "given"))
    if isinstance(stated, sp.Eq | tuple):
        left, right = stated if isinstance(stated, tuple) else stated.args
        return Statement("=", exact(left, "given"), exact(right, "given"))
    raise bad_type(f"given has {stated!r}; give (left, right), Q.invertible(A) or Q.nonzero(a).")


def decide(
    goal: Statement,
    given: Sequence[Statement],
    lemmas: Sequence[Statement] = (),
    left_needs: Needs = (),
    right_needs: Needs = (),
    explain: bool = True,
) -> Verdict:
    """`lemmas` follow from what is `given`. The needs are those that SymPy may have cancelled.

    Without `explain`, a statement that is not proved is not worth a long search.
    """
    # To state that 1/a = b is to state that a is not 0.
    given = list(dict.fromkeys(s for stated in given for s in [*stated.conditions(), stated]))
    sides = [Statement("finite", side) for side in goal[1:]]
    left = list(dict.fromkeys([*left_needs, *sides[0].conditions()]))
    right = list(dict.fromkeys([*right_needs, *sides[1].conditions()]))
    whole = sp.Tuple(*(side for statement in [goal, *left, *right] for side in statement[1:]))
    try:
        for statement in [goal, *given, *left, *right]:
            require_understood(sp.Tuple(*statement[1:]))
            require_conforming(statement)
        if (refuted := _counterexample(goal, given, whole, FIRST_ATTEMPTS)) is not None:
            return refuted
        verdict = _proof(goal, given, list(lemmas), (left, right), whole)
    except Slip as error:
        return Verdict("refuted", str(error), {})
    except Unsupported as error:
        return Verdict("undecided", str(error))
    except Contradiction:
        return Verdict("undecided", "the hypotheses contradict each other")
    if verdict or not explain:
        return verdict
    refuted = _counterexample(goal, given, whole, LATER_ATTEMPTS)
    return verdict if refuted is None else refuted


def require_conforming(statement: Statement) -> None:
    relation, left, right = statement
    shapes = shape_of(left), shape_of(right)
    if relation == "=" and sp.S.Zero not in (left, right):
        require_same_shape(*shapes)
    if relation in ("psd", "invertible") and shapes[0][0] != shapes[0][1]:
        raise Slip(f"the shapes do not conform: {plain(left)} is not square")


def _proof(
    goal: Statement,
    given: list[Statement],
    lemmas: list[Statement],
    needs: tuple[list[Statement], list[Statement]],
    whole: Any,
) -> Verdict:
    # Equations that were proved earlier slow the algebra down, so they are the last resort.
    quick = given + [lemma for lemma in lemmas if lemma.relation != "="]
    knowledge, provided = Knowledge(quick), []
    if doubts := _doubts(knowledge, needs[0] + needs[1]):
        if not _share_their_poles(goal, quick, needs, doubts):
            return Verdict("undecided", _doubt(doubts[0]))
        knowledge, provided = Knowledge(quick + doubts), doubts
    if not _can_hold(given, provided, whole):
        return Verdict("undecided", "no example was found in which the hypotheses hold")

    sizes = size_symbols(whole)
    has_matrices = bool(whole.atoms(sp.MatrixExpr))
    scope = "any size" if sizes else "this size" if has_matrices else "all values"
    wherever = "".join(f", wherever {condition}" for condition in provided)
    proved = Verdict("proved", f"for {scope}{wherever}", None, tuple(provided))
    try:
        if knowledge.shows(goal):
            return proved
        has_more = given and len(quick) < len(given + lemmas)
        if has_more and Knowledge(given + lemmas + provided).shows(goal):
            return proved
        failure = _leftover(goal, knowledge)
    except Unsupported as error:
        failure = str(error)
    with contextlib.suppress(Unsupported, Undefined):
        if goal.relation == "=" and truth(goal, entries_as_symbols(whole)):
            return proved
    return Verdict("undecided", failure)


def _doubts(knowledge: Knowledge, needs: list[Statement]) -> list[Statement]:
    """The needs that are not evident. Any doubt spoils the knowledge for further use."""
    doubts = []
    for need in needs:
        try:
            if not knowledge.shows(need):
                doubts.append(need)
            if need.relation == "invertible":
                knowledge.note_invertible(need.left)
        except Contradiction:
            if not doubts:
                raise
            return doubts + [need]
    return doubts


def _share_their_poles(
    goal: Statement, known: list[Statement], needs: tuple[Any, Any], doubts: list[Statement]
) -> bool:
    """Whether two scalars are undefined at just the same places, as a/b and a · (1/b) are."""
    if goal.relation != "=" or any(d.left.is_Matrix or d.relation == "≥" for d in doubts):
        return False
    try:
        return not any(_doubts(Knowledge(known + a), b) for a, b in (needs, needs[::-1]))
    except Contradiction:
        return False


def _doubt(need: Statement) -> str:
    what = plain(need.left)
    if need.relation == "≥":
        return f"{what} may be negative, and then has no real root or logarithm"
    if need.relation == "finite":
        return f"{what} may have no value"
    if need.left.is_Matrix:
        return f"{what} may be singular; state that it is invertible"
    return f"it divides by {what}, which may be 0; state that it is invertible, that is, not 0"


def _can_hold(given: list[Statement], provided: list[Statement], whole: Any) -> bool:
    """False if what must be invertible never is, as XᵀX for a wide X. Then all would be "true"."""
    stated = given + provided if provided else [s for s in given if s.relation == "invertible"]
    attempts = range(LATER_ATTEMPTS.stop)
    if not stated or next(instances(whole, stated, attempts), None) is not None:
        return True
    everything = sp.Tuple(whole, *(statement.left for statement in stated))
    return not provided and next(instances(everything, [], attempts), None) is None


def _leftover(goal: Statement, knowledge: Knowledge) -> str:
    relation, left, right = goal
    if relation not in "=≥":
        return f"it is not evident that {goal}"
    size = next((side.rows for side in (left, right) if side.is_Matrix), None)
    rest = knowledge.algebra.describe(knowledge.algebra.leftover(left, right), size)
    if relation == "=":
        return f"the two sides differ by {rest}, which the checker cannot show to be 0"
    return (
        f"the larger side exceeds the smaller by {rest}, which is not evidently at least 0. "
        "First use equals to write it with squares, squared norms or forms of a PSD matrix"
    )


def _counterexample(
    goal: Statement, given: list[Statement], whole: Any, attempts: range
) -> Verdict | None:
    for values in instances(whole, given, attempts):
        try:
            if truth(goal, values) is False:
                return _refuted(_failure(goal, values, whole), values)
        except Undefined as error:
            return _refuted(str(error), values)
        except Unsupported:
            continue
    return None


def _failure(goal: Statement, values: Values, whole: Any) -> str:
    if goal.relation not in "=≥":
        return f"it is false that {goal}"
    left, right = evaluate(goal.left, values), evaluate(goal.right, values)
    size = max(abs(entry) for entry in differences(left, sp.S.Zero)) or 1
    gap = max(abs(entry) for entry in differences(left, right))
    has_long_decimal = any(number.q > 10**6 for number in whole.atoms(sp.Rational))
    if has_long_decimal and (gap / size).is_comparable and gap / size < 1e-12:
        return (
            "the sides differ only past the twelfth digit, as rounding alone would make them. "
            "Write a number exactly, as in sympy.sqrt(2) or fraction(3, 10)"
        )
    if goal.relation == "≥":
        return f"it would need {_show(left)} ≥ {_show(right)}"
    return f"the left side is {_show(left)} and the right side is {_show(right)}"


def _refuted(why: str, values: Values) -> Verdict:
    place = ", ".join(f"{plain(symbol)} = {_show(value)}" for symbol, value in values.items())
    return Verdict("refuted", f"at {place}, {why}" if place else why, values)


def _show(value: Any) -> str:
    if value.is_Matrix:
        value = tuple(value) if value.cols == 1 < value.rows else value.tolist()
    return plain(str(value), 80)
