"""Exact solving: who wins a position with perfect play, and by which moves."""

from nogo.solver._checker import CheckedProof, check_proof
from nogo.solver._solve import Solution, solve

__all__ = ["CheckedProof", "Solution", "check_proof", "solve"]
