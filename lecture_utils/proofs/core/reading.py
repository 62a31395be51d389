"""Bring an expression into normal form, once each of its parts is known to have a value."""

from typing import Any

import sympy as sp
from sympy.core.function import Application
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import require
from .forms import ONE, Forms, Word, Words, total
from .statements import CALCULUS, SMOOTH, WITH_CORNERS, Statement, conditions, require_understood

OPAQUE = (*CALCULUS, sp.Determinant, MatrixElement, sp.Indexed)
REAL_FUNCTIONS = (*SMOOTH, *WITH_CORNERS, sp.tanh, sp.log)


def numerator(value: Any) -> Any:
    return sp.expand(sp.together(value).as_numer_denom()[0])


@sp.cacheit
def factors(value: Any) -> set[Any]:
    """Factors, of which one is 0 exactly when the value is."""
    top = sp.together(value).as_numer_denom()[0]
    top = sp.factor(top) if sp.count_ops(top) < 200 else top  # SymPy can take hours on more.
    return {f.base if f.is_Pow and f.exp.is_positive else f for f in sp.Mul.make_args(top)}


def key_of(words: Words) -> frozenset[Any]:
    return frozenset(total({word: sp.expand(c) for word, c in words.items()}).items())


class Reader(Forms):
    def __init__(self) -> None:
        super().__init__()
        self.inverses: dict[Word, Words] = {}  # What each letter that is an inverse inverts.
        self.opaque: dict[Any, Any] = {}  # Scalars that no equation may reach into.
        self._nonzero: set[Any] = set()
        self._established: set[tuple[str, Any]] = set()
        self._read: dict[Any, Words] = {}

    def _establish(self, relation: str, words: Words) -> None:
        self._established.add((relation, key_of(words)))
        if relation == "invertible" and set(words) == {()}:
            self._nonzero |= {sign * f for f in factors(words[()]) for sign in (1, -1)}

    def is_nonzero(self, value: Any) -> bool:
        parts = factors(value) if value.is_zero is None else {value}
        return all(f.is_zero is False or (f.is_zero is None and f in self._nonzero) for f in parts)

    def meets(self, need: Statement) -> bool:
        """Whether a condition for having a value is among the facts that have been made."""
        require(need.right == 0 and need.relation in ("finite", "invertible", "≥"), "a condition")
        if need.relation == "finite":
            return ("finite", need.left) in self._established
        words = self.read(need.left)
        value = words.get((), sp.S.Zero) if set(words) <= {()} else None
        if need.relation == "invertible" and value is not None:
            return self.is_nonzero(value)
        is_plain = value is not None and value.is_nonnegative and self.is_real(words)
        return is_plain or (need.relation.replace("≥", "psd"), key_of(words)) in self._established

    def is_real(self, words: Words) -> bool:
        value = sp.Tuple(*words.values())
        radicands = [f.args[0] for f in value.atoms(sp.log)]
        radicands += [power.base for power in value.atoms(sp.Pow) if not power.exp.is_integer]
        return (
            all(symbol.is_real for symbol in value.atoms(sp.Symbol))
            and not value.has(sp.I)
            and all(isinstance(f, REAL_FUNCTIONS) for f in value.atoms(Application))
            and all(self.meets(Statement("≥", radicand)) for radicand in radicands)
            and not any(M.has(*self._complex) for word in words for M in self.factors_of(word))
        )

    def read(self, term: Any) -> Words:
        if term not in self._read:
            require_understood(term)
            require(all(map(self.meets, conditions(term))), "each inverse and divisor to exist")
            self._read[term] = self._expand(term)
        return dict(self._read[term])

    def _expand(self, term: Any) -> Words:
        if not term.is_Matrix:
            return total({(): self._scalar(term)})
        if isinstance(term, sp.Identity | sp.ZeroMatrix):
            return {(): ONE} if isinstance(term, sp.Identity) else {}
        if isinstance(term, sp.MatrixBase):
            if term.is_square and term[0, 0] * sp.eye(term.rows) == term or not any(term):
                return self._expand(term[0, 0])
            if not all(self.is_real(self._expand(entry)) for entry in term):
                self._complex.add(term)
        if isinstance(term, sp.MatrixSymbol | sp.OneMatrix | sp.MatrixBase):
            return {self._letter(term): ONE}
        if isinstance(term, sp.Transpose):
            return self.transposed(self._expand(term.arg))
        if isinstance(term, sp.MatPow):
            base = self._expand(term.base)
            return self.times(
                *[base if term.exp >= 0 else self._inverse(term, base)] * abs(term.exp)
            )
        parts = [self._expand(part) for part in term.args]
        if isinstance(term, sp.MatAdd | sp.MatMul):
            return total(*parts) if isinstance(term, sp.MatAdd) else self.times(*parts)
        is_whole = len(parts) == 1 and isinstance(term, sp.HadamardProduct)
        return parts[0] if is_whole else self.multilinear(parts, term.rows)

    def _inverse(self, term: Any, base: Words) -> Words:
        if set(base) == {()}:
            return {(): 1 / base[()]}
        for letter, inverted in self.inverses.items():
            if key_of(inverted) == key_of(base):
                return {letter: ONE}
        meaning = sp.MatPow(term.base, -1)
        self._complex |= set() if self.is_real(base) else {meaning}
        self.inverses[letter := self._letter(meaning)] = base
        return {letter: ONE}

    def _scalar(self, term: Any) -> Any:
        if isinstance(term, sp.Trace):
            return self.trace_of(self._expand(term.arg), term.arg.rows)
        if isinstance(term, OPAQUE):
            return self.opaque.setdefault(term, sp.Dummy())
        if not term.has(sp.MatrixExpr, *OPAQUE):
            return term
        parts = map(self._scalar, term.args)
        return term.func(*(parts if term.is_Add or term.is_Mul else map(sp.expand, parts)))
