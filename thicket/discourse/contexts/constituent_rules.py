"""The definition of Haussmann's (2011) sentence constituents, in terms of a Universal Dependencies tree.

Applied to a predicted parse, it is the rule-based identifier. Applied to a treebank, it gives the gold
constituents, so a change here changes what every published figure means.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.clause_rules import SUBJECTS, Tree

RELATIVE, APPOSITION, ITEM, SEPARATOR = CONSTITUENT_KINDS = "relative", "apposition", "item", "separator"

# Left dependents of a first conjunct that hold for the whole list, unless the second conjunct has its own.
_SHAREABLE = (SUBJECTS, {"case"}, {"mark"}, {"cop", "aux"}, {"det", "nmod:poss"})
_FRONTED = {"advcl", "obl", "discourse", "vocative", "parataxis", "cc"}


class Constituent(NamedTuple):
    """Words `start` to `end` exclusive. A separator is empty: it stands before the clause that it opens."""

    start: int
    end: int
    kind: str


def tree_constituents(tree: Tree) -> list[Constituent]:
    """Relative clauses (full and reduced), appositions, list items and separators; outer ones first."""
    parse, found = tree.parse, []
    separated = {word for root, head in enumerate(parse.heads) if head < 0 for word in _separated(tree, root)}
    for word in range(len(parse)):
        start, end = tree.span(word)
        if word in separated:
            found.append(Constituent(start, start, SEPARATOR))
        elif tree.relations[word] == "appos":
            found.append(Constituent(start, end, APPOSITION))
        elif _is_relative(tree, word):
            found.append(Constituent(start, end, RELATIVE))
        conjuncts = [c for c in parse.children[word] if tree.relations[c] == "conj" and c not in separated]
        if conjuncts and tree.first[conjuncts[0]] > word:
            found.append(Constituent(*_first_item(tree, word, conjuncts[0]), ITEM))
            found += [Constituent(*tree.span(conjunct), ITEM) for conjunct in conjuncts]
    kept = {part for part in found if part.start < part.end or part.kind == SEPARATOR}
    return sorted(kept, key=outer_first)


def outer_first(part: Constituent) -> tuple[int, bool, int, str]:
    return part.start, part.kind != SEPARATOR, -part.end, part.kind


def _separated(tree: Tree, head: int) -> Iterator[int]:
    """The heads of the self-sufficient clauses that end a sentence, one after another."""
    waiting = [head]
    for word in waiting:
        for child in reversed(tree.parse.children[word]):
            if tree.relations[child] == "punct":
                continue
            if child < word or tree.relations[child] not in ("conj", "parataxis"):
                break
            if tree.has_subject(child):
                waiting.append(child)
                yield child


def _is_relative(tree: Tree, word: int) -> bool:
    parse = tree.parse
    if parse.deprels[word].endswith(":relcl"):
        # In "what he said" there is no noun to describe.
        return not parse.xpos[parse.heads[word]].startswith("W")
    return (
        parse.deprels[word] == "acl" and parse.xpos[word] in ("VBN", "VBG") and "mark" not in tree.below(word)
    )


def _first_item(tree: Tree, head: int, second: int) -> tuple[int, int]:
    parse = tree.parse

    def names(word: int) -> set[str]:
        return {tree.relations[word], parse.deprels[word]}

    own = {name for child in parse.children[second] if child < second for name in names(child)}
    if parse.upos[second] in ("PROPN", "PRON"):
        own.add("det")
    shared = {name for group in _SHAREABLE if own.isdisjoint(group) for name in group}
    if own.isdisjoint(SUBJECTS):
        shared |= _FRONTED
    ends = [tree.last[child] + 1 for child in parse.children[head] if child < head and names(child) & shared]
    return tree.trim(min(head, max(ends, default=tree.first[head])), tree.first[second])
