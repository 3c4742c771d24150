"""An explanation as coloured terminal text. Users' text is appended as text, and never read as markup."""

from collections.abc import Iterator

from rich.text import Text

from .. import Explanation, Trace
from . import wording
from .characters import one_line

_STYLES = {
    "linked": "bold green",
    "alone": "yellow",
    "missing": "red",
    "disputed": "bold red underline",
    "omitted": "dim",
    "": "",
}
_BAR = 24


def explanation_text(explanation: Explanation) -> Text:
    """Everything that the colours say is also said in words, so `.plain` loses nothing."""
    question, passage = explanation.traces
    sections = {
        "Question": [_marked(question)],
        "Passage": [_marked(passage)],
        "Common phrases": list(_phrases(explanation)) or [Text("none", "dim")],
        "Across sentences": list(_bridges(explanation)),
        "Not met": list(_unmet(explanation)),
        "Shares of the score": list(_shares(explanation)),
    }
    lines = [Text(f"Score {explanation.score:.3f}", "bold")]
    for title, body in sections.items():
        if body:
            lines += [Text(), Text(title, "bold"), *(Text("  ") + line for line in body)]
    return Text("\n").join([*lines, Text(), Text(wording.search_note(explanation), "dim")])


def _marked(trace: Trace) -> Text:
    text = Text()
    for piece in wording.pieces(trace):
        # Indented, so that no line of a passage can pass for a line of the explanation.
        text.append(piece.text.replace("\n", "\n  "), _STYLES[piece.state])
        if piece.referent:
            text.append(f" [→ {piece.referent}]", "blue")
    return text


def _phrases(explanation: Explanation) -> Iterator[Text]:
    for number, phrase in enumerate((phrase for phrase in explanation.phrases if phrase.links), 1):
        yield Text.assemble(
            f"{number}. ",
            (one_line(phrase.text), _STYLES["linked"]),
            (f" ({wording.RELATIONS[phrase.relation]})", "dim"),
        )
        yield Text.assemble(("   question: ", "dim"), wording.quoted(phrase.question))
        yield Text.assemble(("   passage:  ", "dim"), wording.quoted(phrase.passage))
        if unlike := [wording.paired(pair) for pair in phrase.pairs if pair.relation != "same"]:
            yield Text.assemble(("   words:    ", "dim"), ", ".join(unlike))
    if alone := [wording.paired(phrase.pairs[0]) for phrase in explanation.phrases if not phrase.links]:
        yield Text("single words: ") + Text(", ").join(Text(pair, _STYLES["alone"]) for pair in alone)


def _bridges(explanation: Explanation) -> Iterator[Text]:
    for bridge in explanation.bridges:
        ends = f"{one_line(bridge.source.text)} → {one_line(bridge.target.text)}"
        where = f" ({wording.arc_name(bridge)}, in the {bridge.side}) carries "
        yield Text.assemble((ends, "blue"), (where, "dim"), wording.carried(bridge))


def _unmet(explanation: Explanation) -> Iterator[Text]:
    missing = []
    for constraint in explanation.unmet:
        asked = Text(wording.quoted(constraint.question), _STYLES["missing"])
        if constraint.reason == "missing":
            missing.append(asked)
        else:
            yield Text.assemble(f"{constraint.reason}: ", asked, (f" ({one_line(constraint.note)})", "dim"))
    if missing:
        yield Text("missing: ") + Text("; ").join(missing)


def _shares(explanation: Explanation) -> Iterator[Text]:
    shares = wording.ranked_shares(explanation)
    width = max((len(name) for name, _, _ in shares), default=0)
    largest = max((abs(share) for _, share, _ in shares), default=0) or 1
    for name, share, note in shares:
        bar = ("█" if share > 0 else "░") * round(_BAR * abs(share) / largest)
        yield Text.assemble(
            f"{name:<{width}}  {share:+.3f}", (bar and f"  {bar}", "cyan" if share > 0 else "red")
        )
        if note:
            yield Text(f"  ({note})", "dim")
