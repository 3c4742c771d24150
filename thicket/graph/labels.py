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


class WordKind(IntEnum):
    """Function words meet other words, but only content words are nodes of a common subgraph."""

    PUNCTUATION = 0
    FUNCTION = 1
    CONTENT = 2


class Status(IntFlag):
    """How a word stands in its text. A noun's modifiers, and a clause's words, share their head's labels."""

    # The phrase's role, through passives and nominalisations.
    AGENT = auto()
    PATIENT = auto()
    SOURCE = auto()
    GOAL = auto()
    OWNER = auto()
    WITH = auto()
    INWARD = auto()  # Of a clause: "receive", "bring in".
    OUTWARD = auto()  # "Send", "take out".
    # Whose it is. "I", "we" and "you" are as the writer says them: the matcher learns who meets whom.
    OF_I = auto()
    OF_WE = auto()
    OF_YOU = auto()
    OF_OTHER = auto()
    # Who acts in the clause, and on whom.
    BY_I = auto()
    BY_WE = auto()
    BY_YOU = auto()
    BY_PERSON = auto()
    BY_CUSTOMER = auto()  # A person who uses, holds or applies for something: "the tenant", "guests".
    BY_GROUP = auto()  # "The council", "our staff".
    BY_THING = auto()
    BY_UNSAID = auto()
    TO_I = auto()
    TO_WE = auto()
    TO_YOU = auto()
    TO_PERSON = auto()
    TO_CUSTOMER = auto()
    TO_THING = auto()
    # Polarity.
    DENIED = auto()  # It does not hold, or is not there: "does not print", "without a key", "lost my key".
    UNDER_NEGATION = auto()
    NEGATIVE_WORD = auto()  # "unpaid", "cordless".
    PROBLEM = auto()  # "I can't log in": denied, and wished for.
    NEGATIVE = auto()  # Its clause has an odd number of negations, counting "stop", "rarely" and "unpaid".
    # Time and mood.
    PAST = auto()
    PERFECT = auto()
    ONGOING = auto()
    FUTURE = auto()
    MODAL = auto()
    IMPERATIVE = auto()
    INFINITIVE = auto()
    ALREADY = auto()
    NOT_YET = auto()
    BEFORE = auto()
    AFTER = auto()
    DONE = auto()  # What tense, polarity and preposition come to: "I paid", "once you pay".
    PENDING = auto()  # "I haven't paid yet", "I'm about to pay", "before you pay".
    # Its place in what the writer is after.
    ASKED = auto()
    WANTED = auto()
    RULED_OUT = auto()
    SETTLED = auto()  # "The screen is fine": only background.
    CONCEDED = auto()  # Under "although", or before "but".
    CONTRASTED = auto()  # After "but".
    THEME = auto()  # What its sentence sets out from: all before the main verb, or a heading.
    CONDITION = auto()
    # From here on, a label needs more than one sentence's tree.
    COURTESY = auto()
    LITERAL = auto()  # Code, an identifier or a pasted message.
    OPENING = auto()
    CLOSING = auto()
    # What later words do with it.
    REFERRED_TO = auto()
    PICKED = auto()  # By a description such as "the other one" or "the older".
    PASSED_OVER = auto()
    # A quantity that is a threshold.
    ABOVE = auto()
    BELOW = auto()


# Kinds of word that tell of their neighbours even where the parse is wrong. Each has two bits in a word's
# `cues`: one for standing shortly before the word, and one for shortly after.
CUES = _labels("not i we you from to by want but if fine past future before after other")
# A word's labels are its status, then its cues, then one that every word has.
LABELS = (
    *(name.lower().replace("_", " ") for name in Status.__members__),
    *(f"{cue} {side}" for side in ("precedes", "follows") for cue in CUES),
    "any",
)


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
