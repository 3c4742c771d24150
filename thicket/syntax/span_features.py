"""What the boundary networks are told about each word and each candidate span, as embedding rows."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np

from ..graph import Parse
from ..graph.labels import DEPRELS, UPOS, XPOS
from .clause_rules import SUBJECTS, Tree

# Every feature owns a block of this many rows, so the widest label set has to fit.
BLOCK = 64
WORD_FEATURES, SPAN_FEATURES = 13, 13
# The columns of `word_features` and of `span_features` that rest on the parser's heads.
TREE_FEATURES, TREE_SPAN_FEATURES = slice(4, 12), slice(0, 5)
SHORTEST_WINDOW, LONGEST_WINDOW = 40, 120

_UPOS, _XPOS, _DEPRELS = ({label: i for i, label in enumerate(labels)} for labels in (UPOS, XPOS, DEPRELS))
FINITE = frozenset({"VBD", "VBP", "VBZ", "MD"})
_BRACKETS = {"(": 1, "[": 1, "“": 1, ")": -1, "]": -1, "”": -1}
_SIZES = np.array([0, 1, 2, 3, 4, 6, 9, 13, 19, 28])

Span = tuple[int, int]


def windows(parse: Parse) -> Iterator[range]:
    """The text in runs of whole sentences, which the networks read one at a time."""
    start = 0
    for sentence in parse.sentences:
        if sentence.stop - start > LONGEST_WINDOW and start < sentence.start:
            yield range(start, sentence.start)
            start = sentence.start
        if sentence.stop - start >= SHORTEST_WINDOW or sentence.stop == len(parse):
            cuts = [*range(start, sentence.stop, LONGEST_WINDOW), sentence.stop]
            yield from (range(*ends) for ends in pairwise(cuts))
            start = sentence.stop


def word_features(tree: Tree, vocabulary: Mapping[str, int]) -> np.ndarray:
    """One row for each word: its look and tags, its place in the tree, and last the word itself."""
    parse, size = tree.parse, len(tree.parse)
    upos, xpos, deprels = (
        np.array([numbers.get(label, 0) for label in labels] + [BLOCK - 1])
        for numbers, labels in ((_UPOS, parse.upos), (_XPOS, parse.xpos), (_DEPRELS, parse.deprels))
    )
    heads, places = np.array(parse.heads), np.zeros(size, np.int64)
    places[[sentence.start for sentence in parse.sentences]] += 1
    places[[sentence.stop - 1 for sentence in parse.sentences]] += 2
    gaps = (parse.text[end:start] for end, start in zip((0, *parse.ends), parse.starts, strict=False))
    looks = [
        form[:1].isupper() + 2 * form.isupper() + 4 * (bool(gap) + (gap.count("\n") > 1))
        for form, gap in zip(parse.forms, gaps, strict=True)
    ]
    opened, closed = _largest_phrases(tree)
    distances = heads - np.arange(size)
    columns = (
        looks,
        places,
        upos[:-1],
        xpos[:-1],
        deprels[:-1],
        np.where(heads < 0, BLOCK - 1, _bucket(abs(distances)) * 2 + (distances > 0)),
        xpos[heads],
        deprels[heads],
        deprels[opened],
        xpos[opened],
        deprels[closed],
        xpos[closed],
        [vocabulary.get(form.lower(), 0) for form in parse.forms],
    )
    return np.array(columns).T + BLOCK * np.arange(WORD_FEATURES)


def _largest_phrases(tree: Tree) -> tuple[list[int], list[int]]:
    """For each word, the head of the largest phrase below the root that starts there, and that ends there."""
    parse = tree.parse
    opened, closed = [-1] * len(parse), [-1] * len(parse)
    for word in sorted(range(len(parse)), key=tree.depth.__getitem__, reverse=True):
        if tree.depth[word] and parse.upos[word] != "PUNCT":
            start, last = tree.first[word], tree.last[word]
            while parse.upos[start] == "PUNCT":
                start += 1
            while parse.upos[last] == "PUNCT":
                last -= 1
            opened[start] = closed[last] = word
    return opened, closed


def span_features(
    tree: Tree, window: range, starts: np.ndarray, ends: np.ndarray, proposed: Mapping[Span, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Each span's head and features. Positions count from the window's start.

    `proposed` holds the spans that rules read off the tree, each with the number of its kind, from 1.
    """
    parse, size, part = tree.parse, len(window), slice(window.start, window.stop)
    words, solid = np.arange(size), np.array(parse.upos[part]) != "PUNCT"

    def total(values: object) -> np.ndarray:
        sums = np.concatenate([[0], np.cumsum(np.array(values))])
        return sums[ends] - sums[starts]

    ranks = (np.array(tree.depth[part]) + ~solid * len(parse)) * size + words
    heads = np.minimum.accumulate(np.where(words[:, None] <= words, ranks, ranks.max()), 1)[starts, ends - 1]
    heads %= size
    attached = (np.array(parse.heads[part])[:, None] - window.start == words) & solid[:, None]
    sums = np.pad(attached.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    inner = sums[ends, ends] - sums[starts, ends] - sums[ends, starts] + sums[starts, starts]
    leaving, entering = total(solid) - inner, total(attached.sum(0)) - inner

    kinds = np.zeros((size + 1, size + 1), np.int64)
    for (start, end), kind in proposed.items():
        kinds[start, end] = kind
    glue = np.array([*map(tree.is_glue, window), False])
    following = np.minimum.accumulate(np.where(glue, size, np.arange(size + 1))[::-1])[::-1][ends]
    tags = np.array([_UPOS.get(tag, 0) for tag in parse.upos[part]] + [-1])
    forms = np.array([*map(str.lower, parse.forms[part]), ""])
    # The items of a list tend to begin alike.
    alike = (tags[starts] == tags[following]) + 2 * (forms[starts] == forms[following])
    columns = (
        kinds[starts, ends],
        kinds.max(1)[starts],
        kinds.max(0)[ends],
        np.minimum(leaving, 4) * 5 + np.minimum(entering, 4),
        np.array([_DEPRELS.get(name, 0) for name in parse.deprels[part]])[heads],
        _bucket(ends - starts),
        np.minimum(total([tag in FINITE for tag in parse.xpos[part]]), 4),
        np.minimum(total([tag == "VERB" for tag in parse.upos[part]]), 4),
        np.minimum(total([name in SUBJECTS for name in tree.relations[part]]), 4),
        np.minimum(total(forms[:-1] == ","), 4) * 5 + np.minimum(total(tags[:-1] == _UPOS["CCONJ"]), 4),
        np.sign(total([_BRACKETS.get(form, 0) for form in parse.forms[part]])) + 1,
        total(forms[:-1] == '"') % 2,
        alike + 4 * np.minimum(following - ends, 3),
    )
    return heads, np.array(columns).T + BLOCK * np.arange(SPAN_FEATURES)


def _bucket(sizes: np.ndarray) -> np.ndarray:
    return _SIZES.searchsorted(sizes)
