"""JSON Lines, JSON arrays and Solr's JSON, one object at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from .files import Lines, Record, error_at, shown

_SPACE = re.compile(r"[\s\ufeff]*")
_SOLR_RESPONSE = re.compile(r'\{\s*"response(?:Header)?"\s*:\s*\{.*?"docs"\s*:\s*(?=\[)', re.DOTALL)
_SOLR_COMMANDS = re.compile(r'\{\s*"(?:add|delete|commit)"\s*:\s*[\[{]')
_WRAPPERS = ("docs", "documents", "passages", "queries", "questions", "data", "items", "records")


def looks_like_json(start: str) -> bool:
    return re.match(r'\{\s*["}]|\[\s*[{"\]]', start) is not None


def read_objects(path: Path, lines: Lines) -> Iterator[Record]:
    """Numbers stay as they were written, so that a numeric id equals the same id in a text file."""
    scanner = _Scanner(path, lines)
    while scanner.next_character():
        if scanner.skip(_SOLR_RESPONSE):
            yield from _array(scanner)
            return  # Facets and highlights follow.
        if scanner.next_character() == "[":
            yield from _array(scanner)
        elif scanner.sees(_SOLR_COMMANDS):
            line = scanner.line
            for command in scanner.value(_keep_every_add).get("add", []):
                yield _record(
                    path, line, command.get("doc", command) if isinstance(command, dict) else command
                )
        else:
            line, value = scanner.line, scanner.value()
            yield from (_record(path, line, item) for item in _unwrapped(value))


def _array(scanner: "_Scanner") -> Iterator[Record]:
    scanner.advance(1)
    while (character := scanner.next_character()) != "]":
        if not character:
            raise scanner.error("the JSON array is not closed. Is the file cut short?")
        yield _record(scanner.path, scanner.line, scanner.value())
        if scanner.next_character() == ",":
            scanner.advance(1)
    scanner.advance(1)


def _unwrapped(value: Any) -> list[Any]:
    if isinstance(value, dict) and not any(key in value for key in ("id", "_id", "text")):
        for name in _WRAPPERS:
            if isinstance(value.get(name), list):
                return value[name]
    return [value]


def _record(path: Path, line: int, value: Any) -> Record:
    if isinstance(value, str):
        return Record(path, line, {"text": value})
    if not isinstance(value, dict):
        raise error_at(
            path, line, f'expected an object such as {{"id": ..., "text": ...}}, not {shown(value)}.'
        )
    return Record(path, line, value)


def _keep_every_add(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Solr's update format repeats the key "add", of which a plain dict would keep the last."""
    added = [value if isinstance(value, list) else [value] for key, value in pairs if key == "add"]
    return dict(pairs) | ({"add": [item for items in added for item in items]} if added else {})


class _Scanner:
    """A window on the file that holds at least one whole JSON value."""

    def __init__(self, path: Path, lines: Lines) -> None:
        self.path, self.line = path, 1
        self._lines, self._text, self._at = lines, "", 0

    def error(self, cause: str) -> InputError:
        return error_at(self.path, self.line, cause)

    def advance(self, characters: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + characters)
        self._at += characters

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._at)

    def skip(self, pattern: re.Pattern[str]) -> bool:
        if match := self.sees(pattern):
            self.advance(len(match[0]))
        return match is not None

    def next_character(self) -> str:
        while self.skip(_SPACE) and self._at == len(self._text) and self._read_more():
            pass
        return self._text[self._at : self._at + 1]

    def value(self, hook: Any = None) -> Any:
        decoder = (
            json.JSONDecoder(parse_int=str, parse_float=str, object_pairs_hook=hook) if hook else _DECODER
        )
        while True:
            try:
                value, end = decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if cut and self._read_more():
                    continue
                self.advance(len(self._text[self._at : error.pos].rstrip()))
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise self.error(f"this is not valid JSON ({cause}). Correct or remove it.") from error
            except RecursionError as error:
                raise self.error("the JSON is nested too deeply. Give one flat object a passage.") from error
            self.advance(end - self._at)
            return value

    def _read_more(self) -> bool:
        """At least doubles the unread text, so that retrying a long value stays linear."""
        pieces, wanted = [], max(65_536, len(self._text) - self._at)
        for _, line in self._lines:
            pieces.append(line)
            wanted -= len(line)
            if wanted <= 0:
                break
        if pieces:
            self._text, self._at = self._text[self._at :] + "".join(pieces), 0
        return bool(pieces)


# pandas writes a missing value as NaN.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
