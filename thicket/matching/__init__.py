"""The one matcher: from a question and a passage to word pairs, edge pairs and conflicts."""

from .batches import measure
from .match import Conflict, EdgePair, Match, WordPair, match_parts
from .query import make_query
from .records import Compatibility, Kinship, Measure, Query

__all__ = [
    "Compatibility",
    "Conflict",
    "EdgePair",
    "Kinship",
    "Match",
    "Measure",
    "Query",
    "WordPair",
    "make_query",
    "match_parts",
    "measure",
]
