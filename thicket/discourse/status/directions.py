"""Which way something goes: its source and its goal, and whether it comes to the asker or leaves."""

from ...graph import Parse
from .bits import BIT, by_word
from .parties import Party, party_of

_OF_PHRASE = by_word(SOURCE="from off out", GOAL="to into onto towards toward")
_NO_DIRECTION = frozenset("apart aside prior due up next according similar compare".split())
# The object of these is what there was, and their "to", "for" or "with" what there will be.
_CHANGING = frozenset("replace swap exchange convert change switch trade turn upgrade downgrade".split())
# What a verb's object is, where the verb says so itself.
_OF_OBJECT = by_word(SOURCE=f"leave quit exit {' '.join(_CHANGING)}", GOAL="join enter reach become")
_RESULTING = frozenset("become make turn go".split())  # "Make it public", "go digital".
_RENDERING = frozenset("save export display show download want have".split())  # "Save it as a PDF."
# As the verb's subject sees it.
_OF_CLAUSE = by_word(
    INWARD="""receive get come arrive borrow buy purchase import accept bring collect inherit download
    incoming inbound""",
    OUTWARD="""send give go leave lend sell export offer pay owe donate grant supply post ship upload
    outgoing outbound""",
)
_OF_PARTY = by_word(
    INWARD="buyer purchaser borrower recipient receiver payee beneficiary heir importer",
    OUTWARD="seller vendor lender sender giver donor payer sponsor exporter",
)
_OF_PARTICLE = by_word(INWARD="in", OUTWARD="out off away")
_DIRECTED, _BOTH_WAYS = BIT.SOURCE | BIT.GOAL, BIT.INWARD | BIT.OUTWARD


def label_ends(parse: Parse, status: list[int]) -> None:
    """`SOURCE` and `GOAL`."""
    lemmas = parse.lemmas
    for word, (lemma, head, relation) in enumerate(zip(lemmas, parse.heads, parse.deprels, strict=True)):
        if head < 0:
            continue
        governor = parse.heads[head]
        if relation in ("obj", "nsubj:pass") and not status[word] & _DIRECTED:
            status[word] |= _OF_OBJECT.get(lemmas[head], 0)
        if relation in ("xcomp", "obj") and lemmas[head] in _RESULTING:
            if lemmas[head] == "become" or (relation == "xcomp" and parse.upos[word] != "VERB"):
                status[word] |= BIT.GOAL
                _label_origin(parse, head, word, status)
        elif relation == "nsubj" and lemmas[head] == "replace" and party_of(parse, word) == Party.THING:
            status[word] |= BIT.GOAL
        elif relation == "case" or (relation == "mark" and lemma == "to" and parse.upos[head] != "VERB"):
            # Parsers attach a verb's "for" to its object as often.
            verb = parse.heads[governor] if governor >= 0 and parse.deprels[governor] == "obj" else governor
            said = lemmas[verb] if verb >= 0 else ""
            if lemma in _OF_PHRASE and lemmas[word - 1] not in _NO_DIRECTION and lemmas[head] != "now":
                status[head] = status[head] & ~_DIRECTED | _OF_PHRASE[lemma]
            elif (lemma in ("for", "with") and _OF_OBJECT.get(said) == BIT.SOURCE) or (
                lemma == "as" and said in _RENDERING
            ):
                status[head] |= BIT.GOAL
            else:
                continue
            twins = governor >= 0 and lemmas[governor] == lemmas[head]  # "A joint loan to a sole loan".
            if status[head] & BIT.GOAL and governor >= 0 and (twins or said in _CHANGING or lemma == "as"):
                _label_origin(parse, governor, head, status)


def _label_origin(parse: Parse, governor: int, goal: int, status: list[int]) -> None:
    """What is changed into the goal is its source: a noun that governs it, or else a verb's argument."""
    below = {parse.deprels[child]: child for child in parse.children[governor] if child != goal}
    if parse.upos[governor] == "VERB":
        governor = below.get("obj", below.get("nsubj:pass", below.get("nsubj", -1)))
    if governor >= 0 and not status[governor] & _DIRECTED:
        status[governor] |= BIT.SOURCE


def label_ways(parse: Parse, status: list[int]) -> None:
    """`INWARD` and `OUTWARD`, as the asker sees them: "I bought" and "she sold me" go one way."""
    asking = parse.text.rstrip().endswith("?") or not {"i", "my"}.isdisjoint(parse.lemmas)
    # The asker is a question's writer and a passage's reader, and the service is the other of the two.
    sides = {Party.I: 0, Party.WE: 0 if asking else _BOTH_WAYS, Party.YOU: _BOTH_WAYS if asking else 0}
    for word, (lemma, head, relation) in enumerate(
        zip(parse.lemmas, parse.heads, parse.deprels, strict=True)
    ):
        if parse.children[word] or lemma in _OF_CLAUSE:
            adjective = relation == "amod" and parse.upos[word] == "ADJ"
            status[head if adjective else word] |= _way(parse, word, sides)
        if lemma in _OF_PARTY:
            about = relation.startswith("nsubj") or parse.lemmas[max(word - 2, 0)] == "as"
            status[word] |= _OF_PARTY[lemma]
            status[head] |= _OF_PARTY[lemma] if about and head >= 0 else 0


def _way(parse: Parse, word: int, sides: dict[Party, int]) -> int:
    """`sides` has, for the asker and the service, the bits that turn their view into the asker's."""
    way, turn = _OF_CLAUSE.get(parse.lemmas[word], 0), 0
    for child in parse.children[word]:
        relation, lemma = parse.deprels[child], parse.lemmas[child]
        if relation in ("compound:prt", "advmod"):
            way = _OF_PARTICLE.get(lemma, way)
        elif relation == "xcomp" and parse.lemmas[word] in ("go", "get"):  # "Going to", "get it mended".
            return 0
        elif parse.upos[child] == "PRON" and (side := sides.get(party_of(parse, child))) is not None:
            case = {parse.lemmas[below] for below in parse.children[child]}
            if "from" in case:
                return BIT.OUTWARD ^ side
            if "to" in case or relation == "iobj" or (way and relation in ("obj", "nsubj:pass")):
                return BIT.INWARD ^ side
            turn = side if relation == "nsubj" else turn
        elif relation == "obj" and way == BIT.INWARD and _takes_from_asker(parse, word, child, sides):
            return BIT.OUTWARD
    return way ^ turn if way else 0


def _takes_from_asker(parse: Parse, verb: int, thing: int, sides: dict[Party, int]) -> bool:
    """As in "someone bought my bike"."""
    return any(
        parse.deprels[w] == "nmod:poss" and sides.get(party_of(parse, w)) == 0 for w in parse.children[thing]
    ) and any(parse.deprels[w] == "nsubj" and party_of(parse, w) not in sides for w in parse.children[verb])
