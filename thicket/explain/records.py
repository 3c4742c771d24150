"""The parts of an explanation. Offsets count characters and slice the user's own strings."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from ..graph import Arc, Parse, Thicket
from ..syntax.roles import is_content


@dataclass(frozen=True)
class Span:
    text: str
    start: int
    end: int

    @classmethod
    def of(cls, parse: Parse, *words: int) -> Span:
        """From the first of these words to the last."""
        first, last = min(words), max(words)
        return cls(parse.quote(first, last + 1), parse.starts[first], parse.ends[last])

    @classmethod
    def covering(cls, parse: Parse, words: Iterable[int]) -> tuple[Span, ...]:
        """A span for each run of these words within a sentence, with the function words inside the run."""
        runs: list[list[int]] = []
        for word in sorted(set(words)):
            joins = runs and parse.sentence_of[runs[-1][-1]] == parse.sentence_of[word]
            if joins and not any(is_content(parse, between) for between in range(runs[-1][-1] + 1, word)):
                runs[-1].append(word)
            else:
                runs.append([word])
        return tuple(cls.of(parse, *run) for run in runs)


@dataclass(frozen=True)
class Pair:
    """A word of the question and the word of the passage that it meets."""

    question: Span
    passage: Span
    relation: str


@dataclass(frozen=True)
class Link:
    """An edge of the common subgraph, as its (head, dependent) in each text."""

    role: str
    question: tuple[Span, Span]
    passage: tuple[Span, Span]


@dataclass(frozen=True)
class Phrase:
    """A connected piece of the common subgraph, or a word that matches alone.

    The spans take in the modifiers that each text adds. `relation` is what the passage's spans do to the
    question's: "a red car" specifies "a car".
    """

    text: str
    question: tuple[Span, ...]
    passage: tuple[Span, ...]
    relation: str
    pairs: tuple[Pair, ...]
    links: tuple[Link, ...]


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
    """Something that the question says and the passage does not. `passage` holds the evidence, if any."""

    reason: Literal["missing", "unlinked", "contradicted"]
    question: tuple[Span, ...]
    passage: tuple[Span, ...]
    note: str


@dataclass(frozen=True)
class Trace:
    """What the match used of one thicket, by word number, for drawing."""

    thicket: Thicket
    phrase_of: Mapping[int, int] = field(default_factory=dict)  # Phrases count from 1.
    linked: frozenset[int] = frozenset()
    referents: Mapping[int, int] = field(
        default_factory=dict
    )  # From a mention to the word that it stands for.
    missing: frozenset[int] = frozenset()
    disputed: frozenset[int] = frozenset()  # The words of a contradiction.
    dependencies: frozenset[int] = frozenset()  # Each by its dependent.
    arcs: frozenset[Arc] = frozenset()

    def state(self, word: int) -> Literal["disputed", "linked", "alone", "missing", ""]:
        if word in self.disputed:
            return "disputed"
        if word in self.phrase_of:
            return "linked" if word in self.linked else "alone"
        return "missing" if word in self.missing else ""


@dataclass(frozen=True)
class Explanation:
    """`str()` is plain text; rich prints it in colour, and a notebook shows it with its pictures."""

    question: str
    passage: str
    score: float
    shares: dict[str, float]  # They add up to `score`.
    exact: bool  # False if the search for the common subgraph stopped at its step limit.
    phrases: tuple[Phrase, ...]
    bridges: tuple[Bridge, ...]
    unmet: tuple[Constraint, ...]
    traces: tuple[Trace, Trace] = field(repr=False, compare=False)  # The question's and the passage's.

    def to_dict(self) -> dict[str, Any]:
        return _plain(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def __rich__(self) -> Any:
        from .render import explanation_text

        return explanation_text(self)

    def __str__(self) -> str:
        return self.__rich__().plain

    def _repr_html_(self) -> str:
        from .render import explanation_html

        return explanation_html(self)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {part.name: _plain(getattr(value, part.name)) for part in fields(value) if part.compare}
    if isinstance(value, dict):
        return dict(value)
    return [_plain(member) for member in value] if isinstance(value, tuple) else value
