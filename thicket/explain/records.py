"""The parts of an explanation. A `share` is the part of the score that something earned, or cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..graph import Arc, Edge, Thicket
from .spans import Span


@dataclass(frozen=True)
class Pair:
    """A word of the question and the word of the passage that it meets."""

    question: Span
    passage: Span
    relation: str
    share: float


@dataclass(frozen=True)
class Link:
    """An edge of the common subgraph, as its (head, dependent) in each text."""

    role: str
    question: tuple[Span, Span]
    passage: tuple[Span, Span]


@dataclass(frozen=True)
class Phrase:
    """A connected piece of the common subgraph, or a word that matches alone.

    The spans take in the modifiers that each text adds, and `text` quotes the question without them.
    `relation` is what the passage's spans do to the question's: "a red car" specifies "a car".
    """

    text: str
    question: tuple[Span, ...]
    passage: tuple[Span, ...]
    relation: str
    pairs: tuple[Pair, ...]
    links: tuple[Link, ...]
    share: float  # Of its pairs and its links.


@dataclass(frozen=True)
class Bridge:
    """A discourse arc between two sentences of one text, and the links that matched across it."""

    side: Literal["question", "passage"]
    kind: str
    label: str
    source: Span
    target: Span
    carries: tuple[Link, ...]


@dataclass(frozen=True)
class Constraint:
    """Something that the question says and the passage does not. `passage` is what it says instead."""

    reason: Literal["missing", "unlinked", "contradicted"]
    kind: str  # The conflict's. What is missing is "absent", or only "elsewhere" than in the scored part.
    question: tuple[Span, ...]
    passage: tuple[Span, ...]
    note: str
    share: float


@dataclass(frozen=True)
class Sentence(Span):
    weight: float  # Its words' part in the making of a vector, from 0 to 1.


@dataclass(frozen=True)
class Trace:
    """What the match used of one thicket, by word number, for drawing."""

    thicket: Thicket
    part: range = range(0)  # The words that were matched. A page folds the rest away.
    best: range = range(0)  # Those of the best span.
    phrase_of: Mapping[int, int] = field(default_factory=dict)  # Phrases count from 1.
    linked: frozenset[int] = frozenset()
    referents: Mapping[int, int] = field(default_factory=dict)  # From a pronoun to its noun.
    missing: frozenset[int] = frozenset()
    disputed: frozenset[int] = frozenset()  # The words of a contradiction.
    edges: tuple[Edge, ...] = ()
    arcs: frozenset[Arc] = frozenset()

    def state(self, word: int) -> Literal["disputed", "linked", "alone", "missing", ""]:
        if word in self.disputed:
            return "disputed"
        if word in self.phrase_of:
            return "linked" if word in self.linked else "alone"
        return "missing" if word in self.missing else ""


@dataclass(frozen=True)
class Findings:
    """The fields of an `Explanation`, which are all that a renderer needs."""

    question: str
    passage: str
    score: float
    span: Span
    part: tuple[int, int]  # The characters of the passage's best part, which gives the score.
    shares: dict[str, float]  # They add up to `score`.
    exact: bool  # False if the search for the common subgraph stopped at its step limit.
    phrases: tuple[Phrase, ...]
    bridges: tuple[Bridge, ...]
    unmet: tuple[Constraint, ...]
    faint: tuple[Pair, ...]  # Function words, and words whose nearest in the passage is not alike.
    vector_sentences: tuple[Sentence, ...]  # Those that weigh most in the part's vector.
    traces: tuple[Trace, Trace] = field(repr=False, compare=False)  # The question's and the passage's.
