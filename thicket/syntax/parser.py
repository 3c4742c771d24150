"""The parser behind one small protocol, chosen by name."""

from functools import lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from ..errors import ModelError
from ..graph import Parse
from ..settings import DEFAULT_PARSER, MODELS

COMPACT_MODELS = MODELS / "parser"


class Parser(Protocol):
    def parse(self, text: str) -> Parse: ...


def parser_identity(name: str) -> str | Path:
    """What tells this parser's output from another's: a name, or the folder whose files do."""
    if name == DEFAULT_PARSER:
        return COMPACT_MODELS
    published = name.startswith("stanza:")
    if not published and not Path(name).is_dir():
        raise ModelError(f"There is no parser {name!r}. Give {DEFAULT_PARSER}, stanza:PACKAGE or a folder.")
    if find_spec("stanza") is None:
        raise ModelError(
            f"The parser {name!r} needs the extra `stanza`: pip install '.[stanza]' in the checkout. "
            f"Or give --parser {DEFAULT_PARSER}."
        )
    return f"{name} {version('stanza')}" if published else Path(name)


@lru_cache(maxsize=4)
def load_parser(name: str = DEFAULT_PARSER, device: str = "cpu") -> Parser:
    """`compact`, `stanza:PACKAGE` for Stanza's published models, or a folder of the user's own."""
    if name == DEFAULT_PARSER:
        from .compact import CompactParser

        return CompactParser(COMPACT_MODELS, device)
    identity = parser_identity(name)
    from .stanza_pipeline import StanzaParser, folder_options, package_options

    if isinstance(identity, Path):
        return StanzaParser(folder_options(identity), device)
    return StanzaParser(package_options(name.removeprefix("stanza:")), device)
