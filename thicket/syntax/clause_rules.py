"""The definition of a clause, in terms of a Universal Dependencies tree.

Applied to a treebank, it gives the gold clauses that are trained on and scored against. A change here
changes what every published clause and constituent figure means.
"""

from typing import NamedTuple

from ..graph import Parse

SUBJECTS = frozenset({"nsubj", "csubj", "expl"})
_SUBORDINATE = {
    "acl:relcl": "relative",
    "advcl:relcl": "relative",
    "acl": "adnominal",
    "advcl": "adverbial",
    "ccomp": "complement",
    "csubj": "subject",
    "csubj:pass": "subject",
    "csubj:outer": "subject",
}
CLAUSE_KINDS = ("main", "coordinate", "relative", "adnominal", "adverbial", "complement", "subject")


class Clause(NamedTuple):
    """Words `start` to `end` exclusive, without punctuation or a coordinator at either edge."""

    start: int
    end: int
    head: int
    kind: str


class Tree:
    """A parse with each word's universal relation and the extent of its subtree."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.relations = [deprel.partition(":")[0] for deprel in parse.deprels]
        self.first, self.last = list(range(len(parse))), list(range(len(parse)))
        self.depth = [0] * len(parse)
        top_down = [word for word, head in enumerate(parse.heads) if head < 0]
        for head in top_down:
            for word in parse.children[head]:
                self.depth[word] = self.depth[head] + 1
                top_down.append(word)
        for word in reversed(top_down):
            if (head := parse.heads[word]) >= 0:
                if self.first[word] < self.first[head]:
                    self.first[head] = self.first[word]
                if self.last[word] > self.last[head]:
                    self.last[head] = self.last[word]

    def below(self, word: int) -> set[str]:
        """The relations of the word's dependents."""
        return {self.relations[child] for child in self.parse.children[word]}

    def has_subject(self, word: int) -> bool:
        return not SUBJECTS.isdisjoint(self.below(word))

    def is_predicate(self, word: int) -> bool:
        return self.parse.upos[word] in ("VERB", "AUX") or bool(self.below(word) & {"cop", "aux", *SUBJECTS})

    def is_glue(self, word: int) -> bool:
        """Punctuation, or part of a coordinator such as "and" or "as well as"."""
        owner = self.parse.heads[word] if self.relations[word] == "fixed" else word
        return self.parse.upos[word] == "PUNCT" or self.relations[owner] == "cc"

    def trim(self, start: int, end: int) -> tuple[int, int]:
        while start < end and self.is_glue(start):
            start += 1
        while start < end and self.is_glue(end - 1):
            end -= 1
        return start, end

    def span(self, word: int) -> tuple[int, int]:
        return self.trim(self.first[word], self.last[word] + 1)

    def head_of(self, start: int, end: int) -> int:
        """The highest word of a span, passing over punctuation where there is anything else."""
        return min(range(start, end), key=lambda word: (self.parse.upos[word] == "PUNCT", self.depth[word]))


def tree_clauses(tree: Tree) -> list[Clause]:
    """Every sentence, subordinate clause and coordinate clause; outer ones first.

    As in CoNLL-2001, "will start to see" is one verb group, and verb phrases that share a subject are
    one clause. Clauses that each have a subject are coordinate, the first of them too.
    """
    parse, found = tree.parse, {}
    for word, deprel in enumerate(parse.deprels):
        partners = [child for child in parse.children[word] if _is_coordinate(tree, child)]
        later = [tree.first[child] for child in partners if tree.first[child] > word]
        if parse.heads[word] < 0:
            kind = "main"
        elif deprel in _SUBORDINATE and tree.is_predicate(word):
            kind = _SUBORDINATE[deprel]
        elif _is_coordinate(tree, word):
            kind = "coordinate"
        else:
            continue
        found[tree.span(word)] = word, kind
        if later and tree.is_predicate(word):
            found.setdefault(tree.trim(tree.first[word], min(later)), (word, "coordinate"))
    clauses = [Clause(start, end, *rest) for (start, end), rest in found.items() if start <= rest[0] < end]
    return sorted(clauses, key=lambda clause: (clause.start, -clause.end))


def _is_coordinate(tree: Tree, word: int) -> bool:
    return tree.relations[word] in ("conj", "parataxis") and tree.has_subject(word)
