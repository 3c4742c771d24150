"""A whole text for the page: its matched words marked, and what lies outside the scored part folded."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..records import Trace
from .characters import one_line, printable
from .wording import counted

_OPEN_TOKENS = 400  # A longer question, like a passage, shows one part and folds the rest.


class Run(NamedTuple):
    """A word with its state as in `Trace.state`, or the text between two such words."""

    text: str
    state: str = ""
    phrase: int = 0
    referent: str = ""
    numbered: bool = False  # The last word of a run from one phrase carries its number.


class Stretch(NamedTuple):
    runs: list[Run]
    best: bool
    fold: str  # What it says while it is closed. Empty if it is always open.


def open_words(trace: Trace) -> range:
    return trace.part if len(trace.part) <= _OPEN_TOKENS or trace.best else trace.thicket.parts[0]


def stretches(trace: Trace) -> Iterator[Stretch]:
    """Together they have every word of the text."""
    shown, parse = open_words(trace), trace.thicket.parse
    for start, stop in pairwise(
        sorted({0, shown.start, trace.best.start, trace.best.stop, shown.stop, len(parse)})
    ):
        sentences = counted(parse.sentence_of[stop - 1] - parse.sentence_of[start] + 1, "sentence")
        fold = "" if start in shown else f"{sentences} {'before' if start < shown.start else 'after'} this"
        yield Stretch(list(_runs(trace, range(start, stop))), start in trace.best, fold)


def _runs(trace: Trace, words: range) -> Iterator[Run]:
    parse, lit = trace.thicket.parse, [word for word in words if trace.state(word)]
    position = parse.starts[words.start]
    for word, following in zip(lit, [*lit[1:], -1], strict=False):
        yield Run(printable(parse.text[position : parse.starts[word]]))
        number, referent = trace.phrase_of.get(word, 0), trace.referents.get(word)
        name = "" if referent is None else one_line(parse.forms[referent])
        ends_run = following != word + 1 or trace.phrase_of.get(following) != number
        yield Run(
            printable(parse.forms[word]), trace.state(word), number, name, ends_run and word in trace.linked
        )
        position = parse.ends[word]
    yield Run(
        printable(
            parse.text[position : parse.starts[words.stop] if words.stop < len(parse) else parse.ends[-1]]
        )
    )
