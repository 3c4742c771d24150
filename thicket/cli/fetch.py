"""`thicket fetch`: do a first run's compiling, and any download, ahead of time."""

from pathlib import Path
from typing import Annotated

import typer

from .. import settings
from ..errors import InputError
from . import options
from .console import progress, tell


def fetch(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]", help="Also copy the encoder here, for --encoder on another machine."
        ),
    ] = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    device: options.Device = "cpu",
) -> None:
    """Compile the matcher now, and download any encoder or parser that is not shipped."""
    if folder and encoder == "none":
        raise InputError("--encoder none has no files to copy. Leave out the folder.")

    from ..meaning.encoder_files import fetch_encoder
    from ..reranker import Reranker
    from ..scoring.pairing import starting_weights

    if folder:
        with progress("Copying the encoder"):
            fetch_encoder(encoder, folder)
    with progress("Loading and compiling"):
        source = str(folder or encoder)
        Reranker(parser=parser, encoder=source, weights=starting_weights(source), device=device).warm_up()
    tell(f"Ready. Use the copy with: --encoder {folder}" if folder else "Ready. Later runs need no network.")
