"""An explanation in a few coloured lines. Users' text is appended as text, and never read as markup."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich.text import Text

from ...scoring.features import TEXT_VECTOR
from ..records import Findings, Phrase
from . import wording
from .wording import clipped

# What a few lines have room for. The rest is counted; the page and the JSON have it all.
_PHRASES, _CONFLICTS, _LISTED = 3, 3, 5
_SPAN, _QUOTATION, _ENTRY = 600, 70, 40  # Characters.


def explanation_text(explanation: Findings) -> Text:
    """Everything that the colours say is also said in words, so `.plain` loses nothing."""
    lines = list(_lines(explanation))
    width = max(len(label) for label, _ in lines) + 2
    return Text("\n").join(Text.assemble((label.ljust(width), "bold"), line) for label, line in lines)


def _lines(explanation: Findings) -> Iterator[tuple[str, Text]]:
    yield "Best span", Text(clipped(explanation.span.text, _SPAN) or "none: the passage has no words")
    if note := wording.part_note(explanation):
        yield "", Text(note, "dim")
    linked = list(islice(_telling(explanation), _PHRASES))
    for phrase in linked:
        yield "Matches", _phrase(explanation, phrase)
    if rest := list(_further(explanation.phrases, linked)):
        yield "Also" if linked else "Matches", _listed(rest, "yellow")
    elif not linked:
        yield "Matches", Text("no content word", "dim")
    conflicts = [constraint for constraint in explanation.unmet if constraint.reason != "missing"]
    for constraint in conflicts[:_CONFLICTS]:
        ours, note = clipped(wording.quoted(constraint.question), _QUOTATION), constraint.note
        line = Text.assemble((f"“{ours}”", "bold red"), f", but {clipped(note, 2 * _QUOTATION)}")
        yield constraint.reason.capitalize(), line + _aside(wording.signed(constraint.share))
    if len(conflicts) > _CONFLICTS:
        yield "", Text(f"and {wording.counted(len(conflicts) - _CONFLICTS, 'smaller conflict')}", "dim")
    for kind, label in wording.LACKS.items():
        if lacking := wording.lacking(explanation, kind):
            yield label, _listed(lacking, "red")
    if explanation.shares.get(TEXT_VECTOR) and (sentences := explanation.vector_sentences):
        heaviest = ", ".join(f"“{clipped(s.text, _ENTRY)}” ({s.weight:.0%})" for s in sentences)
        yield "Vector", Text(f"rests most on {heaviest}")
    shares = [
        f"{name} {share:+.3f}" for name, share, _ in wording.ranked_shares(explanation) if round(share, 3)
    ]
    yield "Score", Text.assemble((f"{explanation.score:.3f}", "bold"), _aside(*shares))
    if not explanation.exact:
        yield "", Text(wording.search_note(explanation), "dim")


def _aside(*remarks: str) -> Text:
    return Text(f" ({', '.join(filter(None, remarks))})" if any(remarks) else "", "dim")


def _telling(explanation: Findings) -> Iterator[Phrase]:
    """The linked phrases, but for two words that only a rhetorical arc joins, and those that add no word."""
    told: set[str] = set()
    for phrase in explanation.phrases:
        loose = len(phrase.links) == 1 and any(arc.label for arc in wording.crossings(explanation, phrase))
        if phrase.links and not loose and not told >= _words(phrase):
            told |= _words(phrase)
            yield phrase


def _words(phrase: Phrase) -> set[str]:
    return {pair.question.text.lower() for pair in phrase.pairs}


def _phrase(explanation: Findings, phrase: Phrase) -> Text:
    ours, theirs = clipped(phrase.text, _QUOTATION), clipped(wording.quoted(phrase.passage), _QUOTATION)
    line = Text(f"“{ours}”", "bold green")
    if ours.lower() != theirs.lower():
        line = Text.assemble(line, " with ", (f"“{theirs}”", "green"))
    arcs = dict.fromkeys(
        "across sentences"
        if bridge.label
        else clipped(f"{bridge.source.text} → {bridge.target.text}", _ENTRY)
        for bridge in wording.crossings(explanation, phrase)
    )
    return Text.assemble(line, _aside(*arcs, wording.signed(phrase.share)))


def _further(phrases: Sequence[Phrase], shown: Sequence[Phrase]) -> Iterator[str]:
    """The words of the other phrases, each once, by what they earned."""
    told = set().union(*map(_words, shown))
    for pair in sorted((pair for phrase in phrases for pair in phrase.pairs), key=lambda pair: -pair.share):
        if pair.question.text.lower() not in told:
            told.add(pair.question.text.lower())
            yield pair.question.text + (f" ≈ {pair.passage.text}" if pair.relation != "same" else "")


def _listed(entries: Sequence[str], style: str) -> Text:
    line = Text("; ").join(Text(clipped(entry, _ENTRY), style) for entry in entries[:_LISTED])
    return line + _aside(f"and {len(entries) - _LISTED:,} more" if len(entries) > _LISTED else "")
