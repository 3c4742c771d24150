"""Discourse units and the discourse tree over them."""

from ..graph import Parse, Unit

_RELATIONS = {"advcl": "context", "acl": "elaboration", "parataxis": "joint", "conj": "joint"}


def discourse_units(parse: Parse) -> list[Unit]:
    """Units tile the words and never cross a sentence."""
    units: list[Unit] = []
    previous = -1
    for sentence in parse.sentences:
        order = [word for word in sentence if parse.heads[word] < 0]
        owner = {word: word for word in order}
        for head in order:
            for word in parse.children[head]:
                opens = parse.deprels[word].partition(":")[0] in _RELATIONS and parse.upos[word] == "VERB"
                owner[word] = word if opens else owner[head]
                order.append(word)
        rank = {word: position for position, word in enumerate(order)}
        starts = [w for w in sentence if w == sentence.start or owner[w] != owner[w - 1]]
        spans = [range(start, end) for start, end in zip(starts, [*starts[1:], sentence.stop], strict=True)]
        unit_of = {word: len(units) + number for number, span in enumerate(spans) for word in span}
        for span in spans:
            head = min(span, key=rank.__getitem__)
            governor = parse.heads[head]
            parent = unit_of[governor] if governor >= 0 else previous
            relation = _RELATIONS.get(parse.deprels[head].partition(":")[0], "same-unit")
            if governor < 0:
                relation = "elaboration" if parent >= 0 else "root"
            satellite = relation not in ("root", "joint", "same-unit")
            units.append(Unit(span.start, span.stop, head, parent, relation, satellite))
        previous = unit_of[order[0]]
    return units
