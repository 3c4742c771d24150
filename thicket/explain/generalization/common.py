"""Common phrases: pieces of a match, put into words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...graph import ArcKind, Edge, Mark, Parse, Role, Thicket
from .scopes import Scope, comparable
from .subgraph import CommonSubgraph, Conflict, subgraphs
from .weighing import Piece, pieces_of, stems_and_idf

EdgePair = tuple[Edge, Edge, float]
_BEFORE = (Role.SUBJECT, Role.NUMBER, Role.ATTRIBUTE, Role.NOMINAL)
_REFERENCE = (ArcKind.COREFERENCE, ArcKind.SAME_ENTITY)
_JOINTS = {Role.CONJUNCT: "and", Role.DISCOURSE: "…"}
_KINDS = {
    "NOUN": "noun",
    "PROPN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "NUM": "number",
}
_GAP = 3  # A quotation bridges this many unmatched words, and marks a longer gap.


@dataclass(frozen=True)
class CommonPhrase:
    """Connected words that two texts share.

    `text` reads subject, verb, object whatever the voice; where the texts use different words it has both,
    as "buy/purchase". `first_text` and `second_text` quote each text.
    """

    text: str
    kind: str  # By its head: noun, verb, adjective, adverb, number or other.
    words: tuple[tuple[int, int, float], ...]  # (first word, second word, similarity), in the first's order.
    edges: tuple[tuple[Edge, Edge], ...]
    first: tuple[int, ...]  # Where it is said in the first text, pronouns included.
    second: tuple[int, ...]
    first_text: str
    second_text: str
    arcs: tuple[ArcKind, ...]  # The kinds that it crosses in either text. A thicket phrase has one or more.
    conflicts: tuple[Conflict, ...]
    weight: float  # The IDF of the first text's words and edges, less what the conflicts cost.

    def __str__(self) -> str:
        kinds = dict.fromkeys(conflict.kind for conflict in self.conflicts)
        return f"{self.text} (conflict: {', '.join(kinds)})" if kinds else self.text


def _whereabouts(
    text: Thicket, words: Iterable[int], edges: list[Edge]
) -> tuple[tuple[int, ...], set[ArcKind]]:
    """Where a phrase is said, and the arcs that it needs.

    A repeated noun's edges all hang on its first mention. A phrase that uses only a later one omits it.
    """
    places: dict[int, set[int]] = {word: set() for word in words}
    for edge in edges:
        places[edge.head].add(edge.head_mention)
        places[edge.dependent].add(edge.dependent_mention)
    keys, _ = stems_and_idf(text)
    for word, mentions in places.items():
        if all(keys[mention] != keys[word] for mention in mentions):
            mentions.add(word)
    arcs = {
        edge.via
        for edge in edges
        if edge.via
        and (edge.via not in _REFERENCE or len(places[edge.head]) + len(places[edge.dependent]) > 2)
    }
    return tuple(sorted(set().union(*places.values()))), arcs


def quotation(parse: Parse, words: Iterable[int], gap: int = _GAP) -> str:
    """The text around words given in order, on one line, with "…" for what lies between distant ones."""
    runs: list[list[int]] = []
    for word in words:
        if runs and word - runs[-1][1] <= gap:
            runs[-1][1] = word + 1
        else:
            runs.append([word, word + 1])
    return " ".join(" … ".join(parse.quote(*run) for run in runs).split())


def _spelling(a: Thicket, word: int, b: Thicket, other: int) -> str:
    form, lemma = a.parse.forms[word], a.parse.lemmas[word]
    same = stems_and_idf(a)[0][word] == stems_and_idf(b)[0][other]
    if a.parse.upos[word] in ("PROPN", "NUM") and same:
        text = form
    elif form.lower() == b.parse.forms[other].lower() and a.parse.upos[word] != "VERB":
        text = form if form == b.parse.forms[other] and form[1:] != form[1:].lower() else form.lower()
    else:
        text = lemma if same else f"{lemma}/{b.parse.lemmas[other]}"
    return f"not {text}" if Mark.NEGATED in a.marks[word] & b.marks[other] else text


def _read_out(
    parse: Parse, root: int, below: dict[int, list[EdgePair]], spellings: dict[int, str]
) -> Iterator[str]:
    """One head with everything below it, which is taken out of `below`."""
    pending: list[int | str] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
            continue
        before: list[int | str] = []
        rest_of_name: list[int] = []
        after: list[int | str] = []
        for edge, other, _ in below.pop(item, ()):
            if parse.deprels[edge.dependent] == "flat":
                rest_of_name.append(edge.dependent)
            elif (edge.role in _BEFORE and not edge.marker) or (
                edge.role == Role.ADVERB and edge.dependent < item
            ):
                before.append(edge.dependent)
            else:
                marker = "/".join(dict.fromkeys(filter(None, (edge.marker, other.marker))))
                if "without" in marker:  # It says the negation already.
                    spellings[edge.dependent] = spellings[edge.dependent].removeprefix("not ")
                after += [marker or _JOINTS.get(edge.role, ""), edge.dependent]
        pending += reversed([*before, spellings[item], *rest_of_name, *after])


def _reading_order(match: EdgePair) -> tuple[int, int]:
    edge = match[0]
    return {Role.SUBJECT: 0, Role.NUMBER: 1, Role.OBJECT: 1}.get(edge.role, 2), edge.dependent


def put_into_words(a: Thicket, b: Thicket, piece: Piece) -> CommonPhrase:
    pairs = sorted(piece.words)
    spellings = {word: _spelling(a, word, b, other) for word, other in pairs}
    below = defaultdict(list)
    for edge_pair in sorted(piece.edges, key=_reading_order):
        below[edge_pair[0].head].append(edge_pair)
    dependents = {edge.dependent for edge, _, _ in piece.edges}
    heads = sorted(below, key=lambda word: (word in dependents, word)) or [pairs[0][0]]
    clauses = [
        " ".join(filter(None, _read_out(a.parse, head, below, spellings)))
        for head in heads
        if head in below or not piece.edges
    ]
    edges = tuple((edge, other) for edge, other, _ in piece.edges)
    first, our_arcs = _whereabouts(a, spellings, [edge for edge, _ in edges])
    second, their_arcs = _whereabouts(b, (other for _, other in pairs), [edge for _, edge in edges])
    return CommonPhrase(
        text="; ".join(clauses),
        kind=_KINDS.get(a.parse.upos[heads[0]], "other"),
        words=tuple((*pair, piece.words[pair]) for pair in pairs),
        edges=edges,
        first=first,
        second=second,
        first_text=quotation(a.parse, first),
        second_text=quotation(b.parse, second),
        arcs=tuple(sorted(our_arcs | their_arcs)),
        conflicts=piece.conflicts,
        weight=piece.weight,
    )


def common_phrases(
    first: Thicket,
    second: Thicket,
    words: Iterable[tuple[int, int, float]],
    edges: Iterable[tuple[Edge, Edge, float]] = (),
) -> list[CommonPhrase]:
    """The connected pieces of a given match, such as a `CommonSubgraph`'s words and edges, heaviest first.

    Each given word and edge is in a phrase: none is dropped as subsumed.
    """
    idf, disputes = stems_and_idf(first)[1], {}
    for subgraph in subgraphs(*map(Scope, comparable(first, second))):
        disputes.update(subgraph.conflicts)
    weighted = tuple((edge, other, (idf[edge.head] + idf[edge.dependent]) / 2) for edge, other, _ in edges)
    pieces = pieces_of(first, CommonSubgraph(tuple(words), weighted, 0.0, True, disputes))
    return [put_into_words(first, second, p) for p in sorted(pieces, key=lambda p: (-p.weight, min(p.words)))]
