"""The options that choose the columns of a corpus and of a file of questions."""

from typing import Annotated, Any

import typer


def _option(name: str, summary: str) -> Any:
    return typer.Option(f"--{name}", metavar="NAME", help=summary, rich_help_panel="Columns")


CORPUS_HELP = "The passages: JSONL, JSON, CSV, TSV, one text a line, or a folder."

IdColumn = Annotated[
    str | None, _option("id-column", "The column of a passage's id, or row to count from 1.")
]
TextColumns = Annotated[
    list[str] | None, _option("text-column", "A column of its text. Repeat to join several.")
]
QueryIdColumn = Annotated[str | None, _option("query-id-column", "The column of a question's id, or row.")]
QueryTextColumns = Annotated[
    list[str] | None, _option("query-text-column", "A column of its text. Repeat to join several.")
]
