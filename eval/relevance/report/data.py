"""A comparison as JSON, and as CSV that a spreadsheet cannot take for formulas."""

import json
from dataclasses import asdict, astuple
from itertools import islice
from typing import Any

from ..comparison import TOP, Change, Comparison, Figure
from ..sheets import csv_text, fitting_a_cell
from .advice import advice
from .cases import Material

FORMAT = 1
_CHANGE_COLUMNS = ("change_mean", "change_low", "change_high", "p", "p_corrected", "wins", "ties", "losses")


def json_report(comparison: Comparison) -> str:
    report = {
        "format": FORMAT,
        "title": comparison.title,
        "questions": len(comparison.question_ids),
        "baseline": comparison.rows[0].name,
        "measure": comparison.measure,
        "seed": comparison.seed,
        "settings": comparison.settings,
        "read": [reading.summary for reading in comparison.readings],
        "advice": advice(comparison),
        "ceiling": asdict(comparison.ceiling),
        "systems": {
            row.name: {
                "measures": {name: _figure(figure) for name, figure in row.figures.items()},
                "latency": asdict(row.latency) if row.latency else None,
                "silence": asdict(comparison.silences[row.name]) if row.name in comparison.silences else None,
                "flaw": comparison.flaws.get(row.name),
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
    rows = (
        [
            *(row.name, name, figure.mean, figure.low, figure.high),
            *(_change(figure.change).get(name.removeprefix("change_"), "") for name in _CHANGE_COLUMNS),
            *(astuple(row.latency) if row.latency else ["", ""]),
            figure.change.verdict if figure.change else "",
        ]
        for row in comparison.rows
        for name, figure in row.figures.items()
    )
    return csv_text(
        ["system", "measure", "mean", "low", "high", *_CHANGE_COLUMNS, "median_ms", "p95_ms", "verdict"], rows
    )


def questions_csv(comparison: Comparison, material: Material) -> str:
    """One row for each question and system."""
    changes = {row.name: comparison.differences(row) for row in comparison.rows}
    rows = (
        [
            *(question, material.questions.get(question, ""), row.name),
            *(figure.values[n] for figure in row.figures.values()),
            changes[row.name][n],
        ]
        for n, question in enumerate(comparison.question_ids)
        for row in comparison.rows
    )
    return csv_text(
        ["question_id", "question", "system", *comparison.measures, f"{comparison.measure} change"], rows
    )


def unjudged_csv(comparison: Comparison, material: Material) -> str:
    """Every system's unjudged top results, in the order of their ids, so that no rank sways the judge."""
    rows = (
        [
            question,
            passage,
            material.questions.get(question, ""),
            fitting_a_cell(material.passages.get(passage, "")),
        ]
        for question in comparison.question_ids
        for passage in sorted(
            {p for run in material.runs.values() for p in islice(run.get(question, ()), TOP)}
        )
        if passage not in material.qrels[question]
    )
    return csv_text(["question_id", "passage_id", "question", "passage"], rows)


def _figure(figure: Figure) -> dict[str, Any]:
    return {
        "mean": figure.mean,
        "low": figure.low,
        "high": figure.high,
        "change": _change(figure.change) or None,
    }


def _change(change: Change | None) -> dict[str, Any]:
    if change is None:
        return {}
    return {name: value for name, value in asdict(change).items() if name != "sound"} | {
        "verdict": change.verdict
    }
