"""The parse thicket: dependency trees joined by discourse arcs (Galitsky 2017)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from . import binary
from .labels import (
    DEPRELS,
    MARKERS,
    RHETORICAL_RELATIONS,
    UPOS,
    XPOS,
    AnswerType,
    ArcKind,
    Function,
    Mark,
    Role,
    Status,
    WordKind,
)
from .parse import Arc, Edge, Parse, Quantity, Unit
from .tables import DTYPES, Tables, frozen

if TYPE_CHECKING:
    import networkx as nx

_UPOS, _XPOS, _DEPRELS, _RELATIONS, _MARKERS = (
    {label: number for number, label in enumerate(labels)}
    for labels in (UPOS, XPOS, DEPRELS, RHETORICAL_RELATIONS, MARKERS)
)


class Layers(NamedTuple):
    """What analysis lays over a parse. The first five have an entry for each word."""

    keys: Sequence[int]
    kinds: Sequence[int]
    marks: Sequence[int]
    status: Sequence[int]
    cues: Sequence[int]
    arcs: Sequence[Arc]
    units: Sequence[Unit]
    edges: Sequence[Edge]
    quantities: Sequence[Quantity]
    answer_type: AnswerType


class Embedding(NamedTuple):
    """What an encoder makes of a parse. The first three have a row for each word."""

    codes: np.ndarray
    weights: np.ndarray
    attention: np.ndarray
    part_ends: np.ndarray
    part_vectors: np.ndarray
    encoder: int


def edge_rows(
    edges: Sequence[Edge], part_ends: Sequence[int] | np.ndarray
) -> tuple[list[tuple], list[tuple]]:
    """The rows of the edge table and of the part table. An edge belongs to the part where it is last said."""
    part_of = np.searchsorted(part_ends, [max(e.head_mention, e.dependent_mention) for e in edges], "right")
    order = np.argsort(part_of, kind="stable").tolist()
    rows = [
        (head, dependent - head, near - head, far - head, role, _MARKERS[marker], via or 0)
        for head, dependent, role, marker, near, far, via in map(edges.__getitem__, order)
    ]
    return rows, list(zip(part_ends, np.bincount(part_of, minlength=len(part_ends)).cumsum(), strict=True))


def _named(names: Sequence[str], numbers: np.ndarray) -> tuple[str, ...]:
    return tuple([names[number] for number in numbers.tolist()])


def rhetorical_arcs(units: Sequence[Unit]) -> list[Arc]:
    return [Arc(ArcKind.RHETORIC, u.head, units[u.parent].head, u.relation) for u in units if u.parent >= 0]


@dataclass(frozen=True, eq=False)
class Thicket:
    """Frozen and array-backed. The matcher reads `tables`; the other views are built at first use."""

    text: str
    tables: Tables = field(repr=False)
    lemma_lines: bytes = field(repr=False)
    answer_type: AnswerType
    encoder: int = 0  # Identifies the encoder of its vectors. 0 if it has none, as in format 1.
    # Drawing belongs to a later layer, which puts its function here.
    draw: ClassVar[Callable[[Thicket], str] | None] = None

    @classmethod
    def pack(cls, parse: Parse, layers: Layers, embedding: Embedding) -> Thicket:
        keys = dict(zip(parse.lemmas, layers.keys, strict=True))
        numbers = {lemma: number for number, lemma in enumerate(keys)}
        firsts = {sentence.start for sentence in parse.sentences}
        words = zip(
            [start - end for start, end in zip(parse.starts, (0, *parse.ends), strict=False)],
            [end - start for start, end in zip(parse.starts, parse.ends, strict=True)],
            [numbers[lemma] for lemma in parse.lemmas],
            [head - word if head >= 0 else 0 for word, head in enumerate(parse.heads)],
            layers.marks,
            [_UPOS.get(tag, 0) for tag in parse.upos],
            [_XPOS.get(tag, 0) for tag in parse.xpos],
            [_DEPRELS.get(name) or _DEPRELS.get(name.partition(":")[0], 0) for name in parse.deprels],
            [word in firsts for word in range(len(parse))],
            layers.kinds,
            embedding.weights.tolist(),
            embedding.attention.tolist(),
            layers.status,
            layers.cues,
            strict=True,
        )
        edges, parts = edge_rows(layers.edges, embedding.part_ends)
        tables = frozen(
            list(words),
            list(keys.values()),
            [(arc.source, arc.target, arc.kind) for arc in layers.arcs if arc.kind != ArcKind.RHETORIC],
            [
                (u.end, u.head, u.parent, _RELATIONS[u.relation], u.satellite, u.function)
                for u in layers.units
            ],
            edges,
            list(map(tuple, layers.quantities)),
            parts,
            embedding.codes.ravel(),
            embedding.part_vectors.ravel(),
        )
        lemma_lines = "".join(f"{lemma}\n" for lemma in keys).encode()
        return cls(parse.text, tables, lemma_lines, layers.answer_type, embedding.encoder)

    @classmethod
    def empty(cls) -> Thicket:
        return cls("", Tables(*(np.frombuffer(b"", dtype) for dtype in DTYPES)), b"", AnswerType.NONE)

    @classmethod
    def from_bytes(cls, data: bytes, text: str) -> Thicket:
        """The inverse of `to_bytes`. Raises `FormatError` for damaged bytes and for those of another text."""
        return cls(text, *binary.decode(text, data))

    def to_bytes(self) -> bytes:
        """The analysis without its text, which the caller already keeps."""
        return binary.encode(self.text, self.tables, self.lemma_lines, self.answer_type, self.encoder)

    def __len__(self) -> int:
        return len(self.tables.words)

    def __reduce__(self) -> tuple[object, tuple[bytes, str]]:
        return Thicket.from_bytes, (self.to_bytes(), self.text)

    def _repr_html_(self) -> str | None:
        return Thicket.draw and Thicket.draw(self)

    @property
    def keys(self) -> np.ndarray:
        """For each word, the number that identifies its stem, or a number's value."""
        return self.tables.terms["key"].take(self.tables.words["term"])

    @property
    def content(self) -> np.ndarray:
        """For each word, whether it is a content word."""
        return self.tables.words["kind"] == WordKind.CONTENT

    @property
    def parts(self) -> list[range]:
        """The words of each part. A text of up to about 250 words has one."""
        return [range(*ends) for ends in pairwise([0, *self.tables.parts["end"].tolist()])]

    @cached_property
    def status(self) -> tuple[Status, ...]:
        return tuple(map(Status, self.tables.words["status"].tolist()))

    @cached_property
    def quantities(self) -> tuple[Quantity, ...]:
        return tuple(Quantity(*row) for row in self.tables.quantities.tolist())

    @cached_property
    def parse(self) -> Parse:
        words, lemmas = self.tables.words, self.lemma_lines.decode().split("\n")
        ends = np.cumsum(words["gap"] + words["length"])
        firsts = [*np.flatnonzero(words["opens"]).tolist(), len(words)]
        return Parse(
            text=self.text,
            starts=tuple((ends - words["length"]).tolist()),
            ends=tuple(ends.tolist()),
            lemmas=_named(lemmas, words["term"]),
            upos=_named(UPOS, words["upos"]),
            xpos=_named(XPOS, words["xpos"]),
            heads=tuple(np.where(words["head"], np.arange(len(words)) + words["head"], -1).tolist()),
            deprels=_named(DEPRELS, words["deprel"]),
            sentences=tuple(range(start, end) for start, end in pairwise(firsts)),
        )

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(map(Mark, self.tables.words["marks"].tolist()))

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        units, start = [], 0
        for end, head, parent, relation, satellite, function in self.tables.units.tolist():
            name = RHETORICAL_RELATIONS[relation]
            units.append(Unit(start, end, head, parent, name, bool(satellite), Function(function)))
            start = end
        return tuple(units)

    @cached_property
    def arcs(self) -> tuple[Arc, ...]:
        stored = [Arc(ArcKind(kind), source, target) for source, target, kind in self.tables.arcs.tolist()]
        return (*stored, *rhetorical_arcs(self.units))

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return self.edges_at(slice(None))

    def edges_at(self, rows: np.ndarray | slice) -> tuple[Edge, ...]:
        return tuple(
            Edge(
                h,
                h + dependent,
                Role(role),
                MARKERS[marker],
                h + near,
                h + far,
                ArcKind(via) if via else None,
            )
            for h, dependent, near, far, role, marker, via in self.tables.edges[rows].tolist()
        )

    def to_networkx(self) -> nx.MultiDiGraph:
        """A node for each word; an edge for each dependency (head to dependent) and each discourse arc."""
        import networkx as nx

        parse, graph = self.parse, nx.MultiDiGraph()
        columns = {
            "form": parse.forms,
            "lemma": parse.lemmas,
            "upos": parse.upos,
            "xpos": parse.xpos,
            "start": parse.starts,
            "end": parse.ends,
            "sentence": parse.sentence_of,
        }
        for word in range(len(parse)):
            graph.add_node(word, **{name: column[word] for name, column in columns.items()})
        for word, head in enumerate(parse.heads):
            if head >= 0:
                graph.add_edge(head, word, kind="dependency", label=parse.deprels[word])
        for arc in self.arcs:
            graph.add_edge(arc.source, arc.target, kind=arc.kind.name.lower(), label=arc.label)
        return graph
