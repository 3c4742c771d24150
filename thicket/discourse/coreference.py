"""Arcs between mentions of one entity."""

from collections.abc import Sequence

from ..graph import Arc, ArcKind, Parse

_PLURAL = {"it": False, "its": False, "they": True, "them": True, "their": True}


def reference_arcs(parse: Parse, marks: Sequence[int]) -> list[Arc]:
    """Coreference arcs, each from a mention's head to an earlier one's."""
    arcs = []
    latest: dict[bool, int] = {}
    for word, form in enumerate(parse.forms):
        plural = _PLURAL.get(form.lower())
        if plural is not None and plural in latest and parse.deprels[word] != "expl":
            arcs.append(Arc(ArcKind.COREFERENCE, word, latest[plural]))
        elif parse.upos[word] in ("NOUN", "PROPN") and parse.deprels[word].startswith(("nsubj", "obj")):
            latest[parse.xpos[word].endswith("S")] = word
    return arcs
