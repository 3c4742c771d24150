"""Checks on the files that a command will write, made before its slow work."""

import errno
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

_OPENING_BYTES = 4096


class Contents(NamedTuple):
    noun: str
    opening: str  # A pattern for the start of such a file.


class Output(NamedTuple):
    option: str
    path: Path | None
    contents: Contents


PAGE = Contents("an HTML page", r"(?i)\s*<!doctype html")
RUN = Contents("a TREC run", r"[^\n]+?\sQ0\s[^\n]+(\s+\S+){3}")


def check_outputs(outputs: Iterable[Output], inputs: Sequence[str | Path | None]) -> None:
    """An output replaces only an earlier file of its own kind, and never an input or another output.

    The kind matters where a name was forgotten: in `--html a.run b.run`, a.run is no input.
    """
    taken: dict[Path, str] = {}
    for option, path, contents in outputs:
        if path is None:
            continue
        _check_writable(path)
        if path.exists() and not path.is_file():
            continue  # A pipe or a device.
        if (other := taken.setdefault(path.resolve(), option)) != option:
            raise InputError(f"{other} and {option} would both write {path}. Give each its own file.")
        if is_among(path, inputs):
            raise InputError(f"{option} would overwrite {path}, which is an input. Give it another name.")
        if path.exists() and not _holds(path, contents):
            raise InputError(
                f"{option} would overwrite {path}, which is not {contents.noun}. "
                "Give it another name, or delete that file."
            )


def is_among(path: Path, files: Iterable[str | Path | None]) -> bool:
    """Under any name or link."""
    return path.exists() and any(file and os.path.exists(file) and path.samefile(file) for file in files)


def _holds(path: Path, contents: Contents) -> bool:
    with path.open("rb") as stream:
        start = stream.read(_OPENING_BYTES).decode("utf-8-sig", errors="replace")
    return not start.strip() or re.match(contents.opening, start) is not None


def _check_writable(path: Path) -> None:
    for failed, code in (
        (path.is_dir(), errno.EISDIR),
        (not path.parent.is_dir(), errno.ENOENT),
        (not os.access(path if path.exists() else path.parent, os.W_OK), errno.EACCES),
    ):
        if failed:
            raise OSError(code, os.strerror(code), str(path))
