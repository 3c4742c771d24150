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
Blend = Annotated[float, _option("blend", "W", "Share of the first stage's score, from 0 to 1.")]
Device = Annotated[str, _option("device", "NAME", "cpu or cuda.")]
