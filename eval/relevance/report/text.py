"""The report's tables and sentences, for the terminal and the page."""

from collections.abc import Sequence
from typing import NamedTuple

from thicket.explain.render import printable

from ..comparison import JUDGE_THE_REST, Change, Comparison, Row
from .advice import advice

_THINLY_JUDGED = 0.5


class Table(NamedTuple):
    caption: str
    header: list[str]
    rows: list[list[str]]


def terminal_report(comparison: Comparison) -> str:
    blocks = [heading(comparison), *map(_aligned, tables(comparison))]
    counts = [*notes(comparison), *map(str, comparison.gaps)]
    sentences = [sentence for sentence, _ in verdicts(comparison)]
    blocks += ["\n".join(lines) for lines in (counts, advice(comparison), sentences) if lines]
    return printable("\n\n".join(blocks))


def heading(comparison: Comparison) -> str:
    count = len(comparison.question_ids)
    candidates = comparison.settings.get("candidates")
    return f"{comparison.title}: {count:,} question{'s' * (count != 1)}" + (
        f", {candidates}" if candidates else ""
    )


def tables(comparison: Comparison) -> list[Table]:
    rows, measure = comparison.rows, comparison.measure
    timed = any(row.latency for row in rows)
    found = [
        Table(
            "Means, and the time that each stage adds to a question" if timed else "Means",
            ["System", *comparison.measures, *(["Median ms", "p95 ms"] if timed else [])],
            [[row.name, *_means(row), *(_times(row) if timed else [])] for row in rows],
        ),
    ]
    against = [_against_baseline(row, measure) for row in rows]
    if len(rows) > 1:
        header = ["System", "Interval", "Change", "Its interval", "p (Holm)", "Wins", "Ties", "Losses"]
        found.append(Table(f"{measure} against {rows[0].name}, with 95% intervals", header, against))
    else:
        found.append(Table(measure, ["System", "95% interval"], [against[0][:2]]))
    if comparison.bands:
        bands = [
            [band.words, f"{band.questions:,}", *(f"{mean:.4f}" for mean in band.means.values())]
            for band in comparison.bands
        ]
        found.append(
            Table(f"{measure} by question length", ["Words", "Questions", *(r.name for r in rows)], bands)
        )
    return found


def notes(comparison: Comparison) -> list[str]:
    ceiling, baseline = comparison.ceiling, comparison.rows[0].name
    lines = [
        f"Recall ceiling: {comparison.candidates}'s lists hold {ceiling.recall:.1%} of the relevant "
        f"passages; in perfect order they would reach {comparison.measure} {ceiling.best:.4f}."
    ]
    if baseline in comparison.flaws:
        return []
    lines += [
        f"With --min-score, {name} shows nothing for {silence.answerable:,} of the {silence.of_answerable:,} "
        f"questions that have a relevant passage, and {silence.unanswerable:,} of the "
        f"{silence.of_unanswerable:,} that have none."
        for name, silence in comparison.silences.items()
    ]
    if not ceiling.recall:
        lines.append("No relevant passage was found at all. Check the judgments, or raise --depth.")
    elif comparison.judged[baseline] < _THINLY_JUDGED and not (comparison.judged_only or comparison.remarks):
        lines.append(f"Most top results are unjudged, and count as not relevant. {JUDGE_THE_REST}")
    return lines


def verdicts(comparison: Comparison) -> list[tuple[str, str]]:
    """Each sentence, with its verdict in one word."""
    baseline, flaws = comparison.rows[0].name, comparison.flaws
    if baseline in flaws:
        return [(f"No verdict: {flaws[baseline]}", "withheld")]
    return [
        (
            f"No verdict on {name}: {flaws[name]}"
            if name in flaws
            else _verdict(name, baseline, comparison.measure, change),
            change.verdict,
        )
        for name, change in comparison.changes.items()
    ]


def change_in_words(measure: str, change: Change) -> str:
    interval = f"95% interval {change.low:+.4f} to {change.high:+.4f}"
    return f"{measure} {change.mean:+.4f} ({interval}, p {_p(change, '= ')})"


def _verdict(name: str, baseline: str, measure: str, change: Change) -> str:
    if not change.wins and not change.losses:
        return f"{name} and {baseline} have the same {measure} on every question."
    if change.verdict == "unclear":
        return f"No clear difference between {name} and {baseline}: {change_in_words(measure, change)}."
    return f"{name} is {change.verdict} than {baseline}: {change_in_words(measure, change)}."


def _p(change: Change, equals: str = "") -> str:
    return "< 0.001" if change.p_corrected < 0.001 else f"{equals}{change.p_corrected:.3f}"


def _means(row: Row) -> list[str]:
    return [f"{figure.mean:.4f}" for figure in row.figures.values()]


def _times(row: Row) -> list[str]:
    return [f"{row.latency.median_ms:.1f}", f"{row.latency.p95_ms:.1f}"] if row.latency else ["", ""]


def _against_baseline(row: Row, measure: str) -> list[str]:
    figure = row.figures[measure]
    cells = [row.name, f"{figure.low:.3f} to {figure.high:.3f}"]
    if (change := figure.change) is None:
        return cells + [""] * 6
    counts = (f"{count:,}" for count in (change.wins, change.ties, change.losses))
    return [*cells, f"{change.mean:+.4f}", f"{change.low:+.3f} to {change.high:+.3f}", _p(change), *counts]


def _aligned(table: Table) -> str:
    """Never wrapped or cut to a terminal's width, so that a CI log holds every digit."""
    widths = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]

    def line(cells: Sequence[str]) -> str:
        figures = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
        return "  ".join((cells[0].ljust(widths[0]), *figures)).rstrip()

    return "\n".join([table.caption, *map(line, [table.header, ["-" * w for w in widths], *table.rows])])
