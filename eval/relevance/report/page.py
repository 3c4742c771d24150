"""A comparison as one HTML file, with no script and nothing to fetch."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..comparison import Comparison
from . import plots, text
from .advice import advice
from .cases import Material, biggest

CASES = 3  # Wins, and as many losses, for each system.
MOST_LISTED = 200  # Of the ids behind one count.
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
)


def html_report(comparison: Comparison, material: Material) -> str:
    systems = [
        {
            "name": row.name,
            "change": comparison.changes[row.name],
            "plot": plots.differences_plot(comparison, row),
            "wins": biggest(comparison, row, material, 1, CASES),
            "losses": biggest(comparison, row, material, -1, CASES),
        }
        for row in comparison.rows[1:]
    ]
    return TEMPLATES.get_template("page.html").render(
        comparison=comparison,
        baseline=comparison.rows[0].name,
        heading=text.heading(comparison),
        verdicts=text.verdicts(comparison),
        advice=advice(comparison),
        questions=material.questions,
        most_listed=MOST_LISTED,
        tables=text.tables(comparison),
        notes=text.notes(comparison),
        systems=systems,
        latency=plots.latency_plot(comparison),
        frame=plots,
    )
