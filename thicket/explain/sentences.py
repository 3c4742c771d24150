"""The passage's sentences that matter most. This reads its tables, so a long passage costs no more."""

from itertools import pairwise

import numpy as np

from ..graph import Thicket
from ..matching import Match
from ..scoring.model import Scored
from .pieces import said_ends
from .records import Sentence
from .spans import Span

SPAN_TOKENS = 70  # About three lines. Only a single sentence can make a longer span.
_TOKEN_COST = 0.004  # Of all that matched: a sentence of 25 tokens must add a tenth to join a span.
_MOST_SENTENCES = 3


def _sentences(passage: Thicket, part: range) -> list[int]:
    """Where each sentence of the part starts, and where the last one ends."""
    opens = np.flatnonzero(passage.tables.words["opens"][part.start + 1 : part.stop])
    return [part.start, *(opens + part.start + 1).tolist(), part.stop]


def span_of(passage: Thicket, words: range) -> Span:
    if not words:
        return Span("", 0, 0)
    rows = passage.tables.words[: words.stop]
    ends = np.cumsum(rows["gap"] + rows["length"])
    start, end = int(ends[words.start] - rows["length"][words.start]), int(ends[-1])
    return Span(passage.text[start:end], start, end)


def best_words(match: Match) -> range:
    """The run of whole sentences that holds most of what the match earned, for its length.

    A word pair counts wherever its passage word's stem stands, since the matcher names just one place of
    several that are equally good. An edge pair counts where the later of its words is said. What a
    pair loses does not count: a sentence with the wrong condition is still the one to read.
    """
    part, keys, pairs = match.passage.parts[match.part], match.passage.keys, match.found.words
    bounds, places = _sentences(match.passage, part), np.arange(part.start, part.stop)
    partners, alike = pairs["passage"][:, None], pairs["kinship"][:, None] > 0
    said = np.array([max(head[1], dependent[1]) for head, dependent in said_ends(match)], int)[:, None]
    held = np.vstack([(places == partners) | (alike & (keys[places] == keys[partners])), places == said])
    gains = (np.vstack([pairs["amounts"], match.found.edges["amounts"]]) * match.prices).clip(min=0).sum(1)
    held = np.logical_or.reduceat(held, np.array(bounds[:-1]) - part.start, axis=1)
    counts = np.hstack([np.zeros((len(held), 1), int), held.cumsum(1)])
    first, last = np.triu_indices(len(bounds), 1)
    lengths = np.take(bounds, last) - np.take(bounds, first)
    fits = (lengths <= SPAN_TOKENS) | (last == first + 1)
    first, last, lengths = first[fits], last[fits], lengths[fits]
    earned = ((counts[:, last] > counts[:, first]) * gains[:, None]).sum(0)
    best = (earned - _TOKEN_COST * gains.sum() * lengths).argmax()
    return range(bounds[first[best]], bounds[last[best]])


def best_span(passage: Thicket, scored: Scored) -> Span:
    """The passage's best-matching stretch. It is empty only if the passage has no words."""
    return span_of(passage, best_words(scored.match) if scored.match else range(0))


def vector_sentences(passage: Thicket, part: range) -> tuple[Sentence, ...]:
    """The sentences that weigh most in the part's vector, up to half of all the weight."""
    attention, bounds = passage.tables.words["attention"], _sentences(passage, part)
    sentences = [range(*ends) for ends in pairwise(bounds)]
    weights = np.add.reduceat(attention[: part.stop].astype(float), bounds[:-1])
    weights /= weights.sum() or 1
    heaviest: list[Sentence] = []
    for number in np.argsort(-weights, kind="stable")[:_MOST_SENTENCES]:
        if weights[number] and sum(sentence.weight for sentence in heaviest) < 0.5:
            span = span_of(passage, sentences[number])
            heaviest.append(Sentence(span.text, span.start, span.end, round(float(weights[number]), 3)))
    return tuple(heaviest)
