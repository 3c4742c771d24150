"""A thicket as generalization reads it: weighted content words, and the edges that leave each."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache

from ...graph import Edge, Mark, Thicket
from ...meaning.idf import default_rarity
from ...syntax.roles import content_edges, is_content

# Coreference can hang thousands of edges on one word. Within a sentence, no word has this many.
_DEGREE = 64
_EDGE_SHARE = 0.25  # An edge weighs this share of each of its two words.
_LENGTH_PENALTY = 0.15  # Chosen on dev questions; a long passage holds more of any question by chance.
_OPPOSITES = {"from": "to", "with": "without", "before": "after", "over": "under", "for": "against"}
OPPOSITE_MARKERS = _OPPOSITES | {second: first for first, second in _OPPOSITES.items()}
_NUMERALS = {
    name: str(value)
    for values, names in (
        (range(11), "zero one two three four five six seven eight nine ten"),
        (range(11, 20), "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"),
        (range(20, 101, 10), "twenty thirty forty fifty sixty seventy eighty ninety hundred"),
        ((1000, 1_000_000), "thousand million"),
    )
    for value, name in zip(values, names.split(), strict=True)
}


def number_value(lemma: str) -> str:
    """One spelling for "two" and "2", and for "1,000" and "1000"."""
    return _NUMERALS.get(lemma) or lemma.replace(",", "")


class Content:
    """`keys` are equal for words of one stem or one numeric value; `weights` are rarities.

    Without `across_arcs`, each sentence stands alone and its pronouns stay unresolved.
    """

    def __init__(self, thicket: Thicket, across_arcs: bool) -> None:
        words, parse = thicket.tables.words, thicket.parse
        self.parse = parse
        self.weights: list[float] = default_rarity().of(thicket).tolist()
        self.negated: list[bool] = (words["marks"] & int(Mark.NEGATED)).astype(bool).tolist()
        self.keys: list[int | str] = thicket.tables.terms["key"][words["term"]].tolist()
        kept = [is_content(parse, word) for word in range(len(parse))]
        self.words = [word for word, wanted in enumerate(kept) if wanted]
        edges = thicket.edges if across_arcs else content_edges(parse)
        self.edges = [edge for edge in edges if kept[edge.head] and kept[edge.dependent]]
        for word in self.words:
            if parse.upos[word] == "NUM":
                self.keys[word] = number_value(parse.lemmas[word])

    @cached_property
    def below(self) -> dict[int, list[Edge]]:
        """The distinct edges from each head, its own dependencies before the paths across arcs."""
        distinct: dict[int, dict[tuple, Edge]] = defaultdict(dict)
        for edge in sorted(self.edges, key=lambda edge: edge.via is not None):
            if len(distinct[edge.head]) < _DEGREE:
                distinct[edge.head].setdefault((edge.role, edge.marker, self.keys[edge.dependent]), edge)
        return {head: list(edges.values()) for head, edges in distinct.items()}

    @cached_property
    def between(self) -> dict[int, dict[int, list[Edge]]]:
        """Every edge, by head and then by dependent."""
        edges: dict[int, dict[int, list[Edge]]] = {}
        for edge in self.edges:
            edges.setdefault(edge.head, {}).setdefault(edge.dependent, []).append(edge)
        return edges

    def edge_key(self, edge: Edge) -> tuple:
        return self.keys[edge.head], edge.role, self.keys[edge.dependent]

    def edge_weight(self, edge: Edge) -> float:
        return _EDGE_SHARE * (self.weights[edge.head] + self.weights[edge.dependent])

    def worth(self) -> Iterator[tuple[int, object, float]]:
        """What a perfect match would earn: (word, key, weight) for each word and each edge."""
        for word in self.words:
            yield word, self.keys[word], self.weights[word]
        for edges in self.below.values():
            for edge in edges:
                yield edge.head, self.edge_key(edge), self.edge_weight(edge)


# A question meets each of its candidates in turn, so a few entries are enough.
content = lru_cache(maxsize=16)(Content)


def share(earned: float, asked: float, question: Thicket, passage: Thicket) -> float:
    """The part of a question's weight that a passage earned, less if the passage is the longer text."""
    if not earned:
        return 0.0
    return min(1.0, earned / asked) * min(1.0, len(question) / len(passage)) ** _LENGTH_PENALTY
