"""Explanations and thickets as HTML, with no script and no outside asset."""

from functools import cache
from typing import TYPE_CHECKING

from ...graph import Thicket
from ..records import Findings, Trace
from . import palette, wording
from .characters import one_line
from .marking import open_words, stretches
from .picture import thicket_svg, traced_svg

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    colours = {kind.name.lower(): colour for kind, colour in palette.ARCS.items()}
    templates.globals.update(
        palette=palette, colours=colours, wording=wording, one_line=one_line, stretches=stretches
    )
    return templates


def _figure(trace: Trace, side: str) -> dict[str, object]:
    ends = (word for arc in trace.arcs for word in (arc.source, arc.target))
    sentences = sorted({trace.thicket.parse.sentence_of[word] for word in (*open_words(trace), *ends)})
    return {
        "side": side,
        "svg": traced_svg(trace, sentences, f"The {side}'s parse thicket, with the common subgraph lit"),
        "omitted": len(trace.thicket.parse.sentences) - len(sentences),
    }


def explanation_html(explanation: Findings, *, pictures: bool = True) -> str:
    """A fragment that carries its own styles. `pictures=False` leaves out the two thickets."""
    sides = list(zip(explanation.traces, ("question", "passage"), strict=True))
    shares = explanation.shares.values()
    lowest, highest = min([0, *shares]), max([0, *shares])
    return (
        _templates()
        .get_template("explanation.html")
        .render(
            explanation=explanation,
            sides=sides,
            figures=[_figure(*side) for side in sides] if pictures else [],
            lowest=lowest,
            scale=100 / (highest - lowest or 1),
        )
    )


def explanation_page(explanation: Findings) -> str:
    """A whole HTML document."""
    return _templates().get_template("page.html").render(fragment=explanation_html(explanation))


def thicket_html(thicket: Thicket) -> str:
    """The picture of a thicket in a frame that scrolls, for a notebook."""
    return f'<div style="overflow:auto" tabindex="0">{thicket_svg(thicket)}</div>'
