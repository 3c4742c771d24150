"""From a common subgraph to its explanation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from ..graph import Arc, Thicket
from .constraints import Shortfall
from .generalization import CommonPhrase
from .mentions import mentions_in
from .phrases import cut_into_phrases, described
from .records import Bridge, Explanation, Link, Span, Trace
from .routes import Routes

if TYPE_CHECKING:
    from ..matching.subgraph import CommonSubgraph
    from ..meaning.idf import Rarity

_SIDES: tuple[Literal["question", "passage"], ...] = "question", "passage"


def explain(
    question: Thicket,
    passage: Thicket,
    *,
    score: float,
    shares: Mapping[str, float],
    subgraph: CommonSubgraph,
    rarity: Rarity,
) -> Explanation:
    """Nothing is matched again here: the phrases are the pieces of the subgraph that was scored."""
    common = cut_into_phrases(question, passage, subgraph)
    phrases = described(question, passage, common)
    shortfall = Shortfall(question, passage, common, rarity.of(question).tolist())
    traces: list[Trace] = []
    bridges: list[Bridge] = []
    for side, thicket in enumerate((question, passage)):
        routes, dependencies = Routes(thicket), set()
        carried: defaultdict[Arc, list[Link]] = defaultdict(list)
        for phrase, told in zip(common, phrases, strict=True):
            for edges, link in zip(phrase.edges, told.links, strict=True):
                for step in dict.fromkeys(routes.of(edges[side])):
                    if isinstance(step, Arc):
                        carried[step].append(link)
                    else:
                        dependencies.add(step)
        phrase_of, linked, referents = _members(common, side)
        traces.append(
            Trace(
                thicket,
                phrase_of,
                linked,
                referents,
                missing=shortfall.missing if side == 0 else frozenset(),
                disputed=shortfall.disputed[side],
                dependencies=frozenset(dependencies),
                arcs=frozenset(carried),
            )
        )
        bridges += _bridges(thicket, side, carried)
    return Explanation(
        question=question.text,
        passage=passage.text,
        score=float(score),
        shares={name: float(share) for name, share in shares.items()},
        exact=bool(subgraph.exact),
        phrases=phrases,
        bridges=tuple(bridges),
        unmet=shortfall.constraints,
        traces=(traces[0], traces[1]),
    )


def _members(
    common: Sequence[CommonPhrase], side: int
) -> tuple[dict[int, int], frozenset[int], dict[int, int]]:
    """One text's words with their phrase, those that an edge joins, and what its mentions stand for."""
    phrase_of: dict[int, int] = {}
    linked: set[int] = set()
    referents: dict[int, int] = {}
    for number, phrase in enumerate(common, 1):
        words = [(word, other)[side] for word, other, _ in phrase.words]
        for edge in (edges[side] for edges in phrase.edges):
            for mention, word in mentions_in(edge):
                if mention != word:
                    referents[mention] = word
                    words.append(mention)
        for word in words:
            phrase_of.setdefault(word, number)
        linked.update(words if phrase.edges else ())
    return phrase_of, frozenset(linked), referents


def _bridges(thicket: Thicket, side: int, carried: Mapping[Arc, list[Link]]) -> Iterator[Bridge]:
    parse = thicket.parse
    for arc in sorted(carried, key=lambda arc: (arc.source, arc.target, arc.kind)):
        if parse.sentence_of[arc.source] != parse.sentence_of[arc.target]:
            source, target = Span.of(parse, arc.source), Span.of(parse, arc.target)
            yield Bridge(_SIDES[side], arc.kind.name.lower(), arc.label, source, target, tuple(carried[arc]))
