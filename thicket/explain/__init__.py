"""Why a passage got its score: views of its `Match`, which match and judge nothing again."""

from .explanation import Explanation, explain
from .records import Bridge, Constraint, Link, Pair, Phrase, Sentence, Trace
from .sentences import best_span
from .spans import Span

__all__ = [
    "Bridge",
    "Constraint",
    "Explanation",
    "Link",
    "Pair",
    "Phrase",
    "Sentence",
    "Span",
    "Trace",
    "best_span",
    "explain",
]
