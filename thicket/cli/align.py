"""`thicket align`: which words and phrases of two texts correspond, and how."""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from .. import limits, settings
from ..errors import InputError
from . import options
from .console import tell
from .texts import STANDARD_INPUT_HELP, texts_of

if TYPE_CHECKING:
    from ..comparisons.alignment import Link
    from ..graph import Parse

_COLUMN = 40


class Level(StrEnum):
    word = "word"
    phrase = "phrase"
    subtree = "subtree"


def _side(parse: "Parse", words: tuple[int, ...], text: str) -> dict[str, object]:
    return {"text": text, "words": words, "spans": [(parse.starts[word], parse.ends[word]) for word in words]}


def _record(link: "Link", first: "Parse", second: "Parse") -> dict[str, object]:
    return {
        "level": link.level,
        "relation": link.relation,
        "confidence": round(link.confidence, 3),
        "first": _side(first, link.first, link.first_text),
        "second": _side(second, link.second, link.second_text),
    }


def _table(links: list["Link"]) -> str:
    from ..explain.render import one_line

    rows = [(link, one_line(link.first_text), one_line(link.second_text)) for link in links]
    width = min(_COLUMN, max(len(ours) for _, ours, _ in rows))
    return "\n".join(
        f"{link.level:<7}  {link.confidence:.2f}  {ours:<{width}}  {link.relation:<11}  {theirs}"
        for level in Level
        for link, ours, theirs in rows
        if link.level == level
    )


def align(
    first: Annotated[str, typer.Argument(metavar="A", help=f"English text; {STANDARD_INPUT_HELP}")],
    second: Annotated[
        str, typer.Argument(metavar="B", help=f"The text to align it with; {STANDARD_INPUT_HELP}")
    ],
    levels: Annotated[
        list[Level] | None, typer.Option("--level", help="Show only this level; may be repeated.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with character offsets.")] = False,
    parser: options.Parser = settings.DEFAULT_PARSER,
    device: options.Device = "cpu",
) -> None:
    """Link the words and phrases of two texts: A equals, restates, specifies, generalizes or intersects B."""
    texts = texts_of(first, second)
    for name, text in zip("AB", texts, strict=True):
        limits.check_passage(text, f"Text {name}")
        if not text.strip():
            raise InputError(f"Text {name} is empty. Give at least one word.")

    from ..analysis.pipeline import Pipeline
    from ..comparisons import alignment

    a, b = Pipeline(parser=parser, encoder="none", device=device).analyse(texts)
    links = [link for link in alignment.align(a, b) if link.level in (levels or list(Level))]
    if as_json:
        print(json.dumps([_record(link, a.parse, b.parse) for link in links], indent=2))
    elif links:
        print(_table(links))
    else:
        tell("Nothing aligns.")
