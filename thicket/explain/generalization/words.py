"""Generalization of two words."""

from typing import NamedTuple

from ...graph import Thicket
from ...meaning import wordnet
from ..pieces import lexical_relation
from .scopes import check_index
from .subgraph import subgraph_within

_RELATED = 0.4  # Ours, for words that only WordNet relates.
_TAG_ONLY = 0.2  # The paper's weight for two words that share only a tag.


class CommonWord(NamedTuple):
    """`relation` says what the first word is of the second.

    It is same, synonym, similar, antonym, hyponym, hypernym, related, sibling or tag. `text` is the shared
    lemma, else the nearest concept above both, else both lemmas, else the tag with a wildcard: "NOUN-*".
    """

    text: str
    relation: str
    similarity: float


def generalize_words(first: Thicket, word: int, second: Thicket, other: int) -> CommonWord | None:
    """What two words share, by stem, then meaning, then tag. None if they share nothing."""
    check_index(word, len(first), "word")
    check_index(other, len(second), "word")
    lemma, other_lemma, tag = first.parse.lemmas[word], second.parse.lemmas[other], first.parse.upos[word]
    similarity = sum(alike for _, _, alike in subgraph_within(first, [word], second, [other]).words)
    if first.keys[word] == second.keys[other]:
        return CommonWord(lemma, "same", similarity or 1.0)
    if relation := lexical_relation(first, word, second, other):
        names = {"hyponym": other_lemma, "hypernym": lemma}
        concept = None if relation == "antonym" else wordnet.common_hypernym(lemma, other_lemma, tag)
        text = names.get(relation) or concept or f"{lemma}/{other_lemma}"
        return CommonWord(text, relation, max(similarity, _RELATED))
    if similarity:
        return CommonWord(f"{lemma}/{other_lemma}", "similar", similarity)
    return CommonWord(f"{tag}-*", "tag", _TAG_ONLY) if tag == second.parse.upos[other] else None
