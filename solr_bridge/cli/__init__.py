"""The `thicket-solr` command."""

from thicket.cli.console import new_app, run

from .index import index
from .serve import serve

app = new_app("Re-rank Solr's answers to long questions, and serve re-rank routes.")
for command in (serve, index):
    app.command()(command)


def main() -> None:
    run(app)
