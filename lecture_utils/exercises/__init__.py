"""Check an answer. The answers and known mistakes are in `answers/`, by notebook."""

from .checking import check

__all__ = ["check"]
