"""`check_identity`: look for a counterexample first, and only then for a proof."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import sympy as sp

from .instances import Undefined, Unsupported, entries_as_symbols, evaluate, instances, inverted
from .words import Algebra


@dataclass(frozen=True)
class Verdict:
    """`witness` maps each symbol to a value at which a refuted identity fails."""

    verdict: Literal["proved", "refuted", "undecided"]
    reason: str
    witness: dict[Any, Any] | None = None
    any_size: bool = False

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return f"{self.verdict}: {self.reason}"


def check_identity(lhs: Any, rhs: Any, given: Iterable[Any] = ()) -> Verdict:
    """Whether two SymPy scalars or real matrices are equal for all values and all sizes.

    `given` lists hypotheses: pairs (left, right), used to rewrite left as right, and
    `sympy.Q.invertible(A)`. No inverse is taken to exist unless it is listed. SymPy simplifies
    as it builds, so write `MatMul(Inverse(A), A)` to have the product itself checked.

    >>> x = sp.Symbol("x", real=True)
    >>> check_identity((x + 1) ** 2, x**2 + 2 * x + 1).verdict
    'proved'
    >>> check_identity(sp.sqrt(x**2), x)
    refuted: at x = -2, the left side is 2 and the right side is -2
    """
    lhs, rhs = _exact(lhs, "lhs"), _exact(rhs, "rhs")
    equations, invertible = _sort_hypotheses(given)
    everything = sp.Tuple(lhs, rhs, *invertible, *(side for pair in equations for side in pair))

    hypotheses_can_hold = not invertible
    for values in instances(everything):
        try:
            if any(evaluate(A, values).det() == 0 for A in invertible):
                continue
            hypotheses_can_hold = True
            applies = all(_agree(evaluate(a, values), evaluate(b, values)) for a, b in equations)
            left, right = evaluate(lhs, values), evaluate(rhs, values)
            if applies and _differ(left, right):
                sides = f"the left side is {_show(left)} and the right side is {_show(right)}"
                return _refuted(sides, values)
        except sp.ShapeError:
            return _refuted("the shapes do not conform", values)
        except Undefined as error:
            if not equations:
                return _refuted(str(error), values)
        except Unsupported:
            continue
    if not hypotheses_can_hold:
        return Verdict("undecided", "no example was found in which the hypotheses hold")
    return _prove(lhs, rhs, equations, invertible, everything)


def _prove(lhs: Any, rhs: Any, equations: list[Any], invertible: list[Any], whole: Any) -> Verdict:
    any_size = any(sp.Tuple(*M.shape).free_symbols for M in whole.atoms(sp.MatrixExpr))
    if _poles(lhs) != _poles(rhs):
        return Verdict(
            "undecided", "one side divides by something that may be 0; the other does not"
        )
    try:
        algebra = Algebra(equations, invertible)
        for A in inverted(whole):
            if not algebra.is_invertible(A):
                return Verdict("undecided", f"{A} may be singular; state that it is invertible")
        if algebra.equal(lhs, rhs):
            return Verdict("proved", f"for {'any' if any_size else 'this'} size", any_size=any_size)
    except Unsupported:
        pass
    if not any_size and len(inverted(whole)) <= len(invertible):
        try:
            values = entries_as_symbols(whole)
            if _agree(evaluate(lhs, values), evaluate(rhs, values)):
                return Verdict("proved", "for this size")
        except (Unsupported, Undefined):
            pass
    return Verdict("undecided", "neither a proof nor a counterexample was found")


def _exact(value: Any, name: str) -> Any:
    """A SymPy object in which each float is the decimal that it prints as."""
    try:
        expression = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr) or expression.has(sp.nan, sp.zoo):
        raise TypeError(f"{name} is {value!r:.60}; give a SymPy expression, matrix or number.")
    return expression.xreplace({x: sp.Rational(str(x)) for x in expression.atoms(sp.Float)})


def _sort_hypotheses(given: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    equations, invertible = [], []
    for hypothesis in given:
        if getattr(hypothesis, "function", None) == sp.Q.invertible:
            invertible.append(hypothesis.arguments[0])
        elif isinstance(hypothesis, sp.Eq | tuple):
            left, right = hypothesis if isinstance(hypothesis, tuple) else hypothesis.args
            equations.append((_exact(left, "given"), _exact(right, "given")))
        else:
            raise TypeError(f"given has {hypothesis!r}; give (left, right) or Q.invertible(A).")
    return equations, invertible


def _poles(expression: Any) -> set[Any]:
    """The factors that an expression divides by, unless they are known not to be 0."""
    bases = [power.base for power in expression.atoms(sp.Pow) if power.exp.is_negative]
    factors = [f.as_base_exp()[0] for base in bases for f in sp.Mul.make_args(sp.factor(base))]
    return {factor for factor in factors if factor.is_zero is not False}


def _differences(left: Any, right: Any) -> list[Any]:
    left, right = (side if side.is_Matrix else sp.Matrix([side]) for side in (left, right))
    # A plain 0 stands for the zero matrix of any shape.
    if sp.Matrix([0]) in (left, right) and left.shape != right.shape:
        return [*left, *right]
    return list(left - right)


def _agree(left: Any, right: Any) -> bool:
    return all(sp.expand(d) == 0 or sp.simplify(d) == 0 for d in _differences(left, right))


def _differ(left: Any, right: Any) -> bool:
    """Whether two concrete values differ for certain, and not by a rounding."""
    for difference in _differences(left, right):
        try:
            number = difference.evalf(15, strict=True)
        except sp.PrecisionExhausted:
            continue
        if all(part.is_Number for part in number.as_real_imag()) and number.is_zero is False:
            return True
    return False


def _refuted(why: str, values: dict[Any, Any]) -> Verdict:
    place = ", ".join(f"{symbol} = {_show(value)}" for symbol, value in values.items())
    return Verdict("refuted", f"at {place}, {why}" if place else why, values)


def _show(value: Any) -> str:
    return str(value.tolist() if value.is_Matrix else value)
