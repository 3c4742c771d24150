"""The values of a JSON or JSON Lines file, streamed."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import ijson

from .files import Lines, error_at

Values = Iterator[tuple[int, Any]]  # Each with the line on which it ends.

_EXACT_LINES = 5000
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
# Python writes what ijson refuses: NaN for an empty cell, integers past 64 bits, and half of an emoji.
_ODD_NUMBER = re.compile(r'":(?<=[^\\\s:,\[{]":) ?(?:NaN|-?Infinity|(-?\d{19,})(?![\d.eE]))')
_ANY_SURROGATE = re.compile(r"\\u[dD]")
_SURROGATES = re.compile(r"\\(?:\\|u[dD][89abAB]..\\u[dD][c-fC-F]..|(u[dD][89a-fA-F]..))")
_SOLR_RESPONSE = re.compile(r'\{\s*("responseHeader"\s*:\s*\{.*?)?"response"\s*:\s*\{[^{}]*"docs"', re.DOTALL)
_SOLR_DOCUMENTS = "response.docs.item"
_SOLR_ERROR = re.compile(r'"error"\s*:\s*\{\s*(?:"(?:metadata|msg|trace|code)"|$)')
_SOLR_COMMANDS = re.compile(r'\{\s*"(?:add|delete|commit)"\s*:\s*[\[{]')


def looks_like_json(start: str) -> bool:
    return re.match(r'\{\s*["}]|\[\s*[{"\]]', start) is not None


def is_list(start: str) -> bool:
    """Whether `read_values` gives the items of a list, rather than whole top-level objects."""
    return start.startswith("[") or bool(_SOLR_RESPONSE.match(start) or _SOLR_COMMANDS.match(start))


def read_values(path: Path, start: str, lines: Lines) -> Values:
    if start.startswith("["):
        return _parsed(path, lines, "item")
    if _SOLR_RESPONSE.match(start):
        return _parsed(path, lines, _SOLR_DOCUMENTS)
    if _SOLR_COMMANDS.match(start):  # These repeat the key "add", of which a dict would keep the last.
        return (
            (line, command.get("doc", command) if isinstance(command, dict) else command)
            for line, added in _parsed(path, lines, "add")
            for command in (added if isinstance(added, list) else [added])
        )
    return _line_by_line(path, lines)


def _line_by_line(path: Path, lines: Lines) -> Values:
    """JSON Lines needs no streaming, and `json` passes over an embedding's numbers three times as fast."""
    for number, line in lines:
        if not line.isspace():
            try:
                value = _DECODER.decode(_whole_characters(line))
            except (ValueError, RecursionError):  # The value goes on, or ijson will say what is wrong.
                yield from _parsed(path, chain([(number, line)], lines), "")
                return
            yield number, value


def _parsed(path: Path, lines: Lines, prefix: str) -> Values:
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, prefix, multiple_values=True, use_float=True)
    number, last = 1, ""
    try:
        for number, text in _pieces(lines):
            if prefix == _SOLR_DOCUMENTS and _SOLR_ERROR.search(text):
                raise error_at(path, number, "this page is an error from Solr, not results. Export it again.")
            parser.send(_mended(text))
            for value in found:
                yield number, value
            found.clear()
            last = text
        if last:
            parser.close()
    except ijson.JSONError as error:
        cause = str(error).partition("\n")[0].partition(": ")[2].rstrip(".")
        if "EOF" in cause:
            raise error_at(path, number, "the JSON is not closed. Is the file cut short?") from error
        advice = "Correct this line, or what comes just before it."
        raise error_at(path, number, f"this is not valid JSON ({cause}). {advice}") from error
    if prefix == "item" and not last.rstrip().endswith("]"):
        raise error_at(path, number, "this follows the end of the JSON array. Move it inside.")
    yield from ((number, value) for value in found)


def _pieces(lines: Lines) -> Lines:
    """None ends inside a token that needs mending.

    At first a line at a time, so that an error can name it. In a long file, for speed, an object at a time.
    """
    number, held = 1, ""
    for number, line in lines:
        held += line
        if line[-1] != "\n":  # Part of a long line.
            if cut := held.rfind(",") + 1:
                yield number, held[:cut]
                held = held[cut:]
        elif ("}" in line or number < _EXACT_LINES or not number % _EXACT_LINES) and not held.isspace():
            yield number, held
            held = ""
    if held.strip():
        yield number, held


def _mended(text: str) -> bytes:
    return _whole_characters(_ODD_NUMBER.sub(lambda number: f'":"{number[1] or ""}"', text)).encode()


def _whole_characters(text: str) -> str:
    if not _ANY_SURROGATE.search(text):
        return text
    return _SURROGATES.sub(lambda escape: "?" if escape[1] else escape[0], text)
