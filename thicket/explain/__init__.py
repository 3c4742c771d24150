"""Why a passage got its score."""

from .building import explain
from .records import Bridge, Constraint, Explanation, Link, Pair, Phrase, Span, Trace

__all__ = ["Bridge", "Constraint", "Explanation", "Link", "Pair", "Phrase", "Span", "Trace", "explain"]
