"""A comparison as JSON, and as CSV that a spreadsheet cannot take for formulas."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, astuple, fields
from typing import Any

from ..comparison import Change, Comparison, Figure

FORMAT = 1


def json_report(comparison: Comparison) -> str:
    report = {
        "format": FORMAT,
        "title": comparison.title,
        "questions": len(comparison.question_ids),
        "baseline": comparison.rows[0].name,
        "measure": comparison.measure,
        "seed": comparison.seed,
        "settings": comparison.settings,
        "ceiling": asdict(comparison.ceiling),
        "systems": {
            row.name: {
                "measures": {name: _figure(figure) for name, figure in row.figures.items()},
                "latency": asdict(row.latency) if row.latency else None,
            }
            for row in comparison.rows
        },
        "by_length": [asdict(band) for band in comparison.bands],
        "gaps": [asdict(gap) | {"count": len(gap.ids)} for gap in comparison.gaps],
        "per_question": {
            question: {
                row.name: {name: float(figure.values[n]) for name, figure in row.figures.items()}
                for row in comparison.rows
            }
            for n, question in enumerate(comparison.question_ids)
        },
    }
    return json.dumps(report, indent=2, default=str) + "\n"


def summary_csv(comparison: Comparison) -> str:
    """One row for each system and measure."""
    changes = [f"change_{f.name}" if f.name in ("mean", "low", "high") else f.name for f in fields(Change)]
    rows = (
        [
            *(row.name, name, figure.mean, figure.low, figure.high),
            *(astuple(figure.change) if figure.change else [""] * len(changes)),
            *(astuple(row.latency) if row.latency else ["", ""]),
        ]
        for row in comparison.rows
        for name, figure in row.figures.items()
    )
    return _csv(["system", "measure", "mean", "low", "high", *changes, "median_ms", "p95_ms"], rows)


def questions_csv(comparison: Comparison, texts: Mapping[str, str]) -> str:
    """One row for each question and system."""
    changes = {row.name: comparison.differences(row) for row in comparison.rows}
    rows = (
        [
            *(question, texts.get(question, ""), row.name),
            *(figure.values[n] for figure in row.figures.values()),
            changes[row.name][n],
        ]
        for n, question in enumerate(comparison.question_ids)
        for row in comparison.rows
    )
    return _csv(
        ["question_id", "question", "system", *comparison.measures, f"{comparison.measure} change"], rows
    )


def _figure(figure: Figure) -> dict[str, Any]:
    change = asdict(figure.change) | {"verdict": figure.change.verdict} if figure.change else None
    return {"mean": figure.mean, "low": figure.low, "high": figure.high, "change": change}


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    stream = io.StringIO()
    stream.write("\ufeff")  # Without it Excel misreads UTF-8.
    # Text is always quoted, or a spreadsheet that splits at semicolons could start a formula inside it.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_cell(value) for value in row] for row in (header, *rows))
    return stream.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(float(value), 6)
    if isinstance(value, str):
        text = " ".join(value.split())
        return f"'{text}" if text.startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠")) else text
    return value
