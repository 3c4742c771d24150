"""The edges that the matcher sees: dependencies, and short paths through discourse arcs folded into edges.

Folding happens once, at analysis time. The matcher then compares edge with edge, and a question's edge can
still match a passage that spreads the same fact over two sentences.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..graph import Arc, ArcKind, Edge, Parse, Role
from ..syntax.roles import is_content

_MOST_NAMES = 2  # Of one entity: enough for "the kettle" and "the appliance".
_MOST_TOPICS = 2
_ARGUMENTS, _DESCRIPTIONS = {Role.SUBJECT, Role.OBJECT}, {Role.ATTRIBUTE, Role.IDENTITY}

StandIn = tuple[int, ArcKind | None]


def _stand_ins(parse: Parse, arcs: Sequence[Arc], content: list[bool]) -> list[Sequence[StandIn]]:
    """For each word, the content words that it stands for. Mentions that share a lemma become one node."""
    result: list[Sequence[StandIn]] = [((word, None),) if kept else () for word, kept in enumerate(content)]
    for kind, source, target, _ in sorted(arcs, key=lambda arc: arc.source):
        if kind in (ArcKind.COREFERENCE, ArcKind.SAME_ENTITY):
            earlier = [(word, kind) for word, _ in result[target]]
            repeated = [name for name in earlier if parse.lemmas[name[0]] == parse.lemmas[source]]
            names = [*(repeated or result[source]), *earlier]
            result[source] = list(dict.fromkeys(names))[:_MOST_NAMES]
    return result


def _discourse_edges(parse: Parse, arcs: Sequence[Arc], edges: list[Edge]) -> Iterator[Edge]:
    """An arc across sentences joins its two ends, and its source to what the target's clause is about."""
    topics = defaultdict(list)
    for edge in edges:
        if edge.role in _ARGUMENTS:
            topics[edge.head].append(edge.dependent)
        elif edge.role in _DESCRIPTIONS:
            topics[edge.dependent].append(edge.head)
    for kind, source, target, _ in arcs:
        if kind == ArcKind.SUB_ENTITY:
            yield Edge(source, target, Role.NOMINAL, "", source, target, kind)
        elif (
            kind in (ArcKind.RHETORIC, ArcKind.ACTION)
            and parse.sentence_of[source] != parse.sentence_of[target]
        ):
            for word in (target, *topics[target][:_MOST_TOPICS]):
                yield Edge(word, source, Role.DISCOURSE, "", target, source, kind)


def thicket_edges(parse: Parse, direct: list[Edge], arcs: Sequence[Arc]) -> list[Edge]:
    """From the `direct` edges of `content_edges`, those between content words. Pronouns give way to nouns."""
    stand_ins = _stand_ins(parse, arcs, [is_content(parse, word) for word in range(len(parse))])
    edges: dict[tuple[int, int, Role], Edge] = {}
    for edge in (*direct, *_discourse_edges(parse, arcs, direct)):
        for head, head_via in stand_ins[edge.head]:
            for dependent, dependent_via in stand_ins[edge.dependent]:
                if head != dependent:
                    via = head_via or dependent_via  # None if both words stand for themselves.
                    own = Edge(head, dependent, *edge[2:6], edge.via or via) if via else edge
                    edges.setdefault((head, dependent, edge.role), own)
    return list(edges.values())
