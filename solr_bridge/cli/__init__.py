"""The `thicket-solr` command."""

from pathlib import Path

from typer.main import get_group

from thicket.cli.console import new_app, run

from ..settings import Settings
from .index import index
from .serve import serve, settings_of

app = new_app("Re-rank Solr's answers to long questions, and serve re-rank routes.")
for command in (serve, index):
    app.command()(command)


def configured(path: Path) -> Settings:
    """The settings that `thicket-solr serve --config PATH` would run with, in this environment."""
    group = get_group(app)
    root = group.make_context("thicket-solr", ["serve"])
    return settings_of(group.commands["serve"].make_context("serve", ["--config", str(path)], root).params)


def main() -> None:
    run(app)
