"""The options that `serve` and `index` share."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from thicket.errors import InputError

from ..settings import WrittenFields


def option(name: str, metavar: str, summary: str, panel: str = "Solr", **more: Any) -> Any:
    variable = "THICKET_SOLR_" + (
        "URL" if name == "solr" else name.removeprefix("solr-").upper().replace("-", "_")
    )
    return typer.Option(
        f"--{name}", metavar=metavar, envvar=variable, help=summary, rich_help_panel=panel, **more
    )


URL = option("solr", "URL", "Solr's base, such as http://127.0.0.1:8983/solr.")
FIELDS = option("field", "NAME", "A stored field that holds the text. Repeat it for several.")
_WRITTEN = "Fields that thicket-solr index writes into Solr"
Analysis = Annotated[
    str | None, option("analysis-field", "NAME", "Keeps the analyses, in place of the local store.", _WRITTEN)
]
Context = Annotated[str | None, option("context-field", "NAME", "Keeps each context as a value.", _WRITTEN)]
Connected = Annotated[
    str | None, option("connected-field", "NAME", "Keeps each connected part as a value.", _WRITTEN)
]
Timeout = Annotated[
    float, option("solr-timeout", "SECONDS", "How long to wait for Solr's answer.", min=0.001)
]


def names(given: Sequence[str] | None) -> tuple[str, ...]:
    """An option may be repeated, or list its values with commas."""
    return tuple(dict.fromkeys(" ".join(given or ()).replace(",", " ").split()))


def checked_fields(fields: Sequence[str], written: WrittenFields) -> None:
    from ..queries import check_names

    if not fields:
        raise InputError("--solr needs --field. Name the stored field that holds the text.")
    check_names("field", every := [*fields, *written.names])
    if len(set(every)) < len(every):
        raise InputError("One field is named for two uses. Give each field that is written a new name.")
