"""`--config`: the options from a TOML file. A flag beats the environment, and both beat the file."""

import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from thicket.errors import InputError

from .options import option

_PATHS = ("store", "weights")
_FOLDER_OR_NAME = ("parser", "encoder")


def _apply(context: typer.Context, path: Path | None) -> None:
    """Top-level keys serve every command that has such an option, and a command's own table adds to them."""
    if path is None:
        return
    commands = context.find_root().command.commands  # type: ignore[attr-defined]
    known = {
        name: {each.name: each for each in command.params if each.name != "config"}
        for name, command in commands.items()
    }
    given = _read(path)
    tables = {name: given.pop(name) for name in known if isinstance(given.get(name), dict)}
    shared = _named(path, given, {name for options in known.values() for name in options})
    own = {name: _named(path, table, set(known[name])) for name, table in tables.items()}
    command = str(context.command.name)
    context.default_map = {
        name: _value(context, path, known[command][name], value)
        for name, value in (shared | own.get(command, {})).items()
        if name in known[command]
    }


def _read(path: Path) -> dict[str, Any]:
    data = path.read_bytes()
    try:
        # Windows editors put a byte-order mark first, and PowerShell writes UTF-16.
        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}. Write each setting as name = value.") from error


def _named(path: Path, table: dict[str, Any], names: set[str]) -> dict[str, Any]:
    for key in table:
        if (name := key.replace("-", "_")) not in names:
            close = [each.replace("_", "-") for each in get_close_matches(name, names, 1)]
            way_out = f"Did you mean {close[0]}?" if close else "Use a flag's name, as --help lists them."
            raise InputError(f"{path} has the unknown setting {key[:80]!r}. {way_out}")
    return {key.replace("-", "_"): value for key, value in table.items()}


def _value(context: typer.Context, path: Path, parameter: Any, given: object) -> str | list[str]:
    """As text, so that it is checked exactly as the flag would be."""
    name = parameter.name.replace("_", "-")
    items = given if isinstance(given, list) and parameter.multiple else [given]
    if any(isinstance(item, dict | list) for item in items):
        raise InputError(f"{path} gives {name} a list or a table. Give it one value.")
    texts = [str(item) for item in items]
    if name in _PATHS + _FOLDER_OR_NAME:
        beside = path.parent / Path(texts[0]).expanduser()
        texts = [str(beside)] if name in _PATHS or beside.is_dir() else texts
    value = texts if parameter.multiple else texts[0]
    try:
        parameter.process_value(context, value)
    except typer.BadParameter as error:
        raise InputError(f"{path} has a wrong value for {name}: {error.message}") from error
    return value


Config = Annotated[
    Path | None,
    option("config", "FILE", "A TOML file with these options.", "Options", callback=_apply, is_eager=True),
]
