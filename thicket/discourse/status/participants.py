"""Who does what to whom: semantic roles, and the party that fills each."""

from collections.abc import Sequence

from ...graph import Edge, Mark, Parse, Role
from .bits import BIT, bits
from .parties import Party, party_of

# By `Party`.
_BY = tuple(
    map(bits, ("BY_I", "BY_WE", "BY_YOU", "BY_CUSTOMER BY_PERSON", "BY_PERSON", "BY_GROUP", "BY_THING"))
)
_TO = tuple(
    map(bits, ("TO_I", "TO_WE", "TO_YOU", "TO_CUSTOMER TO_PERSON", "TO_PERSON", "TO_PERSON", "TO_THING"))
)
_OF = BIT.OF_I, BIT.OF_WE, BIT.OF_YOU, *[BIT.OF_OTHER] * 4
ANY_AGENT = bits("BY_I BY_WE BY_YOU BY_PERSON BY_CUSTOMER BY_GROUP BY_THING BY_UNSAID")
ANY_PATIENT = bits("TO_I TO_WE TO_YOU TO_PERSON TO_CUSTOMER TO_THING")
# In these the subject is where something ends up: "I received a refund" is "you refunded me".
_RECEIVING = frozenset("receive borrow inherit".split())
_PERSONAL = ANY_AGENT & ~BIT.BY_THING
_RECIPIENTS = frozenset("to into for against with on at".split())
_PERSON, _ORGANIZATION = Mark.PERSON.value, Mark.ORGANIZATION.value


def _party(parse: Parse, marks: Sequence[int], word: int) -> Party:
    if parse.upos[word] == "PROPN" and marks[word] & (_PERSON | _ORGANIZATION):
        return Party.PERSON if marks[word] & _PERSON else Party.GROUP
    return party_of(parse, word)


def label_participants(parse: Parse, marks: Sequence[int], edges: Sequence[Edge], status: list[int]) -> None:
    """`edges` are the sentences' own, which have undone passives and still hold the pronouns."""
    owners = {parse.heads[word]: word for word, name in enumerate(parse.deprels) if name == "nmod:poss"}

    agents = {edge.head: party_of(parse, edge.dependent) for edge in edges if edge.role == Role.SUBJECT}

    def labels(word: int, of_party: Sequence[int]) -> int:
        """What belongs to a party stands for it as well: "your driver", "my van". "My friend" does not.

        Nor does what the party itself acts on: "I closed my account" does nothing to me.
        """
        party = _party(parse, marks, word)
        if word not in owners:
            return of_party[party]
        owner = _party(parse, marks, owners[word])
        apart = party <= Party.GROUP and owner not in (Party.WE, Party.YOU)
        apart |= of_party is _TO and agents.get(parse.heads[word]) == owner
        return of_party[party] | (0 if apart or owner > Party.CUSTOMER else of_party[owner])

    for head, dependent, role, marker, *_ in edges:
        animate = _party(parse, marks, dependent) != Party.THING
        if role == Role.SUBJECT and parse.lemmas[head] in _RECEIVING:
            own, heads = 0, labels(dependent, _TO)
        elif role == Role.SUBJECT or (marker == "by" and animate):
            own, heads = BIT.AGENT, labels(dependent, _BY)
        elif role == Role.OBJECT:
            own, heads = BIT.PATIENT, labels(dependent, _TO)
        elif marker == "from":  # "Notice from the landlord".
            own, heads = 0, labels(dependent, _BY) if animate and not status[head] & _PERSONAL else 0
        elif marker in _RECIPIENTS:
            own, heads = BIT.WITH if marker == "with" else 0, labels(dependent, _TO) if animate else 0
        elif role == Role.NOMINAL and parse.deprels[dependent] in ("nmod:poss", "nsubj"):  # "I have a key."
            own, heads = BIT.OWNER, _OF[_party(parse, marks, dependent)]
        else:
            continue
        status[dependent] |= own
        status[head] |= heads
    for word, (head, relation) in enumerate(zip(parse.heads, parse.deprels, strict=True)):
        if relation == "nsubj" and (parse.upos[head] != "VERB" or parse.lemmas[head] in ("have", "do")):
            status[head] |= labels(word, _BY)
        elif relation == "aux:pass" and not status[head] & ANY_AGENT:
            status[head] |= BIT.BY_UNSAID
        elif (
            head < 0 and parse.xpos[word] == "VBD" and word == parse.sentences[parse.sentence_of[word]].start
        ):
            status[word] |= BIT.BY_I  # "Bought it in May."
