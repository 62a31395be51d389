"""Check the steps of a proof with SymPy, and show each with its evidence."""

from .errors import ProofError
from .proof import Proof
from .terms import (
    diag,
    fraction,
    hadamard,
    identity,
    matrix,
    scalar,
    squared_norm,
    trace,
    vector,
    zeros,
)

__all__ = [
    "Proof",
    "ProofError",
    "diag",
    "fraction",
    "hadamard",
    "identity",
    "matrix",
    "scalar",
    "squared_norm",
    "trace",
    "vector",
    "zeros",
]
