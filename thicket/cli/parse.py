"""`thicket parse`: every layer of one text's thicket."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from .. import limits, settings
from . import options
from .texts import STANDARD_INPUT_HELP, texts_of


class Format(StrEnum):
    json = "json"
    conllu = "conllu"
    graphml = "graphml"
    svg = "svg"


def parse(
    text: Annotated[str, typer.Argument(metavar="TEXT", help=f"English text; {STANDARD_INPUT_HELP}")],
    output_format: Annotated[
        Format, typer.Option("--format", "-f", help="json has every layer; svg is a picture.")
    ] = Format.json,
    parser: options.Parser = settings.DEFAULT_PARSER,
    device: options.Device = "cpu",
) -> None:
    """Print a text's parse thicket: trees, clauses, contexts, discourse arcs and units."""
    (text,) = texts_of(text)
    limits.check_passage(text, "The text")

    from ..analysis.pipeline import Pipeline
    from ..explain import render
    from ..syntax.conllu import to_conllu

    (thicket,) = Pipeline(parser=parser, encoder="none", device=device).analyse([text])
    if output_format == Format.json:
        print(json.dumps(render.thicket_dict(thicket), indent=2))
        return
    writers = {
        Format.conllu: lambda: render.printable(to_conllu(thicket.parse)),
        Format.graphml: lambda: render.thicket_graphml(thicket),
        Format.svg: lambda: render.thicket_svg(thicket) + "\n",
    }
    # These formats are UTF-8 by definition, whatever the terminal's encoding.
    typer.echo(writers[output_format]().encode(), nl=False)
