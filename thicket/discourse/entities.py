"""Entity types on words."""

from ..graph import Mark, Parse

_TIMES = frozenset(
    """january february april june july august september october november december monday tuesday wednesday
    thursday friday saturday sunday today yesterday tomorrow""".split()
)


def entity_marks(parse: Parse) -> list[int]:
    """For each word, the `Mark` of its entity type, or 0."""
    marks = [0] * len(parse)
    for word, lemma in enumerate(parse.lemmas):
        if lemma in _TIMES or (lemma.isdigit() and len(lemma) == 4 and lemma[:2] in ("18", "19", "20")):
            marks[word] = Mark.TIME.value
        elif parse.upos[word] == "NUM":
            marks[word] = Mark.QUANTITY.value
    return marks
