"""Put exact numbers into a symbolic expression, without letting SymPy simplify it first."""

import operator
import random
from collections.abc import Iterator
from functools import reduce
from typing import Any

import sympy as sp

NUMBERS = sp.sympify("[-2, 3, 2, 5, -1, 1, 4, -3, 7, 1/2, -3/2, 5/3, -2/7, sqrt(2), I, 0]")
# Unequal sizes come first, since a square example hides a wrong transpose.
SIZES = [(2, 3, 4, 5), (3, 2, 5, 4), (4, 3, 2, 5), (3, 3, 3, 3), (1, 2, 3, 4), (2, 4, 1, 3)]
MOST_ENTRIES = 150


class Undefined(Exception):
    """The expression has no value here."""


class Unsupported(Exception):
    """The expression is beyond this checker."""


def instances(expression: Any) -> Iterator[dict[Any, Any]]:
    """Values for every size, scalar and matrix, each within its symbol's assumptions."""
    rng = random.Random(0)
    shapes = sp.Tuple(*(sp.Tuple(*M.shape) for M in expression.atoms(sp.MatrixExpr)))
    sizes = sorted(shapes.free_symbols, key=str)
    symbols = sorted(expression.free_symbols - set(sizes), key=str)
    for attempt, choice in enumerate(SIZES * (1 if sizes else 3)):
        values = {size: sp.Integer(choice[i % 4] + i // 4) for i, size in enumerate(sizes)}
        if not all(_allowed(size, value) for size, value in values.items()):
            continue
        for position, symbol in enumerate(symbols):
            if symbol.is_Matrix:
                rows, columns = sp.Tuple(*symbol.shape).subs(values)
                if rows * columns > MOST_ENTRIES or min(rows, columns) < 1:
                    break
                entries = [rng.choice([-1, 1]) * rng.randint(1, 9) for _ in range(rows * columns)]
                values[symbol] = sp.ImmutableMatrix(rows, columns, entries)
            else:
                pool = [number for number in NUMBERS if _allowed(symbol, number)]
                if not pool:
                    break
                pool = pool[:-1] or pool  # The last is 0 where allowed, and divides badly.
                values[symbol] = rng.choice(pool) if attempt else pool[position % len(pool)]
        else:
            yield values


def entries_as_symbols(expression: Any) -> dict[Any, Any]:
    """For each matrix of fixed size, the same matrix with a real symbol in every place."""
    matrices = expression.atoms(sp.MatrixSymbol)
    if any(M.rows * M.cols > 16 for M in matrices):
        raise Unsupported
    return {M: sp.ImmutableMatrix(*M.shape, lambda i, j: sp.Dummy(real=True)) for M in matrices}


def inverted(expression: Any) -> set[Any]:
    """The matrices that an expression may need to invert."""
    powers = expression.atoms(sp.MatPow)  # An Inverse is a MatPow too.
    return {power.base for power in powers if not power.exp.is_nonnegative}


def evaluate(expression: Any, values: dict[Any, Any]) -> Any:
    """The explicit matrix or scalar that an expression is at these values."""
    if expression in values:
        return values[expression]
    if isinstance(expression, sp.MatrixBase):
        return expression.applyfunc(lambda entry: evaluate(entry, values))
    if isinstance(expression, sp.Identity | sp.ZeroMatrix | sp.OneMatrix):
        return expression.func(*(size.subs(values) for size in expression.args)).as_explicit()
    if not expression.is_Matrix:
        return _evaluate_scalar(expression, values)
    parts = [evaluate(argument, values) for argument in expression.args]
    if isinstance(expression, sp.MatMul | sp.MatAdd):
        return reduce(operator.mul if expression.is_MatMul else operator.add, parts)
    if isinstance(expression, sp.Transpose):
        return parts[0].T
    if isinstance(expression, sp.MatPow) and parts[1].is_Integer:
        if parts[1] < 0 and sp.expand(parts[0].det()) == 0:
            raise Undefined(f"{expression.base} has no inverse")
        return parts[0] ** parts[1]
    raise Unsupported


def _evaluate_scalar(expression: Any, values: dict[Any, Any]) -> Any:
    known = {M: evaluate(M.arg, values).trace() for M in expression.atoms(sp.Trace)}
    known |= {M: evaluate(M.arg, values).det() for M in expression.atoms(sp.Determinant)}
    value = expression.xreplace(known)
    if inverted(value):
        raise Unsupported
    # Derivatives are taken before the numbers go in, and sums after.
    value = value.replace(lambda part: part.is_Derivative, lambda part: part.doit())
    value = value.subs(values).doit()
    if value.has(sp.nan, sp.zoo):
        raise Unsupported
    return value


def _allowed(symbol: Any, number: Any) -> bool:
    facts = symbol.assumptions0.items()
    return all(getattr(number, f"is_{fact}") == holds for fact, holds in facts)
