"""Check an identity with SymPy, and show a proof with the evidence for each step."""

from .proof import Proof
from .terms import fraction, identity, matrix, scalar, squared_norm, vector, zeros

__all__ = ["Proof", "fraction", "identity", "matrix", "scalar", "squared_norm", "vector", "zeros"]
