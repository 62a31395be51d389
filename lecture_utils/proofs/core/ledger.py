"""What one proof supposes and has shown, and the rules that speak of those."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sympy as sp

from .errors import require
from .forms import Words, minus
from .reading import key_of
from .rules import PROPERTIES, Fact, Rules
from .statements import CALCULUS, Statement, conditions, require_conforming, shape_of, size_symbols


class Result(NamedTuple):
    """A statement that holds under the hypotheses, wherever the conditions `provided` do."""

    statement: Statement
    provided: tuple[Statement, ...]
    rules: frozenset[str]
    sources: frozenset[Statement]


def sides_of(statements: Sequence[Statement]) -> Any:
    return sp.Tuple(*(side for statement in statements for side in statement[1:]))


def symbols_in(*statements: Statement) -> set[Any]:
    return sides_of(statements).free_symbols


class Ledger:
    def __init__(self) -> None:
        self.given: tuple[Statement, ...] = ()
        self.chosen: dict[Any, tuple[Statement, ...]] = {}  # New symbols, and what they satisfy.
        self.results: tuple[Statement, ...] = ()

    def truths(self) -> list[Statement]:
        """To state that 1/a = b is also to state that a is not 0."""
        stated = [*self.given, *(s for own in self.chosen.values() for s in own), *self.results]
        return list(dict.fromkeys(s for one in stated for s in [*one.conditions(), one]))

    def suppose(self, *statements: Statement) -> None:
        require(not symbols_in(*statements) & set(self.chosen), "no hypothesis on a chosen symbol")
        for statement in statements:
            require_conforming(statement)
        # What a hypothesis needs is supposed with it, so it must truly need it.
        whole = sides_of(statements)
        require(not any(map(conditions, whole.atoms(*CALCULUS))), "no divisor within a sum")
        for power in whole.atoms(sp.Pow):
            is_known = power.base.is_nonzero or Statement("invertible", power.base) in self.truths()
            require(
                is_known or power.exp.is_negative is not None, "first that a power's base is not 0"
            )
        self.given += statements

    def _holds(self, *statements: Statement) -> None:
        require(set(statements) <= set(self.truths()), "that to be shown first")

    def link(self, first: Statement, second: Statement) -> Statement:
        """a R b and b S c give a T c."""
        self._holds(first, second)
        relations = {first.relation, second.relation}
        require(first.right == second.left and relations <= set("=≥>"), "a chain")
        whole = Statement(max(relations, key="=≥>".index), first.left, second.right)
        require_conforming(whole)  # A 0 between them has any shape.
        self.results += (whole,)
        return whole

    def turned(self, equation: Statement) -> Statement:
        self._holds(equation)
        require(equation.relation == "=", "an equation")
        self.results += (Statement("=", equation.right, equation.left),)
        return self.results[-1]

    def factor(self, M: Any, name: str) -> Any:
        """A new R with RᵀR = M."""
        self._holds(Statement("psd", M))
        R = sp.MatrixSymbol(sp.Dummy(name), *M.shape)
        self.chosen = self.chosen | {R: (Statement("=", M, sp.MatMul(sp.Transpose(R), R)),)}
        return R

    def eigen(self, M: Any, names: Sequence[str]) -> tuple[Any, Any]:
        """A new orthogonal Q and vector μ, with M = Q diag(μ) Qᵀ."""
        self._holds(Statement("=", sp.Transpose(M), M))
        require(Judge(self).is_real_term(M), "a real matrix")
        Q, mu = (
            sp.MatrixSymbol(sp.Dummy(s), M.rows, k) for s, k in zip(names, [M.rows, 1], strict=True)
        )
        T, unit = sp.Transpose(Q), sp.Identity(M.rows)
        pairs = [
            (M, sp.MatMul(Q, sp.DiagMatrix(mu), T)),
            (sp.MatMul(T, Q), unit),
            (sp.MatMul(Q, T), unit),
        ]
        self.chosen = self.chosen | {Q: tuple(Statement("=", *pair) for pair in pairs), mu: ()}
        return Q, mu

    def owed(self, lemma: "Ledger", swaps: Mapping[Any, Any]) -> list[Statement]:
        """What must be shown here before the lemma is used, with terms for some of its symbols."""
        stated, owed = [*lemma.given, *lemma.results], []
        whole = sides_of(stated)
        sizes = size_symbols(whole)
        require(not (swaps and whole.has(*CALCULUS)), "a lemma with no sum or derivative")
        for old, new in swaps.items():
            kinds = [sp.Symbol(str(old), real=True), sp.Symbol(str(old), positive=True)]
            require(old in symbols_in(*stated) - set(sizes), "a symbol of the lemma's, and no size")
            require(old.is_Matrix or old in kinds, "a symbol that is real or positive")
            require((old.is_Matrix, shape_of(old)) == (new.is_Matrix, shape_of(new)), "one shape")
            owed += conditions(new, real=True) + [Statement(">", new)] * (old == kinds[1])
        owed += [s.swapped(swaps) for stated in lemma.given for s in [*stated.conditions(), stated]]
        # With the new terms in, a result may need what it did not before.
        truths = [
            truth.swapped(swaps)
            for truth in lemma.truths()
            if not symbols_in(truth) & set(lemma.chosen)
        ]
        return owed + [
            need for truth in truths for need in truth.conditions() if need not in truths
        ]

    def use(self, lemma: "Ledger", swaps: Mapping[Any, Any]) -> list[Statement]:
        """Take over its results, but for those on a symbol that it chose."""
        self._holds(*self.owed(lemma, swaps))
        require(all(map(Judge(self).is_real_term, swaps.values())), "real terms")
        kept = [s.swapped(swaps) for s in lemma.results if not symbols_in(s) & set(lemma.chosen)]
        self.results += tuple(kept)
        return kept


class Judge(Rules):
    """The rules, for the truths of a ledger as it now stands and perhaps some more `provided`."""

    def __init__(self, ledger: Ledger, provided: Sequence[Statement] = ()) -> None:
        super().__init__()
        self._ledger, self.provided = ledger, tuple(provided)
        self.truths = (*ledger.truths(), *provided)

    def _gap(self, statement: Statement) -> Words:
        require_conforming(statement)
        require(
            not symbols_in(statement) & {*self.word_of, *self.opaque.values()}, "no inner symbol"
        )
        return minus(self.read(statement.left), self.read(statement.right))

    def known(self, statement: Statement) -> list[Fact]:
        require(statement in self.truths, "a hypothesis or an earlier result")
        if statement.relation == "finite":
            self._established.add(("finite", statement.left))
        relations = PROPERTIES.get(statement.relation, [])
        return [self._made("hypothesis", r, self._gap(statement), statement) for r in relations]

    def is_real_term(self, term: Any) -> bool:
        for statement in self.truths:
            if statement.relation != "=":
                self.known(statement)
        return self.is_real(self.read(term))

    def arbitrary(self, M: Any, x: Any, form: Fact, symmetry: Fact) -> Fact:
        """M is PSD if it is symmetric, and xᵀMx ≥ 0 for an x of which nothing is supposed."""
        ledger, words = self._ledger, self._real(self._gap(Statement("psd", M)))
        tied = [*ledger.given, *self.provided, *(s for own in ledger.chosen.values() for s in own)]
        require(isinstance(x, sp.MatrixSymbol) and x.shape == (M.rows, 1), "a vector")
        require(x not in symbols_in(*tied) | M.free_symbols, "a vector that is free")
        wanted = self.read(sp.Trace(sp.MatMul(sp.Transpose(x), M, x)))
        require(key_of(wanted) == key_of(self._of(form, "psd")), "the form at that vector")
        gap = minus(self.transposed(words), words)
        require(key_of(gap) == key_of(self._of(symmetry, "zero")), "a symmetric matrix")
        return self._made("definition of PSD", "psd", words, form, symmetry)

    def written_out(self, statement: Statement) -> Fact:
        """An equation of fixed sizes, with a symbol in each entry and each sum carried out."""
        whole, gap = sp.Tuple(*statement[1:]), self._gap(statement)
        require(not size_symbols(whole), "fixed sizes")
        real = {
            M: sp.ImmutableMatrix(*M.shape, lambda *_: sp.Dummy(real=True))
            for M in whole.atoms(sp.MatrixSymbol)
        }
        left, right = (side.xreplace(real).doit() for side in whole)
        sides = [[*s.as_explicit()] if s.is_Matrix else [s] for s in (left, right)]
        sides = [side * (max(map(len, sides)) // len(side)) for side in sides]  # 0 has any shape.
        gaps = (sp.simplify(a - b) for a, b in zip(*sides, strict=True))
        require(all(entry == 0 for entry in gaps), "SymPy to confirm each entry")
        return self._made("SymPy", "zero", gap)

    def conclude(self, statement: Statement, needs: Sequence[Statement], *facts: Fact) -> Result:
        """`needs` are what its terms needed as they were written, before SymPy cancelled any."""
        gap, relations = self._gap(statement), PROPERTIES[statement.relation]
        require(all(map(self.meets, needs)), "each part to have a value")
        require(len(facts) == len(relations), "a fact for each part of the claim")
        for fact, relation in zip(facts, relations, strict=False):
            require(key_of(self._of(fact, relation)) == key_of(gap), "a fact about this claim")
        is_real = "psd" not in relations or self.is_real(self.read(statement.right))
        require(is_real, "real sides")
        if not self.provided:
            self._ledger.results += (*needs, statement)
        rules, sources = (
            frozenset[Any]().union(*(getattr(f, n) for f in facts)) for n in Result._fields[2:]
        )
        return Result(statement, self.provided, rules, sources)
