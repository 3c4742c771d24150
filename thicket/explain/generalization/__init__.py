"""What two texts have in common, level by level (Galitsky 2017). See docs/method.md."""

from .common import CommonPhrase, common_phrases
from .discourse import CommonAction, CommonRelation, generalize_actions, generalize_relations
from .levels import generalize, generalize_phrases, generalize_sentences, generalize_thicket_phrases
from .subgraph import CommonSubgraph, Conflict, common_subgraph
from .words import CommonWord, generalize_words

__all__ = [
    "CommonAction",
    "CommonPhrase",
    "CommonRelation",
    "CommonSubgraph",
    "CommonWord",
    "Conflict",
    "common_phrases",
    "common_subgraph",
    "generalize",
    "generalize_actions",
    "generalize_phrases",
    "generalize_relations",
    "generalize_sentences",
    "generalize_thicket_phrases",
    "generalize_words",
]
