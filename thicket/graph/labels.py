"""The closed label sets of a thicket. The binary form stores their numbers, so only ever append."""

from enum import IntEnum, IntFlag, auto


def _labels(names: str) -> tuple[str, ...]:
    return tuple(names.split())


UPOS = _labels("X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB")
XPOS = _labels(
    """_ $ '' , -LRB- -RRB- . : `` ADD AFX CC CD DT EX FW GW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT
    POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX"""
)
DEPRELS = _labels(
    """dep root acl acl:relcl advcl advcl:relcl advmod amod appos aux aux:pass case cc cc:preconj ccomp clf
    compound compound:prt conj cop csubj csubj:outer csubj:pass det det:predet discourse dislocated expl fixed
    flat goeswith iobj list mark nmod nmod:desc nmod:poss nmod:tmod nmod:unmarked nsubj nsubj:outer nsubj:pass
    nummod obj obl obl:agent obl:tmod obl:unmarked orphan parataxis punct reparandum vocative xcomp"""
)
# The coarse classes of the GUM corpus's RST scheme.
RHETORICAL_RELATIONS = _labels(
    """root adversative attribution causal context contingency elaboration evaluation explanation joint mode
    organization purpose restatement same-unit topic"""
)


class ArcKind(IntEnum):
    """A discourse link between two words."""

    COREFERENCE = 1  # From a mention's head to the head of an earlier mention.
    SAME_ENTITY = 2  # From a repeated noun or name, or an acronym, to the earlier one.
    SUB_ENTITY = 3  # From a part or kind to its whole: "the printer's tray", "laser printer".
    RHETORIC = 4  # From a discourse unit's head to the head of the unit that it supports.
    ACTION = 5  # From a reply to its request.


class Function(IntEnum):
    """What a discourse unit does for its writer."""

    STATES = 0  # In a question, these are the constraints.
    ASKS = 1
    GREETS = 2
    THANKS = 3
    SIGNS = 4


class Mark(IntFlag):
    """Properties of one word. Negation and modality sit on the predicate or noun that they scope over."""

    NEGATED = auto()
    MODAL = auto()
    FOCUS = auto()  # The asked slot: the wh-word, or the noun of "which printer".
    PERSON = auto()
    ORGANIZATION = auto()
    PLACE = auto()
    TIME = auto()
    QUANTITY = auto()


class AnswerType(IntEnum):
    """What the text asks for."""

    NONE = 0
    YES_NO = 1
    THING = 2
    PERSON = 3
    ORGANIZATION = 4
    PLACE = 5
    TIME = 6
    QUANTITY = 7
    REASON = 8
    MANNER = 9
    DEFINITION = 10


class Role(IntEnum):
    """A dependency between content words, after voice and phrasing are normalised."""

    SUBJECT = 0  # Also the agent of a passive.
    OBJECT = 1  # Also the subject of a passive.
    OBLIQUE = 2  # A verb's prepositional or indirect object.
    ATTRIBUTE = 3  # "red car" and "the car is red".
    NOMINAL = 4  # Compound, possessive and prepositional modifiers of a noun.
    IDENTITY = 5  # Apposition and "X is a Y".
    NUMBER = 6
    ADVERB = 7
    CLAUSE = 8
    CONJUNCT = 9
    DISCOURSE = 10  # No dependency: a path across a rhetorical, entity or request-reply arc.


# Prepositions that carry meaning on an edge. "of" and the possessive have none, so they meet a compound.
MARKERS = (
    "",
    *_labels(
        "in on at to from for with without by about as than into after before over under against between"
    ),
)
