"""Labelled tree alignment (Marsi and Krahmer 2010). See docs/method.md."""

from .aligner import Link, align, similarity
from .phrase_pairs import RELATIONS
from .relations import relation

__all__ = ["RELATIONS", "Link", "align", "relation", "similarity"]
