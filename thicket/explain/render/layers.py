"""Every layer of a thicket as plain data."""

import io
from math import isfinite
from typing import Any

import networkx as nx

from ...discourse.actions.verbs import communicative_actions
from ...discourse.contexts.recombination import contexts
from ...graph import Quantity, Thicket
from ...syntax.clauses import find_clauses
from .characters import label_names, printable


def _bounds(quantity: Quantity) -> dict[str, float | None]:
    """None for an open end. They are stored with seven digits."""
    ends = {"low": quantity.low, "high": quantity.high}
    return {name: float(f"{value:.7g}") if isfinite(value) else None for name, value in ends.items()}


def thicket_dict(thicket: Thicket) -> dict[str, Any]:
    """Ready for JSON. Words are numbered from 0 through the text; `start` and `end` count characters.

    Clauses, contexts and communicative actions are not stored in a thicket, and are worked out here.
    """
    parse = thicket.parse

    def span(start: int, end: int) -> dict[str, Any]:
        characters = {"start": parse.starts[start], "end": parse.ends[end - 1]}
        return {"text": parse.quote(start, end), **characters, "first_word": start, "last_word": end - 1}

    return {
        "text": thicket.text,
        "answer_type": thicket.answer_type.name.lower(),
        "sentences": [span(words.start, words.stop) for words in parse.sentences],
        "parts": [span(words.start, words.stop) for words in thicket.parts],
        "words": [
            {
                "id": word,
                "text": parse.forms[word],
                "start": parse.starts[word],
                "end": parse.ends[word],
                "sentence": parse.sentence_of[word],
                "lemma": parse.lemmas[word],
                "upos": parse.upos[word],
                "xpos": parse.xpos[word],
                "head": parse.heads[word] if parse.heads[word] >= 0 else None,
                "deprel": parse.deprels[word],
                "marks": label_names(thicket.marks[word]),
                "status": label_names(thicket.status[word]),
            }
            for word in range(len(parse))
        ],
        "quantities": [
            {"word": quantity.word, "text": parse.forms[quantity.word], "unit": quantity.unit}
            | _bounds(quantity)
            for quantity in thicket.quantities
        ],
        "clauses": [
            span(clause.start, clause.end) | {"head": clause.head, "kind": clause.kind}
            for clause in find_clauses(parse)
        ],
        "contexts": [
            {"text": context.text, "words": list(context.words)} for context in contexts(parse, thicket.arcs)
        ],
        "arcs": [
            {
                "kind": arc.kind.name.lower(),
                "label": arc.label,
                "source": arc.source,
                "target": arc.target,
                "text": f"{parse.forms[arc.source]} -> {parse.forms[arc.target]}",
            }
            for arc in thicket.arcs
        ],
        "units": [
            {
                "id": number,
                **span(unit.start, unit.end),
                "head": unit.head,
                "parent": unit.parent if unit.parent >= 0 else None,
                "relation": unit.relation,
                "nuclearity": "satellite" if unit.satellite else "nucleus",
                "function": unit.function.name.lower(),
            }
            for number, unit in enumerate(thicket.units)
        ],
        "actions": [
            {"word": action.word, "verb": action.verb, "vector": list(action.vector)}
            for action in communicative_actions(parse)
        ],
        "edges": [
            edge._asdict() | {"role": edge.role.name.lower(), "via": edge.via and edge.via.name.lower()}
            for edge in thicket.edges
        ],
    }


def thicket_graphml(thicket: Thicket) -> str:
    """The networkx view, with each word's marks, status labels, quantity, discourse unit and part."""
    graph = thicket.to_networkx()
    graph.graph["answer_type"] = thicket.answer_type.name.lower()
    for number, unit in enumerate(thicket.units):
        for word in range(unit.start, unit.end):
            node = graph.nodes[word]
            node.update(form=printable(node["form"]), lemma=printable(node["lemma"]))
            node.update(unit=number, function=unit.function.name.lower())
            for name, labels in (("marks", thicket.marks[word]), ("status", thicket.status[word])):
                node[name] = " ".join(label_names(labels))
    for number, words in enumerate(thicket.parts):
        nx.set_node_attributes(graph, dict.fromkeys(words, number), "part")
    for quantity in thicket.quantities:
        graph.nodes[quantity.word].update({end: v for end, v in _bounds(quantity).items() if v is not None})
    # networkx would number edges within each pair of words, and GraphML wants their ids unique.
    for number, (_, _, attributes) in enumerate(graph.edges(data=True)):
        attributes["id"] = f"e{number}"
    stream = io.BytesIO()
    nx.write_graphml_xml(graph, stream, named_key_ids=True, edge_id_from_attribute="id")
    return stream.getvalue().decode()
