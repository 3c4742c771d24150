"""Contextual sentence decomposition (Haussmann 2011): a sentence as the groups of words that belong together.

Sentences are split at separators, relative clauses and appositions join the noun phrase that they describe,
and lists are distributed over what surrounds them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from ...graph import Arc, Parse
from ...syntax.clause_rules import Tree
from .constituent_rules import APPOSITION, ITEM, SEPARATOR, Constituent, outer_first
from .constituents import coordinated, find_constituents
from .wording import Wording, noun_phrase

# Lists multiply. One that would take a clause past this many readings is left whole, so no word is lost.
MAX_READINGS = 32

Words = tuple[int, ...]


class Context(NamedTuple):
    """Word numbers in reading order, a pronoun's place taken by its antecedent, and their text."""

    words: Words
    text: str


@dataclass
class _Node:
    start: int
    end: int
    kind: str
    parts: list["_Node"] = field(default_factory=list)


def contexts(
    parse: Parse, arcs: Sequence[Arc] = (), *, constituents: Sequence[Constituent] | None = None
) -> list[Context]:
    """The contexts of every sentence, in order. `arcs` resolve pronouns.

    Give `constituents` to use another identifier than `find_constituents`.
    """
    tree = Tree(parse)
    by_sentence: list[list[Constituent]] = [[] for _ in parse.sentences]
    for part in sorted(find_constituents(tree) if constituents is None else constituents, key=outer_first):
        if part.start < len(parse):
            by_sentence[parse.sentence_of[part.start]].append(part)
    wording, found = Wording(tree, arcs), []
    for sentence, parts in zip(parse.sentences, by_sentence, strict=True):
        cuts = [sentence.start, *(part.start for part in parts if part.kind == SEPARATOR), sentence.stop]
        worded = [
            wording.context(*groups)
            for start, end in pairwise(cuts)
            for groups in _decompose(tree, _nest(start, end, parts))
        ]
        found += [Context(words, text) for words, text in dict.fromkeys(worded) if words]
    return found


def _nest(start: int, end: int, parts: list[Constituent]) -> _Node:
    """The constituents inside a span as a tree. One that crosses an earlier one is passed over."""
    path = [_Node(start, end, "clause")]
    for part in parts:
        if start <= part.start < part.end <= end:
            while path[-1].end <= part.start:
                path.pop()
            if part.end <= path[-1].end:
                path[-1].parts.append(_Node(*part))
                path.append(path[-1].parts[-1])
    return path[0]


def _decompose(tree: Tree, clause: _Node) -> Iterator[tuple[Words, Words, bool]]:
    """Each context as the noun phrase described, if any, what is said, and whether that is an apposition."""
    for words in _readings(tree, clause):
        yield (), words, False
    for node in _descendants(clause):
        if node.kind != ITEM:
            described = _readings(tree, _described(tree, clause, node))
            for said in _readings(tree, node, MAX_READINGS // len(described)):
                yield from ((phrase, said, node.kind == APPOSITION) for phrase in described)


def _descendants(node: _Node) -> Iterator[_Node]:
    for part in node.parts:
        yield part
        yield from _descendants(part)


def _readings(tree: Tree, node: _Node, limit: int = MAX_READINGS) -> list[Words]:
    """The node's words, one item of each list at a time, without relative clauses and appositions."""
    readings: list[Words] = [()]
    position = node.start
    for group in _lists(tree, node.parts):
        before, position = tuple(range(position, group[0].start)), group[-1].end
        options: list[Words] = [()]
        if group[0].kind == ITEM:
            if before and tree.parse.deprels[before[-1]] == "cc:preconj":
                before = before[:-1]
            room = limit // len(readings)
            options = [words for item in group for words in _readings(tree, item, room)]
            if len(options) > room:
                options = [_whole(_Node(group[0].start, position, ITEM, group))]
        readings = [words + before + option for words in readings for option in options]
    return [words + tuple(range(position, node.end)) for words in readings]


def _whole(node: _Node) -> Words:
    asides = {
        word for part in _descendants(node) if part.kind != ITEM for word in range(part.start, part.end)
    }
    return tuple(word for word in range(node.start, node.end) if word not in asides)


def _lists(tree: Tree, parts: list[_Node]) -> list[list[_Node]]:
    """Neighbouring items as one list; any other part alone."""
    groups: list[list[_Node]] = []
    closed = False
    for part in parts:
        last = groups[-1][-1] if groups else None
        gap = range(last.end, part.start) if last else range(0)
        joined = any(tree.parse.upos[word] != "PUNCT" for word in gap)
        listed = last and last.kind == part.kind == ITEM and coordinated(tree, last.end, part.start)
        # After "A and B", a comma alone opens another list.
        if listed and (joined or not closed):
            groups[-1].append(part)
            closed = joined
        else:
            groups.append([part])
            closed = False
    return groups


def _described(tree: Tree, clause: _Node, aside: _Node) -> _Node:
    """The noun phrase that a relative clause or an apposition describes."""
    earlier = [node for node in _descendants(clause) if node.end <= aside.start]
    noun = _described_noun(tree, range(clause.start, aside.start), earlier, aside)
    if noun is None:
        return _Node(aside.start, aside.start, ITEM)
    start = max(clause.start, noun_phrase(tree, noun).start)
    # What follows a list, and is not part of its last item, describes every item.
    for node in (clause, *_descendants(clause)):
        for group in _lists(tree, node.parts):
            if group[0].kind == ITEM and group[0].start <= noun < group[-1].end <= aside.start:
                start = min(start, group[0].start)
    return _nest(start, aside.start, [Constituent(node.start, node.end, node.kind) for node in earlier])


def _described_noun(tree: Tree, before: range, earlier: list[_Node], aside: _Node) -> int | None:
    """The parser's choice where that proved the better on EWT's development split, else the nearest noun."""
    parse, head = tree.parse, tree.head_of(aside.start, aside.end)
    personal = parse.lemmas[aside.start] in ("who", "whom", "whose")

    def set_off(node: _Node) -> bool:
        return parse.upos[node.start - 1] == "PUNCT"

    nouns = [word for word in before if parse.upos[word] in ("NOUN", "PROPN", "PRON", "NUM")]
    # An aside that has ended is passed over, except for the name in "a map drawn by Ada, who...".
    named = nouns and parse.upos[nouns[-1]] == "PROPN" and (personal or aside.kind == APPOSITION)
    for node in earlier:
        if node.kind != ITEM and (set_off(node) or not named):
            nouns = [word for word in nouns if not node.start <= word < node.end]
    if not nouns:
        return None
    if (
        not (set_off(aside) or personal)
        and tree.relations[head] in ("acl", "appos")
        and parse.heads[head] in nouns
    ):
        return parse.heads[head]
    first_name = parse.heads[nouns[-1]]
    return first_name if tree.relations[nouns[-1]] == "flat" and first_name in nouns else nouns[-1]
