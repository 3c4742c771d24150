"""From a common subgraph to its explanation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from ...graph import Arc, Edge, Role, Thicket
from ...matching.generalization import CommonPhrase, common_phrases, generalize_words
from .constraints import unmet_constraints
from .records import Bridge, Explanation, Link, Pair, Phrase, Span, Trace
from .routes import Routes

if TYPE_CHECKING:
    from ...matching.subgraph import CommonSubgraph
    from ...meaning.rarity import Rarity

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
    common = common_phrases(question, passage, subgraph.words, subgraph.edges)
    common.sort(key=lambda phrase: not phrase.edges)
    phrases = tuple(_phrase(question, passage, phrase) for phrase in common)
    constraints, unmet_words = unmet_constraints(question, passage, common, rarity.of(question).tolist())
    traces, bridges = [], []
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
        unmet = unmet_words if side == 0 else frozenset()
        traces.append(
            Trace(thicket, phrase_of, linked, referents, unmet, frozenset(dependencies), frozenset(carried))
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
        unmet=constraints,
        traces=(traces[0], traces[1]),
    )


def _phrase(question: Thicket, passage: Thicket, phrase: CommonPhrase) -> Phrase:
    def pair(word: int, other: int) -> Pair:
        shared = generalize_words(question, word, passage, other)
        # The matcher accepts fainter likenesses of meaning than generalization has a name for.
        relation = shared.relation if shared and shared.relation != "tag" else "similar"
        return Pair(Span.of(question.parse, word), Span.of(passage.parse, other), relation)

    def ends(thicket: Thicket, edge: Edge) -> tuple[Span, Span]:
        return Span.of(thicket.parse, edge.head), Span.of(thicket.parse, edge.dependent)

    return Phrase(
        text=phrase.text,
        question=Span.covering(question.parse, phrase.first),
        passage=Span.covering(passage.parse, phrase.second),
        pairs=tuple(pair(word, other) for word, other, _ in phrase.words),
        links=tuple(Link(a.role.name.lower(), ends(question, a), ends(passage, b)) for a, b in phrase.edges),
    )


def _members(
    common: Sequence[CommonPhrase], side: int
) -> tuple[dict[int, int], frozenset[int], dict[int, int]]:
    """One text's words with their phrase, those that an edge joins, and what its mentions stand for."""
    phrase_of: dict[int, int] = {}
    linked, referents = set(), {}
    for number, phrase in enumerate(common, 1):
        words = [(word, other)[side] for word, other, _ in phrase.words]
        for edge in (edges[side] for edges in phrase.edges):
            for mention, word in ((edge.head_mention, edge.head), (edge.dependent_mention, edge.dependent)):
                # A discourse edge's mentions are the ends of its arc, and do not name its words.
                if mention != word and edge.role != Role.DISCOURSE:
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
