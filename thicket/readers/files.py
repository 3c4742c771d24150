"""Numbered lines of a UTF-8 file, gzipped or not. A file is opened once, so pipes work too."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from ..errors import InputError

T = TypeVar("T")
Source = str | PathLike[str]
Lines = Iterator[tuple[int, str]]

LONGEST_LINE = 4_000_000  # Longer lines come in pieces, so that a JSON array on one line is streamed too.
_MOST_LISTED = 30
_UNDECODED = re.compile("[\0\udc80-\udcff]")
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers", ".parquet")


class Record(NamedTuple):
    """A row, object or element, and where it starts."""

    source: Path | str
    line: int
    fields: dict[str, Any]

    def error(self, cause: str) -> InputError:
        return error_at(self.source, self.line, cause)


def error_at(source: Path | str, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def shown(value: object) -> str:
    """A user's value, short and harmless enough for a one-line message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(values: Iterable[object]) -> str:
    names = [shown(value) for value in values]
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def peek(items: Iterable[T], count: int) -> tuple[list[T], Iterator[T]]:
    """The first items, and an iterator that still yields them all."""
    rest = iter(items)
    head = list(islice(rest, count))
    return head, chain(head, rest)


def suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_lines(path: Path) -> Lines:
    if suffix(path) in _SPREADSHEETS:
        raise InputError(f"{path}: {suffix(path)} files are not read. Save it as CSV UTF-8.")
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    number = 1
    try:
        # Bad bytes are let through the decoder, which reads ahead, so that the error can name their line.
        with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as stream:
            while line := stream.readline(LONGEST_LINE):
                if "\0" in line or not line.isascii():
                    if _UNDECODED.search(line):
                        found = "a NUL byte" if "\0" in line else "bytes that are not UTF-8"
                        advice = "Save the file as UTF-8 text (or CSV UTF-8)."
                        raise error_at(path, number, f"found {found}. {advice}")
                    line = line.removeprefix("\ufeff") or "\n"  # Where files were joined end to end.
                yield number, line
                number += line[-1] == "\n"
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise error_at(path, number, f"the gzip data is damaged ({error}). Copy the file again.") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from error


def whole_lines(path: Path, lines: Lines) -> Lines:
    for number, line in lines:
        if len(line) == LONGEST_LINE:
            raise error_at(
                path, number, f"the line reaches the limit of {LONGEST_LINE:,} characters. Split it."
            )
        yield number, line


def opening(lines: Lines) -> tuple[str, Lines]:
    """The first few thousand characters, which tell the format, and all the lines."""
    head, size = [], 0
    for number, line in lines:
        head.append((number, line))
        size += len(line)
        if size > 4000:
            break
    return "".join(line for _, line in head).lstrip(), chain(head, lines)
