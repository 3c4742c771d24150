"""`thicket explain`: why a passage gets its score."""

from pathlib import Path
from typing import Annotated

import typer

from .. import limits, settings
from . import options
from .console import tell, whole_file
from .outputs import PAGE, Output, check_outputs
from .texts import STANDARD_INPUT_HELP, texts_of


def explain(
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help=f"One or more sentences; {STANDARD_INPUT_HELP}")
    ],
    passage: Annotated[
        str, typer.Argument(metavar="PASSAGE", help=f"The text to score; {STANDARD_INPUT_HELP}")
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page with pictures of both thickets.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with character offsets.")] = False,
    store: options.Store = None,
    parser: options.Parser = settings.DEFAULT_PARSER,
    encoder: options.Encoder = settings.DEFAULT_ENCODER,
    method: options.Method = "thicket",
    weights: options.Weights = None,
    device: options.Device = "cpu",
) -> None:
    """Score one passage and show why: what matches, what does not, and each part's share."""
    piped = "/dev/stdin" if "-" in (question, passage) else None
    check_outputs([Output("--html", html, PAGE)], [piped, weights])
    question, passage = texts_of(question, passage)
    limits.check_question(question)
    limits.check_passage(passage)

    from rich.console import Console

    from ..explain.render import explanation_page
    from ..reranker import Reranker

    reranker = Reranker(
        store=store, parser=parser, encoder=encoder, method=method, weights=weights, device=device
    )
    explanation = reranker.explain(question, passage)
    if html:
        with whole_file(html) as stream:
            stream.write(explanation_page(explanation))
        tell(f"Wrote {html}")
    if as_json:
        print(explanation.to_json())
    else:
        Console().print(explanation, soft_wrap=True)
