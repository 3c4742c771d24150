"""What the page and the terminal both say about an explanation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...scoring.catalogue import BASELINE, PARAGRAPH_VECTOR
from .. import Bridge, Explanation, Pair, Span, Trace
from .characters import one_line, printable

WHOLE_TEXT = 400  # Words. Of a longer text, only the sentences with a match are shown.
NOTES = {
    PARAGRAPH_VECTOR: "the encoder's likeness of the whole texts, which no phrase explains",
    BASELINE: "what any passage starts from",
}
RELATIONS = {
    "equals": "equal",
    "restates": "the passage restates",
    "specifies": "the passage specifies",
    "generalizes": "the passage generalizes",
    "intersects": "the two intersect",
    "none": "the two differ",
}


class Piece(NamedTuple):
    """A stretch of a text: a word's state as in `Trace.state`, "" for the rest, or "omitted" for a note."""

    text: str
    state: str = ""
    phrase: int = 0
    referent: str = ""
    numbered: bool = False  # The last word of a run from one phrase carries its number.


def shown_sentences(trace: Trace) -> Sequence[int]:
    parse = trace.thicket.parse
    if len(parse) <= WHOLE_TEXT:
        return range(len(parse.sentences))
    ends = (word for arc in trace.arcs for word in (arc.source, arc.target))
    return sorted({parse.sentence_of[word] for word in (*trace.phrase_of, *ends)}) or [0]


def pieces(trace: Trace) -> Iterator[Piece]:
    parse, shown = trace.thicket.parse, set(shown_sentences(trace))
    for kept, numbers in groupby(range(len(parse.sentences)), shown.__contains__):
        sentences = [parse.sentences[number] for number in numbers]
        if kept:
            yield from _marked(trace, range(sentences[0].start, sentences[-1].stop))
        else:
            yield Piece(f" [{counted(len(sentences), 'sentence')} with no match] ", "omitted")


def _marked(trace: Trace, words: range) -> Iterator[Piece]:
    parse, lit = trace.thicket.parse, [word for word in words if trace.state(word)]
    position = parse.starts[words.start]
    for word, following in zip(lit, [*lit[1:], -1], strict=False):
        yield Piece(printable(parse.text[position : parse.starts[word]]))
        number, referent = trace.phrase_of.get(word, 0), trace.referents.get(word, word)
        name = one_line(parse.forms[referent]) if parse.lemmas[referent] != parse.lemmas[word] else ""
        runs_on = following == word + 1 and trace.phrase_of.get(following) == number
        yield Piece(
            printable(parse.forms[word]),
            trace.state(word),
            number,
            name,
            word in trace.linked and not runs_on,
        )
        position = parse.ends[word]
    yield Piece(printable(parse.text[position : parse.ends[words.stop - 1]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quoted(spans: Iterable[Span]) -> str:
    return " … ".join(one_line(span.text) for span in sorted(spans, key=lambda span: span.start))


def paired(pair: Pair) -> str:
    ours, theirs = one_line(pair.question.text), one_line(pair.passage.text)
    return ours if pair.relation == "same" else f"{ours} ≈ {theirs} ({pair.relation})"


def arc_name(bridge: Bridge) -> str:
    name = bridge.kind.replace("_", "-")
    return f"{name}: {bridge.label}" if bridge.label else name


def carried(bridge: Bridge) -> str:
    """The links that crossed, in the question's words."""
    return ", ".join(dict.fromkeys(quoted(link.question) for link in bridge.carries))


def ranked_shares(explanation: Explanation) -> list[tuple[str, float, str]]:
    """Each part's name, share and note, largest share first."""
    shares = sorted(explanation.shares.items(), key=lambda item: -item[1])
    return [(one_line(name), share, NOTES.get(name, "")) for name, share in shares]


def search_note(explanation: Explanation) -> str:
    if explanation.exact:
        return "The search was exact: no common subgraph weighs more."
    return "The search was bounded: a heavier common subgraph may exist."
