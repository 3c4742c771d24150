"""A common subgraph cut into phrases that read well."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..graph import Edge, Parse, Role, Thicket
from ..matching.subgraph import CommonSubgraph
from .generalization import CommonPhrase, common_phrases, generalize_words
from .mentions import at_mentions, mentions_in
from .records import Link, Pair, Phrase, Span

_JOINTS = frozenset({Role.CONJUNCT, Role.DISCOURSE})
_MODIFIERS = frozenset({"amod", "compound", "compound:prt", "flat", "nummod"})
_NEGATIONS = frozenset({"no", "not", "never"})


def cut_into_phrases(question: Thicket, passage: Thicket, subgraph: CommonSubgraph) -> list[CommonPhrase]:
    """Connected pieces first, then single words.

    "And" and rhetorical arcs would join most of a match into one unreadable piece, so such an edge between
    two pieces is a phrase of its own.
    """
    pairs = {pair[0]: pair for pair in subgraph.words}
    firm = [match for match in subgraph.edges if _JOINTS.isdisjoint((match[0].role, match[1].role))]
    phrases = common_phrases(question, passage, subgraph.words, firm)
    home = {word: number for number, phrase in enumerate(phrases) for word, _, _ in phrase.words}
    jointed: set[int] = set()
    for edge, other, weight in subgraph.edges:
        if _JOINTS.isdisjoint((edge.role, other.role)):
            continue
        if (number := home[edge.head]) == home[edge.dependent]:
            phrases[number] = replace(phrases[number], edges=(*phrases[number].edges, (edge, other)))
        else:
            words = pairs[edge.head], pairs[edge.dependent]
            phrases += common_phrases(question, passage, words, [(edge, other, weight)])
            jointed.update(edge[:2])
    kept = [phrase for phrase in phrases if phrase.edges or phrase.words[0][0] not in jointed]
    return at_mentions(question, passage, sorted(kept, key=lambda phrase: not phrase.edges))


def _modified(parse: Parse, words: Iterable[int]) -> list[int]:
    """The words with the adjectives, numbers, nouns and negations that modify them."""
    heads = set(words)
    children = (child for word in heads for child in parse.children[word])
    return sorted(
        heads | {w for w in children if parse.deprels[w] in _MODIFIERS or parse.lemmas[w] in _NEGATIONS}
    )


def _only_rhetorical(phrase: CommonPhrase) -> bool:
    """The same words on either side of a rhetorical arc are no restatement."""
    return {edge.role for _, edge in phrase.edges} == {Role.DISCOURSE}


def described(question: Thicket, passage: Thicket, common: Sequence[CommonPhrase]) -> tuple[Phrase, ...]:
    from ..comparisons.alignment import relation

    def pair(word: int, other: int) -> Pair:
        shared = generalize_words(question, word, passage, other)
        # The matcher accepts fainter likenesses of meaning than generalization has a name for.
        label = shared.relation if shared and shared.relation != "tag" else "similar"
        return Pair(Span.of(question.parse, word), Span.of(passage.parse, other), label)

    def ends(thicket: Thicket, edge: Edge) -> tuple[Span, Span]:
        return Span.of(thicket.parse, edge.head), Span.of(thicket.parse, edge.dependent)

    def mentions(phrase: CommonPhrase, side: int) -> list[int]:
        return [mention for edges in phrase.edges for mention, _ in mentions_in(edges[side])]

    groups = [
        (
            _modified(passage.parse, (other for _, other, _ in phrase.words)),
            _modified(question.parse, (word for word, _, _ in phrase.words)),
        )
        for phrase in common
    ]
    labels = [
        "intersects" if _only_rhetorical(phrase) else relation(passage, theirs, question, ours)
        for phrase, (theirs, ours) in zip(common, groups, strict=True)
    ]
    return tuple(
        Phrase(
            text=phrase.text,
            question=Span.covering(question.parse, (*mentions(phrase, 0), *ours)),
            passage=Span.covering(passage.parse, (*mentions(phrase, 1), *theirs)),
            relation=label,
            pairs=tuple(pair(word, other) for word, other, _ in phrase.words),
            links=tuple(
                Link(a.role.name.lower(), ends(question, a), ends(passage, b)) for a, b in phrase.edges
            ),
        )
        for phrase, (theirs, ours), label in zip(common, groups, labels, strict=True)
    )
