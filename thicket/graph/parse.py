"""The dependency trees of one text, and the records that discourse analysis lays over them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from .labels import ArcKind, Function, Role

Derived = TypeVar("Derived")


@dataclass(frozen=True)
class Parse:
    """One column for each property, one entry for each word. Words are numbered through the whole text."""

    text: str
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    lemmas: tuple[str, ...]  # Lower case.
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    heads: tuple[int, ...]  # -1 for the root of a sentence.
    deprels: tuple[str, ...]
    sentences: tuple[range, ...]

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """The words as the user wrote them."""
        return tuple(self.text[start:end] for start, end in zip(self.starts, self.ends, strict=True))

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head >= 0:
                children[head].append(word)
        return children

    @cached_property
    def sentence_of(self) -> list[int]:
        return [number for number, words in enumerate(self.sentences) for _ in words]

    def once(self, derive: Callable[["Parse"], Derived]) -> Derived:
        """`derive(self)`, kept for whoever asks for it next."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    @cached_property
    def _derived(self) -> dict[Callable, Any]:
        return {}

    def subtree(self, word: int) -> list[int]:
        """The word and everything below it, in text order."""
        words = [word]
        for member in words:
            words += self.children[member]
        return sorted(words)

    def quote(self, start: int, end: int) -> str:
        """The user's text from word `start` up to, and not including, word `end`."""
        return self.text[self.starts[start] : self.ends[end - 1]]


class Arc(NamedTuple):
    """A discourse link between two words. A rhetorical arc is labelled with its relation."""

    kind: ArcKind
    source: int
    target: int
    label: str = ""


class Unit(NamedTuple):
    """An elementary discourse unit, words `start` to `end` exclusive, and its place in the discourse tree."""

    start: int
    end: int
    head: int
    parent: int  # The number of the unit that it attaches to, or -1.
    relation: str
    satellite: bool  # False for the root and for a further nucleus of a multinuclear relation.
    function: Function = Function.STATES


class Edge(NamedTuple):
    """What is matched: a normalised dependency between content words, or a short path across an arc.

    In "I have a kettle. It leaks", the edge from "leaks" has "kettle" as its dependent, "It" as its
    dependent's mention, and goes `via` coreference. With `via` None, each word is its own mention.
    """

    head: int
    dependent: int
    role: Role
    marker: str
    head_mention: int
    dependent_mention: int
    via: ArcKind | None = None


class Quantity(NamedTuple):
    """A number with its unit, as the range of values that it admits. "Over 2 kg" has no upper end."""

    word: int
    unit: int  # The key of a dimension, such as mass, or of the counted noun. 0 for a bare number.
    low: float
    high: float
