"""Generalization of phrases, sentences, thicket phrases and paragraphs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...graph import Edge, Role, Thicket
from ..pieces import Words
from .common import CommonPhrase, put_into_words
from .scopes import Scope, by_sentence, check_index, comparable, overlaps
from .subgraph import CommonSubgraph, subgraph_within, subgraphs
from .weighing import pieces_of, unsubsumed


def surviving_phrases(first: Thicket, second: Thicket, found: Iterable[CommonSubgraph]) -> list[CommonPhrase]:
    return [put_into_words(first, second, piece) for piece in unsubsumed(first, found)]


def paragraph_subgraphs(first: Thicket, second: Thicket) -> Iterator[CommonSubgraph]:
    """The first text against each part of the second, and against each sentence that shares an edge with it.

    One match is one to one, so only the sentences show that a word is in several phrases.
    """
    first, second = comparable(first, second)
    if not len(first) or not len(second):
        return
    own, sentences = Scope(first), by_sentence(second)
    linked = overlaps(own, [sentences])[1].nonzero()[0].tolist()
    for found in (*subgraphs(own, Scope(second)), *subgraphs(own, sentences, parts=linked)):
        pairs = {pair[:2] for pair in found.words}
        yield replace(found, edges=tuple(match for match in found.edges if _reads_true(*match[:2], pairs)))


def _reads_true(edge: Edge, other: Edge, pairs: set[Words]) -> bool:
    """A phrase reads in the first text's roles. A rhetorical arc that runs the other way attests none."""
    return Role.DISCOURSE not in (edge.role, other.role) or (edge.head, other.head) in pairs


def generalize_phrases(first: Thicket, head: int, second: Thicket, other: int) -> CommonPhrase | None:
    """What the phrases headed by two words share. None unless the heads share a stem or a meaning."""
    check_index(head, len(first), "word")
    check_index(other, len(second), "word")
    for words, others in ((first.parse.subtree(head), second.parse.subtree(other)), ([head], [other])):
        for piece in pieces_of(first, subgraph_within(first, words, second, others)):
            if (head, other) in piece.words:
                return put_into_words(first, second, piece)
    return None


def generalize_sentences(first: Thicket, sentence: int, second: Thicket, other: int) -> list[CommonPhrase]:
    """The common phrases of two sentences, given by number, with no arc followed. Heaviest first."""
    ours, theirs = first.parse.sentences, second.parse.sentences
    check_index(sentence, len(ours), "sentence")
    check_index(other, len(theirs), "sentence")
    return surviving_phrases(first, second, [subgraph_within(first, ours[sentence], second, theirs[other])])


def generalize(first: Thicket, second: Thicket) -> list[CommonPhrase]:
    """The common phrases of two whole texts, thicket phrases included. Heaviest first.

    A phrase is dropped if a heavier one holds all its words and edges. A word may be in several phrases.
    """
    return surviving_phrases(first, second, paragraph_subgraphs(first, second))


def generalize_thicket_phrases(first: Thicket, second: Thicket) -> list[CommonPhrase]:
    """The common phrases that cross an arc in either text, which no pair of sentences would give."""
    return [phrase for phrase in generalize(first, second) if phrase.arcs]
