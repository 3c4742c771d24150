"""`thicket contexts`: a text's sentences, decomposed."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from .. import limits, settings
from . import options
from .texts import STANDARD_INPUT_HELP, texts_of


class Identifier(StrEnum):
    learned = "learned"
    rules = "rules"


def contexts(
    text: Annotated[str, typer.Argument(metavar="TEXT", help=f"English text; {STANDARD_INPUT_HELP}")],
    identifier: Annotated[
        Identifier, typer.Option(help="How relative clauses, appositions, lists and separators are found.")
    ] = Identifier.learned,
    as_json: Annotated[bool, typer.Option("--json", help="Add each word's offsets in the text.")] = False,
    parser: options.Parser = settings.DEFAULT_PARSER,
    device: options.Device = "cpu",
) -> None:
    """Print the groups of words that belong together, one context a line."""
    (text,) = texts_of(text)
    limits.check_passage(text, "The text")

    from ..analysis.pipeline import Pipeline
    from ..discourse.contexts import recombination as decomposition
    from ..discourse.contexts.constituent_rules import tree_constituents
    from ..explain.render import one_line
    from ..syntax.clause_rules import Tree

    (thicket,) = Pipeline(parser=parser, encoder="none", device=device).analyse([text])
    parse = thicket.parse
    constituents = tree_constituents(Tree(parse)) if identifier == Identifier.rules else None
    found = decomposition.contexts(parse, thicket.arcs, constituents=constituents)
    if as_json:
        rows = [{"text": c.text, "spans": [(parse.starts[w], parse.ends[w]) for w in c.words]} for c in found]
        print(json.dumps(rows))
    else:
        for context in found:
            print(one_line(context.text))
