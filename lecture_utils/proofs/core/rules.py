"""The rules. Each takes facts and a certificate, and makes a fact or raises `Unsupported`.

A fact says of a sum of words that it is "zero", "psd" or "invertible". Of a scalar, the last two
mean at least 0, and not 0. So positive is both of them, and so is definite.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

import sympy as sp

from .errors import require
from .forms import ONE, Word, Words, minus, total
from .reading import Reader, key_of, numerator
from .statements import Statement, conditions

PROPERTIES = {"=": ["zero"], "≥": ["psd"], ">": ["psd", "invertible"]}
PROPERTIES |= {"psd": ["psd"], "invertible": ["invertible"], "definite": ["psd", "invertible"]}


@dataclass(frozen=True, eq=False)
class Fact:
    """It rests on these `rules`, and on the equations and cancelled inverses in `sources`."""

    relation: str
    words: Words
    rules: frozenset[str]
    sources: frozenset[Statement]

    @property
    def value(self) -> Any:
        require(set(self.words) <= {()}, "a scalar")
        return self.words.get((), sp.S.Zero)


def replaced(value: Any, old: Any, new: Any) -> Any:
    """With the arguments of functions and roots multiplied out, so that equal ones look alike."""
    return value.xreplace({old: new}).replace(
        lambda part: part.is_Function or (part.is_Pow and not part.exp.is_Integer),
        lambda part: part.func(*map(sp.expand, part.args)),
    )


class Rules(Reader):
    def __init__(self) -> None:
        super().__init__()
        self._facts: set[Fact] = set()

    def _made(self, rule: str, relation: str, words: Words, *premises: Any) -> Fact:
        facts = [premise for premise in premises if isinstance(premise, Fact)]
        rules = frozenset([rule]).union(*(fact.rules for fact in facts))
        sources = frozenset(premises).difference(facts).union(*(fact.sources for fact in facts))
        self._facts.add(fact := Fact(relation, MappingProxyType(total(words)), rules, sources))
        if relation != "zero":
            self._establish(relation, fact.words)
        return fact

    def _of(self, fact: Fact, *relations: str) -> Words:
        require(fact in self._facts and fact.relation in relations, f"a fact of {relations}")
        return fact.words

    def _term(self, words: Words) -> Words:
        """Words from outside the core must have a shape, and coefficients that have a value."""
        self.shape(words)
        return total({word: self.read(c).get((), 0) for word, c in words.items()})

    # Equations.

    def combination(
        self, words: Words, uses: Sequence[tuple[Any, Word, Fact, Word]], base: Fact | None = None
    ) -> Fact:
        """words = base + Σ c·L·Z·R, with each Z zero. So they are whatever the base is, or zero."""
        words, masks = self._term(words), dict[Any, Any]()
        start = self._of(base, "zero", "psd", "invertible") if base else {}

        def spelled(summand: Words) -> Any:
            letters = {i: sp.Symbol(f"x{i}", commutative=False) for w in summand for i in w}
            terms = [(masks.setdefault(c, sp.Dummy()), w) for w, c in summand.items()]
            return sp.Add(*(sp.Mul(mask, *(letters[i] for i in w)) for mask, w in terms))

        identity, products = spelled(start) - spelled(words), []
        for c, left, zero, right in uses:
            factors = [self._term({left: c}), self._of(zero, "zero"), self._term({right: ONE})]
            products.append(self.times(*factors))
            identity += sp.Mul(*map(spelled, factors))
        self.shape(words, start, *products)
        gathered, unmask = dict[Any, Any](), {mask: c for c, mask in masks.items()}
        for term in sp.Add.make_args(sp.expand(identity)):
            scalars, letters = term.args_cnc()
            gathered[(*letters,)] = gathered.get((*letters,), 0) + sp.Mul(*scalars).xreplace(unmask)
        require(all(numerator(c) == 0 for c in gathered.values()), "a certificate that adds up")
        premises = [use[2] for use in uses] + [base] * bool(base)
        return self._made("combination", base.relation if base else "zero", words, *premises)

    def transpose(self, fact: Fact) -> Fact:
        words = self.transposed(self._of(fact, "zero", "psd", "invertible"))
        return self._made("transpose", fact.relation, words, fact)

    def trace(self, fact: Fact) -> Fact:
        value = self.trace_of(self._of(fact, "zero", "psd"))
        return self._made("trace", fact.relation, {(): value}, fact)

    def number(self, word: Word) -> Fact:
        """A 1×1 matrix is its trace."""
        require(self.shape({word: ONE}) == (1, 1), "a 1×1 matrix")
        return self._made("number", "zero", {word: ONE, (): -self.trace_of({word: ONE})})

    def swap(self, u: Word, v: Word, as_column: bool) -> Fact:
        """diag(u) v = diag(v) u, and diag(u) diag(v) = diag(v) diag(u)."""
        shape = self.shape({u: ONE, v: ONE})
        require(shape and shape[1] == 1, "two columns")
        U, V = self.diagonal(u), self.diagonal(v)
        sides = (U + v, V + u) if as_column else (U + V, V + U)
        return self._made("diagonals", "zero", minus({sides[0]: ONE}, {sides[1]: ONE}))

    def entrywise_form(self, p: Word, A: Word, B: Words, q: Word) -> Fact:
        """pᵀ(A ∘ B)q = tr(diag(p) A diag(q) Bᵀ)."""
        B, (P, Q) = self._term(B), (self.meaning(word, 1) for word in (p, q))
        middle = self.multilinear([{A: ONE}, B], P.rows)
        left = self.trace_of(self.times({self.mirror(p): ONE}, middle, {q: ONE}))
        p_, q_ = (self.multilinear([{w: ONE}], M.rows) for w, M in [(p, P), (q, Q)])
        right = self.trace_of(self.times(p_, {A: ONE}, q_, self.transposed(B)), P.rows)
        return self._made("entrywise form", "zero", {(): left - right})

    def inside(self, zero: Fact, others: Sequence[Word], rows: Any) -> Fact:
        """diag(0) = 0, and 0 ∘ B = 0."""
        sums = [self._of(zero, "zero"), *({word: ONE} for word in others)]
        return self._made("substitution", "zero", self.multilinear(sums, rows), zero)

    def same_inverse(self, first: Word, second: Word, zero: Fact) -> Fact:
        gap = minus(self.inverses[first], self.inverses[second])
        require(key_of(gap) == key_of(self._of(zero, "zero")), "equal matrices")
        return self._made("substitution", "zero", minus({first: ONE}, {second: ONE}), zero)

    def substitution(self, value: Any, old: Any, zero: Fact) -> Fact:
        """`zero` is old − new. A scalar is unchanged if new takes the place of old."""
        value = self._term({(): value}).get((), sp.S.Zero)
        self._of(zero, "zero")
        result = replaced(value, old, new := sp.expand(old - zero.value))
        require(not result.has(sp.nan, sp.zoo), "hypotheses that can hold")
        for need in (need for need in conditions(value) if need.relation == "invertible"):
            self._establish("invertible", {(): replaced(need.left, old, new)})
        return self._made("substitution", "zero", {(): value - result}, zero)

    def cancelling(self, letter: Word, on_left: bool) -> Fact:
        pair = [{letter: ONE}, self.inverses[letter]][:: 1 if on_left else -1]
        source = Statement("invertible", self.meaning(letter, 1).base)
        return self._made("cancelling", "zero", minus(self.times(*pair), {(): ONE}), source)

    def symmetry(self, psd: Fact) -> Fact:
        words = self._of(psd, "psd")
        return self._made("symmetry", "zero", minus(self.transposed(words), words), psd)

    def vanishing(self, B: Words, zero: Fact) -> Fact:
        """A real B with tr(BᵀB) = 0 is 0."""
        length: Words = {(): self.trace_of(self.times(self.transposed(B := self._real(B)), B))}
        require(key_of(length) == key_of(self._of(zero, "zero")), "the squared length")
        return self._made("no length", "zero", B, zero)

    def squeeze(self, psd: Fact, opposite: Fact) -> Fact:
        both = total(self._of(psd, "psd"), self._of(opposite, "psd"))
        require(not key_of(both), "a term and its negative")
        return self._made("squeeze", "zero", psd.words, psd, opposite)

    def magnitude(self, psd: Fact) -> Fact:
        self._of(psd, "psd")
        return self._made("magnitude", "zero", {(): sp.Abs(psd.value) - psd.value}, psd)

    # Signs.

    def _real(self, words: Words) -> Words:
        require(self.is_real(words := self._term(words)), "real terms")
        return words

    def by_sympy(self, relation: str, term: Any) -> Fact:
        """A scalar that SymPy simplifies to 0 or knows the sign of, or a matrix written out."""
        words = self.read(term)
        value = term if isinstance(term, sp.MatrixBase) else self._term(words).get((), sp.S.Zero)
        if value.is_Matrix:
            is_psd = self.is_real(words) and value == value.T and value.is_positive_semidefinite
            holds = {"psd": is_psd, "invertible": value.is_square and value.det().is_zero is False}
        elif term.is_Matrix:
            holds = {}
        elif relation == "zero":
            holds = {"zero": sp.simplify(value) == 0}
        else:
            is_psd = value.is_nonnegative and self.is_real(words)
            holds = {"psd": is_psd, "invertible": relation != "psd" and self.is_nonzero(value)}
        require(holds.get(relation), "SymPy to confirm it")
        return self._made("SymPy", relation, words)

    def sum(self, first: Fact, second: Fact) -> Fact:
        parts = self._of(first, "psd"), self._of(second, "psd")
        rule = "sum of PSD matrices" if self.shape(*parts) else "sum"
        return self._made(rule, "psd", total(*parts), first, second)

    def product(self, first: Fact, second: Fact) -> Fact:
        """Of invertibles; or of PSD factors that commute, as a scalar or two diagonals do."""
        parts = self._of(first, "psd", "invertible"), self._of(second, first.relation)
        is_diagonal = all(len(self.letters[i].parts) == 1 for p in parts for w in p for i in w)
        commute = is_diagonal or not all(map(self.shape, parts))
        require(commute or first.relation == "invertible", "factors that commute")
        rule = "multiple of a PSD matrix" if first.relation == "psd" and self.shape(*parts) else ""
        return self._made(rule or "product", first.relation, self.times(*parts), first, second)

    def congruence(self, B: Words, psd: Fact) -> Fact:
        """BᵀMB. With a column for B, that is the definition of PSD."""
        B = self._real(B)
        words = self.times(self.transposed(B), self._of(psd, "psd"), B)
        rule = "BᵀMB is PSD" if self.shape(words) not in (None, (1, 1)) else "form"
        return self._made(rule, "psd", words, psd)

    def power(self, psd: Fact, exponent: Any) -> Fact:
        self._of(psd, "psd")
        return self._made("power", "psd", self._real({(): psd.value**exponent}), psd)

    def roots(self, smaller: Fact, gap: Fact) -> Fact:
        """√(a + d) − √a, for a and d at least 0."""
        self._of(smaller, "psd")
        self._of(gap, "psd")
        larger, least = sp.expand(smaller.value + gap.value), sp.expand(smaller.value)
        return self._made("roots", "psd", {(): sp.sqrt(larger) - sp.sqrt(least)}, smaller, gap)

    def triangle(self, u: Words, v: Words) -> Fact:
        """‖u‖ + ‖v‖ − ‖u + v‖, where a scalar's norm is its absolute value."""
        u, v = self._real(u), self._real(v)
        size = (self.shape(u, v) or (ONE, ONE))[1]
        squares = [
            self.trace_of(self.times(self.transposed(w), w), size) for w in (u, v, total(u, v))
        ]
        a, b, c = (sp.sqrt(sp.expand(s) if self.shape(u, v) else s) for s in squares)
        return self._made("the triangle inequality", "psd", {(): a + b - c})

    def corner(self, term: Any, branch: Any) -> Fact:
        """|t| is at least t, −t and 0, and a maximum is at least each argument."""
        self._real({(): term})
        signs = [term.args[0], -term.args[0], 0] if isinstance(term, sp.Abs) else []
        require(branch in (term.args if isinstance(term, sp.Max) else signs), "one of its branches")
        return self._made("corner", "psd", self._term({(): term - branch}))

    def dominance(self, psd: Fact, invertible: Fact, more: Fact) -> Fact:
        """Definite plus PSD is invertible."""
        words = self._of(psd, "psd")
        require(key_of(words) == key_of(self._of(invertible, "invertible")), "a definite term")
        self.shape(words, self._of(more, "psd"))
        return self._made(
            "dominance", "invertible", total(words, more.words), psd, invertible, more
        )

    def definite_form(self, B: Words, psd: Fact, invertible: Fact, square: Fact) -> Fact:
        """BᵀMB is invertible, if M is definite and BᵀB is invertible."""
        B, M = self._real(B), self._of(psd, "psd")
        require(key_of(M) == key_of(self._of(invertible, "invertible")), "a definite matrix")
        plain, form = (self.times(self.transposed(B), middle, B) for middle in (self.read(ONE), M))
        if self.shape(plain) == (1, 1):
            plain, form = {(): self.trace_of(plain)}, {(): self.trace_of(form)}
        require(key_of(plain) == key_of(self._of(square, "invertible")), "BᵀB to be invertible")
        return self._made("definite form", "invertible", form, psd, invertible, square)

    def factor_of(self, invertible: Fact, A: Words, B: Words, first: bool) -> Fact:
        """Each square factor of an invertible product is invertible."""
        A, B = self._term(A), self._term(B)
        require(all(m == n for m, n in filter(None, map(self.shape, (A, B)))), "square factors")
        require(key_of(self.times(A, B)) == key_of(self._of(invertible, "invertible")), "a product")
        return self._made("factor", "invertible", A if first else B, invertible)
