"""The records that the compiled matcher reads and writes."""

from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ..graph.tables import record


class Kinship(IntEnum):
    """What two words are to each other. From `SIMILAR` to `SAME`, they may be one node of a subgraph."""

    FAINT = 0  # Only the nearest that the passage has.
    SIMILAR = 1
    OPPOSITE = 2
    SAME = 3  # One stem, or one number.
    ANSWER = 4  # "Who" and a name; "when" and a date.


class Measure(IntEnum):
    """What a word pair, an edge pair or a conflict is measured by. The score puts a price on each."""

    # Of a word pair.
    MEANING = 0  # Its similarity, by the word's tuned weight.
    TOPIC = auto()  # Its similarity, by the word's weight as a topic. The next three use that weight too.
    STEM = auto()
    OPENING = auto()
    ORDER = auto()
    STATUS = auto()  # The prices of its labels, by the word's weight as a condition.
    CONDITION = auto()  # How well its condition agrees with the passage's, by its tuned weight.
    ANSWER = auto()
    WITHIN = auto()  # A quantity meets a threshold.
    # Of an edge pair.
    SUBGRAPH = auto()
    # Of a conflict, by its kind.
    ROLES = auto()
    PARTY = auto()
    POLARITY = auto()
    TIME = auto()
    NUMBER = auto()
    THRESHOLD = auto()
    NAME = auto()
    ATTACHMENT = auto()


MEASURES = len(Measure)
_AMOUNTS = f"{MEASURES}f8"

# An edge as the matcher reads it. `head` and `dependent` are nodes, so a repeated noun is one node at its
# first mention. The `said` fields give the mention that this edge uses, unless that is a pronoun.
LINK = record(
    head="i4", dependent="i4", said_head="i4", said_dependent="i4", role="u1", marker="u1", via="u1"
)
# A vertex of the edge product. The passage's two nodes stand in the order of the question's.
VERTEX = record(
    question_edge="i4",
    passage_edge="i4",
    question_head="i4",
    question_dependent="i4",
    passage_head="i4",
    passage_dependent="i4",
    weight="f8",
)
WORD_PAIR = record(question="i4", passage="i4", kinship="i4", similarity="f4", amounts=_AMOUNTS)
EDGE_PAIR = record(question="i4", passage="i4", turned="i8", amounts=_AMOUNTS)
# The words in dispute, two in each text or one twice, and the pair of words at which the dispute arose.
CONFLICT = record(
    question="i4", question_other="i4", passage="i4", passage_other="i4", at="i4", kind="i4", amounts=_AMOUNTS
)


class Part(NamedTuple):
    """One part of a passage, and the earlier words that its edges reach. Words are numbered within it."""

    positions: np.ndarray  # Each word's number in the passage.
    own: int  # So many are the part's own. They come first.
    words: np.ndarray
    keys: np.ndarray
    links: np.ndarray
    quantities: np.ndarray


class Likeness(NamedTuple):
    """Both are [word of the part, word of the question]."""

    similarity: np.ndarray
    kinship: np.ndarray


class Compatibility(NamedTuple):
    """What is left of an edge pair that is not exact, as factors from 0 to 1."""

    other_role: float = 0.2
    other_direction: float = 0.3  # "dog house" against "house dog".
    swapped_roles: float = 0.15  # Subject against object.
    other_marker: float = 0.35  # "from the bank" against "to the bank".
    other_polarity: float = 0.67
    discourse_path: float = 0.25  # A path across a rhetorical or request-reply arc.
    sub_entity_path: float = 0.7


class Query(NamedTuple):
    """Up to `status_prices`, each array has a row for each word."""

    words: np.ndarray
    keys: np.ndarray
    relatives: np.ndarray  # [`OPPOSITES` + `SYNONYMS`, word]: the keys of such words, or -1.
    vectors: np.ndarray  # A column for each word, as `dot_products` takes them.
    inverse_lengths: np.ndarray
    conditions: np.ndarray  # Likewise.
    topic: np.ndarray  # How much the word says of what the question is about. These add up to 1.
    condition: np.ndarray  # How much it decides between passages on that topic. So do these.
    tuned: np.ndarray  # The same in the encoder's view, which its vectors were tuned with.
    status_prices: np.ndarray  # What each of `LABELS` on the word's partner is worth.
    sieve: np.ndarray  # True at `keys` and `relatives`, modulo `SIEVE`. Most words need no other test.
    links: np.ndarray
    link_weights: np.ndarray
    quantities: np.ndarray
    slot: int  # The mark of a word that would answer, or 0.
    similar: float  # The least similarity at which words of different stems are alike.
    compatibility: Compatibility
