"""Links between the words, phrases and subtrees of two texts, each labelled with a relation."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ...errors import InputError
from ...graph import Thicket
from ..generalization.common import quotation
from ..generalization.content import share
from ..generalization.pieces import best_credits
from ..generalization.words import check_index
from .lexicon import Words, lexical_features
from .network import Networks, assign, load_networks
from .phrase_pairs import RELATIONS, Group, PhrasePairs, chunks, most_likely
from .windows import windows
from .word_pairs import WordPairs

Level = Literal["word", "phrase", "subtree"]
WORD_THRESHOLD = 0.4
_STRAY = 0.5  # In `similarity`, what a like word earns if nothing around it aligns.
_ALIKE = 0.5
_GROUP_WORDS = 300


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


def _labelled(
    networks: Networks, words: WordPairs, found: list[tuple[Group, Group, float]], level: Level
) -> Iterator[Link]:
    if not found:
        return
    groups, others, _ = zip(*found, strict=True)
    pairs, cells = PhrasePairs(words.a, groups, words.b, others, words.lexical), np.arange(len(found))
    names, _ = most_likely(pairs.relations(networks, cells, cells, pairs.features(cells, cells)))
    for (ours, theirs, chance), name in zip(found, names, strict=True):
        yield _link(words, ours, theirs, RELATIONS[name], level, chance)


def _chunks(words: Words) -> list[list[int]]:
    return [[words.place[word] for word in chunk] for chunk in chunks(words.thicket.parse, words.positions)]


def _subtree(words: Words, head: int) -> list[int]:
    parse = words.thicket.parse
    return [words.place[word] for word in parse.subtree(words.positions[head]) if parse.upos[word] != "PUNCT"]


def _window_links(networks: Networks, words: WordPairs, taken: np.ndarray, used: set[int]) -> Iterator[Link]:
    a, b, chances = words.a, words.b, words.chances(networks)
    linked = assign(chances * ~taken[b.positions], WORD_THRESHOLD)
    taken[[b.positions[j] for _, j in linked]] = True
    yield from _labelled(networks, words, [([i], [j], chances[i, j]) for i, j in linked], "word")
    groups, every_other = _chunks(a), _chunks(b)
    others = [group for group in every_other if b.positions[group[0]] not in used]
    if groups and others:
        for i, j, name, confidence in PhrasePairs(a, groups, b, others, words.lexical).links(
            networks, words, chances
        ):
            used.add(b.positions[others[j][0]])
            if len(groups[i]) + len(others[j]) > 2 or (groups[i][0], others[j][0]) not in linked:
                yield _link(words, groups[i], others[j], name, "phrase", confidence)
    whole, other_whole = ({tuple(group) for group in side} for side in (groups, every_other))
    subtrees: list[tuple[Group, Group, float]] = []
    for i, j in linked:
        if a.content[i] and b.content[j]:
            ours, theirs = _subtree(a, i), _subtree(b, j)
            if _spans_chunks(ours, whole) or _spans_chunks(theirs, other_whole):
                subtrees.append((ours, theirs, chances[i, j]))
    yield from _labelled(networks, words, subtrees, "subtree")


def _spans_chunks(subtree: list[int], whole: set[tuple[int, ...]]) -> bool:
    return not any(set(chunk).issuperset(subtree) for chunk in whole if subtree[0] in chunk)


def align(first: Thicket, second: Thicket) -> list[Link]:
    """The links between two texts, in the order of the first. They are one to one at each level.

    Words and base phrases are assigned by the Hungarian method; larger subtrees follow their heads.
    """
    networks, taken, used = load_networks(), np.zeros(len(second), bool), set[int]()
    links = [
        link
        for a, b in windows(first, second, taken)
        for link in _window_links(networks, WordPairs(a, b), taken, used)
    ]
    return sorted(links, key=lambda link: (link.first[0], -len(link.first), -len(link.second)))


def _differences(text: Thicket, words: list[int], other: Thicket, others: list[int]) -> list[int]:
    """A bounded sample of a long group: the words that the other group lacks come first."""
    shared = {other.parse.forms[word].lower() for word in others}
    return sorted(sorted(words, key=lambda word: text.parse.forms[word].lower() in shared)[:_GROUP_WORDS])


def relation(first: Thicket, words: Sequence[int], second: Thicket, others: Sequence[int]) -> str:
    """How a group of the first text's words relates to a group of the second's: one of `RELATIONS`.

    Only the groups are read, not what surrounds them. Opposites and unrelated words give "none".
    """
    ours, theirs = sorted(set(words)), sorted(set(others))
    for text, group in ((first, ours), (second, theirs)):
        if not group:
            raise InputError("A group of words is empty. Give at least one word number from each text.")
        check_index(group[0], len(text), "word")
        check_index(group[-1], len(text), "word")
    a = Words(first, _differences(first, ours, second, theirs))
    b = Words(second, _differences(second, theirs, first, ours))
    pairs = PhrasePairs(a, [range(len(a))], b, [range(len(b))], lexical_features(a, b))
    cells = pairs.all_cells
    return RELATIONS[pairs.relations(load_networks(), *cells, pairs.features(*cells)).argmax()]


def similarity(question: Thicket, passage: Thicket) -> float:
    """The share of the question's content words, by rarity, that the word alignment links. From 0 to 1.

    A link earns by the likeness of its words and by the classifier's chance, which reflects both trees.
    """
    networks, taken = load_networks(), np.zeros(len(passage), bool)
    earned: list[tuple[object, float]] = []
    asked: dict[object, float] = {}
    for a, b in windows(question, passage, taken):
        words, rows, columns = WordPairs(a, b), np.flatnonzero(a.content), np.flatnonzero(b.content)
        likeness = np.where(words.likeness >= _ALIKE, words.likeness, 0)
        scores = (likeness * (_STRAY + (1 - _STRAY) * words.chances(networks)) * ~taken[b.positions])[rows]
        scores = scores[:, columns] * a.rarity[rows, None]
        keys = a.keys[rows].tolist()
        asked.update(zip(keys, a.rarity[rows].tolist(), strict=True))
        for i, j in assign(scores, 0):
            taken[b.positions[columns[j]]] = True
            earned.append((keys[i], float(scores[i, j])))
    return share(sum(best_credits(earned).values()), sum(asked.values()), question, passage)
