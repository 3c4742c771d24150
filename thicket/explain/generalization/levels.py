"""Generalization of phrases, sentences, thicket phrases and paragraphs."""

from collections.abc import Container

from ...graph import Thicket
from .common import CommonPhrase, put_into_words
from .content import content
from .pieces import Match
from .words import check_index, word_pairs


def whole_match(first: Thicket, second: Thicket, *, across_arcs: bool = True) -> Match:
    a, b = content(first, across_arcs), content(second, across_arcs)
    return Match(a, b, word_pairs(a, b, a.words, b.words))


def _match_within(first: Thicket, words: Container[int], second: Thicket, others: Container[int]) -> Match:
    a, b = content(first, False), content(second, False)
    pairs = word_pairs(a, b, filter(words.__contains__, a.words), filter(others.__contains__, b.words))
    return Match(a, b, pairs)


def surviving_phrases(match: Match) -> list[CommonPhrase]:
    return [put_into_words(match, piece) for piece in match.pieces()]


def generalize_phrases(first: Thicket, head: int, second: Thicket, other: int) -> CommonPhrase | None:
    """What the phrases headed by two words share. None unless the heads share a stem or a meaning."""
    check_index(head, len(first), "word")
    check_index(other, len(second), "word")
    match = _match_within(first, set(first.parse.subtree(head)), second, set(second.parse.subtree(other)))
    if (head, other) not in match.pairs:
        return None
    return put_into_words(match, next(match.grow(match.edge_pairs(), seeds=[(head, other)])))


def generalize_sentences(first: Thicket, sentence: int, second: Thicket, other: int) -> list[CommonPhrase]:
    """The common phrases of two sentences, given by number, with no arc followed. Heaviest first."""
    ours, theirs = first.parse.sentences, second.parse.sentences
    check_index(sentence, len(ours), "sentence")
    check_index(other, len(theirs), "sentence")
    return surviving_phrases(_match_within(first, ours[sentence], second, theirs[other]))


def generalize(first: Thicket, second: Thicket) -> list[CommonPhrase]:
    """The common phrases of two whole texts, thicket phrases included. Heaviest first.

    A phrase is dropped if a heavier one holds all its words and edges. A word may be in several phrases.
    """
    return surviving_phrases(whole_match(first, second))


def generalize_thicket_phrases(first: Thicket, second: Thicket) -> list[CommonPhrase]:
    """The common phrases that cross an arc in either text, which no pair of sentences would give."""
    return [phrase for phrase in generalize(first, second) if phrase.arcs]
