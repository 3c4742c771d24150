"""The discourse arcs that carried a match from one sentence to another."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from ..graph import Arc, ArcKind, Edge, Role, Thicket
from .phrases import Piece
from .records import Bridge, Link, Phrase
from .spans import Span

SIDES: tuple[Literal["question", "passage"], ...] = "question", "passage"
CROSSINGS = ArcKind.SUB_ENTITY, ArcKind.RHETORIC, ArcKind.ACTION  # Such an arc is an edge in itself.


def _arcs(text: Thicket, edge: Edge, referents: Mapping[int, int]) -> Iterator[Arc]:
    """A chain of mentions counts as one arc."""
    ends = edge.head_mention, edge.dependent_mention
    for mention, word in zip(ends, edge[:2], strict=True):
        if referents.get(mention) == word:
            kind = ArcKind.SAME_ENTITY if edge.via == ArcKind.SAME_ENTITY else ArcKind.COREFERENCE
            yield Arc(ArcKind.COREFERENCE if text.parse.upos[mention] == "PRON" else kind, mention, word)
    if edge.via in CROSSINGS:
        source, target = ends[::-1] if edge.role == Role.DISCOURSE else ends
        labels = (unit.relation for unit in text.units if unit.head == source)
        yield Arc(edge.via, source, target, next(labels, "") if edge.via == ArcKind.RHETORIC else "")


def carried_links(
    text: Thicket, side: int, pieces: Sequence[Piece], phrases: Sequence[Phrase]
) -> dict[Arc, list[Link]]:
    carried = defaultdict(list)
    for piece, phrase in zip(pieces, phrases, strict=True):
        referents = dict(piece.referents(side))
        for edges, link in zip(piece.edges, phrase.links, strict=True):
            for arc in _arcs(text, edges[side], referents):
                carried[arc].append(link)
    return carried


def told_bridges(text: Thicket, side: int, carried: Mapping[Arc, list[Link]]) -> Iterator[Bridge]:
    parse = text.parse
    for arc, links in carried.items():
        if parse.sentence_of[arc.source] != parse.sentence_of[arc.target]:
            source, target = Span.of(parse, arc.source), Span.of(parse, arc.target)
            yield Bridge(SIDES[side], arc.kind.name.lower(), arc.label, source, target, tuple(links))
