"""Which way something goes: its source and its goal, and whether it comes in or goes out."""

from ...graph import Parse
from .bits import BIT, by_word

_OF_PHRASE = by_word(SOURCE="from off out", GOAL="to into onto towards toward")
# What a verb's object is, where the verb says so itself.
_OF_OBJECT = by_word(
    SOURCE="leave quit exit replace swap exchange convert change switch trade turn upgrade downgrade",
    GOAL="join enter reach become",
)
_OF_CLAUSE = by_word(
    INWARD="receive get come arrive borrow buy import accept bring collect incoming inbound download",
    OUTWARD="send give go leave lend sell export offer pay owe outgoing outbound upload",
)
_OF_PARTICLE = by_word(INWARD="in", OUTWARD="out off away")
_DIRECTED = BIT.SOURCE | BIT.GOAL


def label_directions(parse: Parse, status: list[int]) -> None:
    lemmas = parse.lemmas
    for word, (lemma, head, relation) in enumerate(zip(lemmas, parse.heads, parse.deprels, strict=True)):
        if lemma in _OF_CLAUSE:
            adjective = relation == "amod" and parse.upos[word] == "ADJ"
            below = {parse.deprels[child] for child in parse.children[word]}
            given = {"aux:pass", "obj"} <= below  # "I was given a key."
            status[head if adjective else word] |= BIT.INWARD if given else _OF_CLAUSE[lemma]
        if head < 0:
            continue
        if relation in ("compound:prt", "advmod"):
            status[head] |= _OF_PARTICLE.get(lemma, 0)
        elif relation in ("obj", "nsubj:pass"):
            status[word] |= _OF_OBJECT.get(lemmas[head], 0)
        elif relation == "case" or (relation == "mark" and lemma == "to" and parse.upos[head] != "VERB"):
            governor = parse.heads[head]
            if lemma in _OF_PHRASE and lemmas[word - 1] not in ("apart", "aside", "prior", "due", "up"):
                status[head] = status[head] & ~_DIRECTED | _OF_PHRASE[lemma]
            elif lemma in ("for", "with") and governor >= 0 and _exchanges(parse, governor):
                status[head] |= BIT.GOAL


def _exchanges(parse: Parse, word: int) -> bool:
    """Whether the word is a verb such as "swap", or its object, to which parsers attach "for" as often."""
    verb = parse.heads[word] if parse.deprels[word] == "obj" else word
    return _OF_OBJECT.get(parse.lemmas[verb]) == BIT.SOURCE
