"""The `thicket` command."""

from typing import Annotated

import typer

from .align import align
from .console import new_app, run
from .contexts import contexts
from .explain import explain
from .fetch import fetch
from .index import index
from .parse import parse
from .prune import prune
from .rerank import rerank
from .search import search

app = new_app("Re-rank passages for long questions by parse thicket, and see why.")
for command in (search, rerank, index, prune, explain, parse, contexts, align, fetch):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("parse-thicket", version("parse-thicket"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    pass


def main() -> None:
    run(app)
