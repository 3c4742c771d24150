"""`thicket-eval components`."""

import json
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from thicket.cli import options
from thicket.errors import InputError
from thicket.settings import DEFAULT_PARSER

# Each is a module of this package with `evaluate(data, parser, split) -> dict[str, float]`.
COMPONENTS = (
    "parser",
    "clauses",
    "contexts",
    "context_search",
    "coreference",
    "rhetoric",
    "actions",
    "questions",
    "alignment",
)
SPLITS = ("dev", "test")


def components(
    data: Annotated[Path, typer.Argument(help="Folder of gold corpora (ud-ewt/, gum/, ...), or its parent.")],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"One of {', '.join(COMPONENTS)}; may be repeated."),
    ] = None,
    split: Annotated[str, typer.Option(metavar="NAME", help="dev or test.")] = "test",
    parser: options.Parser = DEFAULT_PARSER,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Score each layer of the analysis, from raw text, against gold annotation."""
    names = [name.replace("-", "_") for name in only or COMPONENTS]
    if unknown := [name for name in names if name not in COMPONENTS]:
        raise InputError(f"No component is named {unknown[0]!r}. Choose from {', '.join(COMPONENTS)}.")
    if split not in SPLITS:
        raise InputError(f"No split is named {split!r}. Choose dev or test.")
    if not data.is_dir():
        raise InputError(f"{data} is not a folder. Give the folder that holds ud-ewt/, gum/ and the others.")
    if "parser" in names and find_spec("udtools") is None:
        raise InputError(
            "The parser's scorer needs the extra `benchmarks`: pip install '.[benchmarks]' in the checkout. "
            "Or choose other components with --only."
        )
    if (data / "linguistic").is_dir():
        data /= "linguistic"

    from thicket.syntax.parser import load_parser

    loaded, results = load_parser(parser), {}
    for name in dict.fromkeys(names):
        try:
            results[name] = import_module(f".{name}", __package__).evaluate(data, loaded, split)
        except FileNotFoundError as error:
            raise InputError(
                f"The {name} component needs {error.filename}. Add it, or choose others with --only."
            ) from error
        if not as_json:
            print(_table(f"{name} ({split})", results[name]), flush=True)
    if as_json:
        print(json.dumps(results, indent=2))


def _table(title: str, figures: dict[str, float]) -> str:
    width = max(map(len, figures), default=0)
    rows = [
        f"  {name:<{width}}  {value:>9{',' if isinstance(value, int) else '.3f'}}"
        for name, value in figures.items()
    ]
    return "\n".join([title, *rows, ""])
