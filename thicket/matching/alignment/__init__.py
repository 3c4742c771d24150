"""Labelled tree alignment (Marsi and Krahmer 2010). See docs/generalization.md."""

from .aligner import Link, align, relation, similarity
from .phrase_pairs import RELATIONS

__all__ = ["RELATIONS", "Link", "align", "relation", "similarity"]
