"""Check the steps of a proof with SymPy, and show each with its evidence."""

from . import slips, tidying  # noqa: F401  They complete the core's Term.
from .core.terms import diag, hadamard, squared_norm, trace
from .errors import ProofError
from .proof import Proof
from .symbols import fraction, identity, matrix, ones, scalar, vector, zeros

__all__ = [
    "Proof",
    "ProofError",
    "diag",
    "fraction",
    "hadamard",
    "identity",
    "matrix",
    "ones",
    "scalar",
    "squared_norm",
    "trace",
    "vector",
    "zeros",
]
