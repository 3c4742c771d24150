"""Search by context: whether a question's words belong together in a passage, or merely occur in it."""

from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

import networkx as nx

from ...errors import InputError
from ...graph import ArcKind, Thicket
from ...syntax.roles import is_content
from .recombination import contexts

# The discourse tree joins every sentence to some other. These relations say only that the text goes on.
_LOOSE = frozenset({"joint", "elaboration", "organization", "context", "evaluation"})


def together(question: Thicket, passage: Thicket, within: str = "context") -> float:
    """The largest share of the question's distinct content words that one part of the passage holds.

    `within` names the parts: "context", or "connected" for sentences that discourse arcs join. Words are
    compared by their stems. A question with no content word gives 0.
    """
    if within not in _PARTS:
        raise InputError(f"Words cannot be sought within {within!r}. Choose {' or '.join(_PARTS)}.")
    parse = question.parse
    wanted = {key for word, key in enumerate(word_keys(question)) if is_content(parse, word)}
    keys = word_keys(passage)
    if wanted.isdisjoint(keys):
        return 0.0
    known = _KNOWN.setdefault(passage, {})
    if within not in known:
        known[within] = [frozenset(keys[word] for word in part) for part in _PARTS[within](passage)]
    return max((len(wanted & part) for part in known[within]), default=0) / len(wanted)


def word_keys(thicket: Thicket) -> list[int]:
    """For each word, the number that identifies its stem."""
    return thicket.tables.terms["key"][thicket.tables.words["term"]].tolist()


def connected_parts(thicket: Thicket) -> list[list[int]]:
    """The words of each group of sentences that reference, entity, action or close rhetorical arcs join."""
    parse = thicket.parse
    graph = nx.empty_graph(len(parse.sentences))
    graph.add_edges_from(
        (parse.sentence_of[arc.source], parse.sentence_of[arc.target])
        for arc in thicket.arcs
        if arc.kind != ArcKind.RHETORIC or arc.label not in _LOOSE
    )
    return [
        [word for sentence in sorted(members) for word in parse.sentences[sentence]]
        for members in nx.connected_components(graph)
    ]


_PARTS: dict[str, Callable[[Thicket], Iterable[Iterable[int]]]] = {
    "context": lambda thicket: (context.words for context in contexts(thicket.parse, thicket.arcs)),
    "connected": connected_parts,
}
# A passage is decomposed once, and its parts live as long as its thicket does.
_KNOWN: WeakKeyDictionary[Thicket, dict[str, list[frozenset[int]]]] = WeakKeyDictionary()
