"""Check an answer, and the kinds of exercise. The shipped ones are in `answers/`, by notebook."""

from .checking import check, require_answer
from .kinds import Choice, Example, Formula, Function, ProveOrRefute, Theorem, ValidOrNot, Value

__all__ = [
    "Choice",
    "Example",
    "Formula",
    "Function",
    "ProveOrRefute",
    "Theorem",
    "ValidOrNot",
    "Value",
    "check",
    "require_answer",
]
