"""The options that `serve` and `index` share."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from thicket.errors import InputError


def option(name: str, metavar: str | None, summary: str, panel: str = "Solr", **more: Any) -> Any:
    variable = "THICKET_SOLR_" + (
        "URL" if name == "solr" else name.removeprefix("solr-").upper().replace("-", "_")
    )
    return typer.Option(
        f"--{name}", metavar=metavar, envvar=variable, help=summary, rich_help_panel=panel, **more
    )


URL = option("solr", "URL", "Solr's base, such as http://127.0.0.1:8983/solr.")
FIELDS = option("field", "NAME", "A stored field that holds the text. Repeat it for several.")
Companion = Annotated[
    str | None,
    option(
        "companion", "NAME", "A collection of our own that keeps the analyses, in place of the local store."
    ),
]
Timeout = Annotated[
    float, option("solr-timeout", "SECONDS", "How long to wait for Solr's answer.", min=0.001)
]


def names(given: Sequence[str] | None) -> tuple[str, ...]:
    """An option may be repeated, or list its values with commas."""
    return tuple(dict.fromkeys(" ".join(given or ()).replace(",", " ").split()))


def check_solr_names(fields: Sequence[str], collections: Sequence[str], companion: str | None) -> None:
    from ..queries import check_names

    if not fields:
        raise InputError("--solr needs --field. Name the stored field that holds the text.")
    check_names("field", fields)
    check_names("collection", [*collections, *filter(None, [companion])])
    if companion in collections:
        raise InputError(f"{companion} cannot be its own companion. Give --companion a new name.")


def _removed(parameter: typer.CallbackParam, value: str | None) -> None:
    if value:
        raise InputError(
            f"{parameter.opts[0]} is gone, because writing into your documents could damage them. "
            "Give --companion NAME to thicket-solr index and serve instead. "
            "The changelog says how to drop the old fields."
        )


Analysis = Annotated[str | None, option("analysis-field", "NAME", "", hidden=True, callback=_removed)]
Context = Annotated[str | None, option("context-field", "NAME", "", hidden=True, callback=_removed)]
Connected = Annotated[str | None, option("connected-field", "NAME", "", hidden=True, callback=_removed)]
