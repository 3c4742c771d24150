"""The generalization of two thickets: their weighted maximal common subgraph."""

from dataclasses import dataclass

import numpy as np

from ..graph import Edge, Thicket
from ..meaning.idf import default_rarity
from .clique import heaviest_clique
from .lexicon import Lexicon
from .product import Asked, Compatibility, edge_product, word_match


@dataclass(frozen=True)
class CommonSubgraph:
    words: tuple[tuple[int, int, float], ...]  # Question word, passage word, similarity. One-to-one.
    edges: tuple[tuple[Edge, Edge, float], ...]  # Question edge, passage edge, weight.
    weight: float  # Of the edges.
    exact: bool  # False if a step bound ended the search: a heavier subgraph may exist.


def common_subgraph(
    question: Thicket,
    passage: Thicket,
    *,
    term_weights: np.ndarray | None = None,
    compatibility: Compatibility | None = None,
) -> CommonSubgraph:
    """The matched edges, then matching words that no edge holds. By default a term weighs its rarity."""
    asked, given = question.tables, passage.tables
    if term_weights is None:
        term_weights = default_rarity().of_keys(asked.terms["key"])
    lexicon = Lexicon.of(asked, given)
    vertices, weights, complete = edge_product(
        Asked.of(asked, term_weights),
        given.words,
        given.edges,
        lexicon.row_of,
        lexicon,
        compatibility or Compatibility(),
    )
    chosen, proven = heaviest_clique(vertices, weights)
    partners: dict[int, int] = {}
    edges = []
    for (own, other, head, dependent, *matched), weight in zip(
        vertices[chosen].tolist(), weights[chosen].tolist(), strict=True
    ):
        partners.update(zip((head, dependent), matched, strict=True))
        edges.append((question.edges[own], passage.edges[other], weight))
    rows, terms = lexicon.row_of[given.words["term"]], asked.words["term"]
    free = np.ones(len(passage), bool)
    free[list(partners.values())] = False
    # One single word for each term that the edges left out, the closest matches first.
    closest, covered = lexicon.similarity.max(0), set(terms[list(partners)].tolist())
    for word in np.argsort(-closest[terms], kind="stable").tolist():
        if len(passage) and terms[word] not in covered and closest[terms[word]] > 0:
            covered.add(terms[word])
            similarities = lexicon.similarity[rows, terms[word]] * free
            best = int(similarities.argmax())
            if word_match(similarities[best], asked.words[word], given.words[best], 1.0):
                partners[word], free[best] = best, False
    words = tuple(
        (own, other, float(lexicon.similarity[rows[other], terms[own]]))
        for own, other in sorted(partners.items())
    )
    return CommonSubgraph(words, tuple(edges), float(weights[chosen].sum()), complete and proven)
