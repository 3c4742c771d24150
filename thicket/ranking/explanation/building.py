"""From a common subgraph to its explanation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

from ...graph import Arc, Edge, Parse, Thicket
from ...matching.alignment import relation
from ...matching.generalization import CommonPhrase, common_phrases, generalize_words
from .constraints import Shortfall
from .mentions import at_mentions, mentions_in
from .records import Bridge, Explanation, Link, Pair, Phrase, Span, Trace
from .routes import Routes

if TYPE_CHECKING:
    from ...matching.subgraph import CommonSubgraph
    from ...meaning.rarity import Rarity

_SIDES: tuple[Literal["question", "passage"], ...] = "question", "passage"
_MODIFIERS = frozenset({"amod", "compound", "compound:prt", "flat", "nummod"})
_NEGATIONS = frozenset({"no", "not", "never"})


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
    common = at_mentions(question, passage, common_phrases(question, passage, subgraph.words, subgraph.edges))
    common.sort(key=lambda phrase: not phrase.edges)
    phrases = _phrases(question, passage, common)
    shortfall = Shortfall(question, passage, common, rarity.of(question).tolist())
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


def _modified(parse: Parse, words: Iterable[int]) -> list[int]:
    """The words with the adjectives, numbers, nouns and negations that modify them."""
    heads = set(words)
    children = (child for word in heads for child in parse.children[word])
    return sorted(
        heads | {w for w in children if parse.deprels[w] in _MODIFIERS or parse.lemmas[w] in _NEGATIONS}
    )


def _phrases(question: Thicket, passage: Thicket, common: Sequence[CommonPhrase]) -> tuple[Phrase, ...]:
    def pair(word: int, other: int) -> Pair:
        shared = generalize_words(question, word, passage, other)
        # The matcher accepts fainter likenesses of meaning than generalization has a name for.
        label = shared.relation if shared and shared.relation != "tag" else "similar"
        return Pair(Span.of(question.parse, word), Span.of(passage.parse, other), label)

    def ends(thicket: Thicket, edge: Edge) -> tuple[Span, Span]:
        return Span.of(thicket.parse, edge.head), Span.of(thicket.parse, edge.dependent)

    groups = [
        (
            _modified(passage.parse, (other for _, other, _ in phrase.words)),
            _modified(question.parse, (word for word, _, _ in phrase.words)),
        )
        for phrase in common
    ]
    labels = [relation(passage, theirs, question, ours) for theirs, ours in groups]
    return tuple(
        Phrase(
            text=phrase.text,
            question=Span.covering(question.parse, (*phrase.first, *ours)),
            passage=Span.covering(passage.parse, (*phrase.second, *theirs)),
            relation=label,
            pairs=tuple(pair(word, other) for word, other, _ in phrase.words),
            links=tuple(
                Link(a.role.name.lower(), ends(question, a), ends(passage, b)) for a, b in phrase.edges
            ),
        )
        for phrase, (theirs, ours), label in zip(common, groups, labels, strict=True)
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
