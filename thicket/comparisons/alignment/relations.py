"""The relation between two given groups of words."""

from collections.abc import Collection, Mapping, Sequence

from ...errors import InputError
from ...explain.generalization.scopes import check_index
from ...explain.generalization.subgraph import subgraph_within
from ...explain.pieces import inclusion
from ...graph import Thicket
from ...syntax.roles import is_content
from .lexicon import Words, lexical_features
from .network import load_networks
from .phrase_pairs import RELATIONS, PhrasePairs

_GROUP_WORDS = 300


def _overruled(
    first: Thicket, words: Collection[int], second: Thicket, others: Collection[int]
) -> str | None:
    """The relation forced by the matcher's conflicts within the groups, which the classifier does not see."""
    within = subgraph_within(first, words, second, others).conflicts.values()
    if any(c.kind == "polarity" and first.parse.heads[c.first[0]] not in words for c in within):
        return "none"
    return "intersects" if within else None


def composed_relation(
    first: Thicket,
    words: Sequence[int],
    second: Thicket,
    others: Sequence[int],
    partners: Mapping[int, tuple[int, str]],
) -> str:
    """The relation of two subtrees, from the (partner, relation) of each linked word of the first text."""
    a, b, theirs = first.parse, second.parse, set(others)
    if [a.forms[word].lower() for word in words] == [b.forms[word].lower() for word in others]:
        return "equals"
    ours = [word for word in words if is_content(a, word)]
    links = {word: partners[word] for word in ours if word in partners and partners[word][0] in theirs}
    if forced := _overruled(first, set(words), second, theirs):
        return forced
    names, matched = {name for _, name in links.values()}, {other for other, _ in links.values()}
    says_more = len(links) < len(ours) or "specifies" in names
    says_less = any(is_content(b, word) for word in theirs - matched) or "generalizes" in names
    return "intersects" if "intersects" in names else inclusion(says_more, says_less)


def _differences(text: Thicket, words: list[int], other: Thicket, others: list[int]) -> list[int]:
    """A bounded sample of a long group: the words that the other group lacks come first."""
    shared = {other.parse.forms[word].lower() for word in others}
    return sorted(sorted(words, key=lambda word: text.parse.forms[word].lower() in shared)[:_GROUP_WORDS])


def relation(first: Thicket, words: Sequence[int], second: Thicket, others: Sequence[int]) -> str:
    """How a group of the first text's words relates to a group of the second's: one of `RELATIONS`.

    Opposites and unrelated words give "none"; swapped roles and different numbers or names, "intersects".
    """
    ours, theirs = sorted(set(words)), sorted(set(others))
    for text, group in ((first, ours), (second, theirs)):
        if not group:
            raise InputError("A group of words is empty. Give at least one word number from each text.")
        check_index(group[0], len(text), "word")
        check_index(group[-1], len(text), "word")
    if forced := _overruled(first, set(ours), second, set(theirs)):
        return forced
    a = Words(first, _differences(first, ours, second, theirs))
    b = Words(second, _differences(second, theirs, first, ours))
    pairs = PhrasePairs(a, [range(len(a))], b, [range(len(b))], lexical_features(a, b))
    cells = pairs.all_cells
    return RELATIONS[pairs.relations(load_networks(), *cells, pairs.features(*cells)).argmax()]
