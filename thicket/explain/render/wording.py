"""What the page and the terminal both say about an explanation."""

from collections.abc import Iterable

from ...scoring.features import BASELINE, TEXT_VECTOR
from .. import spans
from ..records import Bridge, Findings, Pair, Phrase
from .characters import one_line

NOTES = {
    TEXT_VECTOR: "the likeness of the two texts as wholes, which no phrase explains",
    BASELINE: "what any passage starts from",
    "first stage": "what its score in the first stage changed",
}
RELATIONS = {
    "equals": "equal",
    "restates": "the passage restates",
    "specifies": "the passage specifies",
    "generalizes": "the passage generalizes",
    "intersects": "the two intersect",
    "none": "the two differ",
}
LACKS = {"absent": "Missing", "elsewhere": "In other parts"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def clipped(text: str, characters: int) -> str:
    """On one line. If that is too long, its first words and "…"."""
    text = one_line(text)
    if len(text) <= characters:
        return text
    return (text[:characters].rpartition(" ")[0] or text[:characters]).rstrip(" …") + " …"


def quoted(quotations: Iterable[spans.Span]) -> str:
    return one_line(spans.quoted(quotations))


def signed(share: float) -> str:
    """Nothing for what has no share at all, as under another method."""
    return f"{share:+.3f}" if share else ""


def paired(pair: Pair) -> str:
    ours, theirs = one_line(pair.question.text), one_line(pair.passage.text)
    return ours if pair.relation == "same" else f"{ours} ≈ {theirs} ({pair.relation})"


def arc_name(bridge: Bridge) -> str:
    name = bridge.kind.replace("_", "-")
    return f"{name}: {bridge.label}" if bridge.label else name


def crossings(explanation: Findings, phrase: Phrase) -> list[Bridge]:
    return [bridge for bridge in explanation.bridges if any(link in phrase.links for link in bridge.carries)]


def lacking(explanation: Findings, kind: str) -> list[str]:
    return [quoted(constraint.question) for constraint in explanation.unmet if constraint.kind == kind]


def ranked_shares(explanation: Findings) -> list[tuple[str, float, str]]:
    """Each part's name, share and note, largest share first."""
    shares = sorted(explanation.shares.items(), key=lambda item: -item[1])
    return [(one_line(name), share, NOTES.get(name, "")) for name, share in shares]


def part_note(explanation: Findings) -> str:
    """Nothing for a passage of one part."""
    trace = explanation.traces[1]
    parts, numbers = trace.thicket.parts, trace.thicket.parse.sentence_of
    if len(parts) < 2:
        return ""
    return (
        f"A long passage scores as its best part: here part {parts.index(trace.part) + 1} of {len(parts)}, "
        f"sentences {numbers[trace.part[0]] + 1:,} to {numbers[trace.part[-1]] + 1:,} of {numbers[-1] + 1:,}."
    )


def search_note(explanation: Findings) -> str:
    if explanation.exact:
        return "The search was exact: no common subgraph weighs more."
    return "The search was bounded: a heavier common subgraph may exist."
