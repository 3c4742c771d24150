"""Finds every `{!parser ...}` and `[transformer ...]` that Solr could read in a text.

A query may be quoted inside another to any depth, and each level undoes one layer of escapes. So each way to
undo them gives a reading of the text, and each opening bracket in each reading is tried.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..errors import Refusal
from .lenient import CONTROLS

# Java's white space and, more widely than Java, its identifiers: nothing that Solr can parse fails here.
_SPACES = r"\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
SPACE = f"[{_SPACES}]"
_NAME = rf"[^{_SPACES}!-@\[-^`{{-~][^{_SPACES}!-#%-\-/:-@\[-^`{{-~]*+"
_QUOTED = r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?"""
_CLOSING = {"{!": r"\}", "[": r"\]"}
_SETTING = {
    opening: re.compile(
        rf"{SPACE}*+(?:(?P<end>{closing})|(?P<name>{_NAME}){SPACE}*+"
        rf"(?:={SPACE}*+(?P<reference>\$)?{SPACE}*+(?:(?P<quoted>{_QUOTED})|(?P<bare>[^{_SPACES}{closing}]*+)))?)?",
        re.DOTALL,
    )
    for opening, closing in _CLOSING.items()
}
_DIGIT = r"[\da-fA-F\uff21-\uff26\uff41-\uff46]"  # All that Java's Integer.parseInt takes.
_ESCAPE = re.compile(rf"\\(?:u((?:[+-]|{_DIGIT}){_DIGIT}{{3}})|(.))", re.DOTALL)
_MOST_STEPS = 1_000_000
_CHARACTERS_A_STEP = 64


class Setting(NamedTuple):
    name: str  # "type" for a word that stands alone.
    value: str
    reference: int | None = None  # Where its `$` is, if the value names another parameter.


class Block(NamedTuple):
    start: int
    settings: list[Setting]

    @property
    def type(self) -> Setting | None:
        return next((setting for setting in self.settings if setting.name == "type"), None)


class Scanner:
    """One for each request, whose work it bounds."""

    def __init__(self) -> None:
        self._steps = _MOST_STEPS

    def readings(self, text: str) -> list[str]:
        """Local parameters read `\\n` as a line break, and the Lucene syntax as the letter."""
        found = [text]
        for reading in found:
            if "\\" in reading:
                self._spend(reading.count("\\") + len(found), len(reading))
                decoded = dict.fromkeys(_unescaped(reading, controls) for controls in (CONTROLS, {}))
                found += [each for each in decoded if each not in found]
        return found

    def blocks(self, reading: str, opening: str) -> Iterator[Block]:
        """One that is not well formed is left out: Solr takes it for text, or answers with an error."""
        for start in re.finditer(re.escape(opening), reading):
            settings: list[Setting] = []
            position = start.end()
            while part := _SETTING[opening].match(reading, position):
                self._spend(1, part.end() - position)
                position = part.end()
                if part["end"]:
                    yield Block(start.start(), settings)
                if not part["name"]:
                    break
                settings.append(_setting(part))

    def _spend(self, steps: int, characters: int) -> None:
        self._steps -= steps + characters // _CHARACTERS_A_STEP
        if self._steps < 0:
            raise Refusal("The request has too many escapes and brackets to be checked. Send less.", 413)


def local_parameters(query: str) -> list[Setting]:
    """Those that a query starts with."""
    first = next(Scanner().blocks(query, "{!"), None) if query.startswith("{!") else None
    return first.settings if first and not first.start else []


def _setting(part: re.Match[str]) -> Setting:
    if part["quoted"] is None and part["bare"] is None:
        return Setting("type", part["name"])
    value = _unescaped(part["quoted"][1:-1], CONTROLS) if part["quoted"] else part["bare"]
    return Setting(part["name"], value, part.start("reference") if part["reference"] else None)


def _unescaped(text: str, controls: Mapping[str, str]) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[1]:
            return chr(int(unicodedata.normalize("NFKC", escape[1]), 16) & 0xFFFF)
        return controls.get(escape[2], escape[2])

    return _ESCAPE.sub(character, text)
