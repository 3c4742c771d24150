"""The options that the commands share. Each has a keyword twin in `Reranker`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..settings import METHODS


def _option(name: str, metavar: str, summary: str) -> Any:
    return typer.Option(
        f"--{name}", metavar=metavar, envvar=f"THICKET_{name.upper()}", help=summary, rich_help_panel="Model"
    )


Store = Annotated[Path | None, _option("store", "DIR", "Folder that keeps analyses between runs.")]
Parser = Annotated[str, _option("parser", "NAME", "compact, stanza:PACKAGE, or a folder of Stanza models.")]
Encoder = Annotated[
    str, _option("encoder", "NAME", "compact, none, or a hub name or folder with an ONNX encoder.")
]
Method = Annotated[str, _option("method", "NAME", f"One of {', '.join(METHODS)}.")]
Weights = Annotated[Path | None, _option("weights", "FILE", "Weights written by thicket-eval train.")]
Blend = Annotated[
    float | None,
    _option(
        "blend",
        "W",
        "Give the first stage's score a fixed share, from 0 to 1. By default it acts on the odds.",
    ),
]
Device = Annotated[str, _option("device", "NAME", "cpu or cuda.")]
MinScore = Annotated[
    float | None,
    typer.Option("--min-score", metavar="S", help="Drop hits that score below this, from 0 to 1."),
]
FirstStage = Annotated[
    str | None,
    typer.Option(
        "--first-stage",
        metavar="NAME",
        help="bm25, or hybrid: BM25 and vectors together. By default, hybrid if the corpus is indexed.",
    ),
]
