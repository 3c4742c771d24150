"""Links between the words, phrases and subtrees of two texts, each labelled with a relation."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from ...explain.generalization.common import quotation
from ...graph import Parse, Thicket
from ...syntax.roles import is_content
from ..coverage import coverage
from .lexicon import Words
from .network import Networks, assign, load_networks
from .phrase_pairs import RELATIONS, Group, PhrasePairs, chunks, most_likely
from .relations import composed_relation
from .windows import windows
from .word_pairs import WordPairs

Level = Literal["word", "phrase", "subtree"]
WORD_THRESHOLD = 0.4
_STRAY = 0.5  # In `similarity`, what a like word earns if nothing around it aligns.
_ALIKE = 0.5


class Link(NamedTuple):
    """Words of the first text that `relation` words of the second: "a red car" specifies "a car"."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    relation: str
    level: Level
    confidence: float
    first_text: str
    second_text: str


def _link(words: WordPairs, ours: Group, theirs: Group, name: str, level: Level, confidence: float) -> Link:
    a, b = words.a, words.b
    first, second = tuple(a.positions[n] for n in ours), tuple(b.positions[n] for n in theirs)
    texts = quotation(a.thicket.parse, first, 1), quotation(b.thicket.parse, second, 1)
    return Link(first, second, name, level, float(confidence), *texts)


def _word_links(networks: Networks, words: WordPairs, probabilities: np.ndarray) -> list[Link]:
    linked = assign(probabilities, WORD_THRESHOLD)
    if not linked:
        return []
    groups, others, cells = [[i] for i, _ in linked], [[j] for _, j in linked], np.arange(len(linked))
    pairs = PhrasePairs(words.a, groups, words.b, others, words.lexical)
    names, _ = most_likely(pairs.relations(networks, cells, cells, pairs.features(cells, cells)))
    return [
        _link(words, [i], [j], RELATIONS[name], "word", probabilities[i, j])
        for (i, j), name in zip(linked, names, strict=True)
    ]


def _chunks(words: Words) -> list[list[int]]:
    return [[words.place[word] for word in chunk] for chunk in chunks(words.thicket.parse, words.positions)]


def _phrase_links(
    networks: Networks, words: WordPairs, probabilities: np.ndarray, used: set[int]
) -> Iterator[Link]:
    a, b = words.a, words.b
    groups, others = _chunks(a), [group for group in _chunks(b) if b.positions[group[0]] not in used]
    if groups and others:
        pairs = PhrasePairs(a, groups, b, others, words.lexical)
        for i, j, name, confidence in pairs.links(networks, words, probabilities):
            yield _link(words, groups[i], others[j], name, "phrase", confidence)


def _subtree(parse: Parse, head: int) -> tuple[int, ...]:
    return tuple(
        word
        for word in parse.subtree(head)
        if parse.upos[word] != "PUNCT" and not (parse.heads[word] == head and parse.deprels[word] == "cc")
    )


def _subtree_links(first: Thicket, second: Thicket, word_links: list[Link]) -> Iterator[Link]:
    """Linked content words link their subtrees, if either is more than one base phrase."""
    a, b = first.parse, second.parse
    partners = {link.first[0]: (link.second[0], link.relation) for link in word_links}
    for link in word_links:
        (head,), (other,) = link.first, link.second
        if is_content(a, head) and is_content(b, other):
            ours, theirs = _subtree(a, head), _subtree(b, other)
            large = len(chunks(a, ours)) > 1 or len(chunks(b, theirs)) > 1
            if large and (name := composed_relation(first, ours, second, theirs, partners)) != "none":
                texts = quotation(a, ours), quotation(b, theirs)
                yield Link(ours, theirs, name, "subtree", link.confidence, *texts)


def align(first: Thicket, second: Thicket) -> list[Link]:
    """The links between two texts, in the order of the first. They are one to one at each level.

    Words and base phrases are assigned by the Hungarian method; larger subtrees follow their heads.
    """
    networks, taken, used = load_networks(), np.zeros(len(second), bool), set[int]()
    word_links: list[Link] = []
    phrase_links: list[Link] = []
    for a, b in windows(first, second, taken):
        words = WordPairs(a, b)
        probabilities = words.anchored(words.probabilities(networks)) * ~taken[b.positions]
        found = _word_links(networks, words, probabilities)
        taken[[link.second[0] for link in found]] = True
        word_links += found
        found = list(_phrase_links(networks, words, probabilities, used))
        used.update(link.second[0] for link in found)
        phrase_links += found
    single = {link[:2] for link in word_links}
    links = [
        *word_links,
        *(link for link in phrase_links if link[:2] not in single),
        *_subtree_links(first, second, word_links),
    ]
    return sorted(links, key=lambda link: (link.first[0], -len(link.first), -len(link.second)))


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question's content words, by IDF, that the word alignment links. From 0 to 1.

    A link earns by the likeness of its words and by the classifier's probability, which reflects both trees.
    """
    networks, taken = load_networks(), np.zeros(len(passage), bool)
    earned = possible = 0.0
    for a, b in windows(question, passage, taken):
        words, rows, columns = WordPairs(a, b), np.flatnonzero(a.content), np.flatnonzero(b.content)
        likeness = np.where(words.likeness >= _ALIKE, words.likeness, 0) * ~taken[b.positions]
        scores = (likeness * (_STRAY + (1 - _STRAY) * words.probabilities(networks)))[rows][:, columns]
        scores *= a.idf[rows, None]
        possible += float(a.idf[rows].sum())
        for i, j in assign(scores, 0):
            taken[b.positions[columns[j]]] = True
            earned += float(scores[i, j])
    return coverage(earned, possible, question, passage)
