"""Click logs: how often each passage was shown at each position for a question, and clicked there."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import InputError
from . import columns
from .cells import cell_id, cell_text
from .columns import first_of, plain
from .files import Record, Source, listed, shown
from .logs import asked, usual_spellings, whole_number
from .reading import OnRead, Reading

Place = tuple[str, int]  # A passage and its position, from 1.

_SHOWN = ("shown", "shownids", "results", "resultids", "displayed", "displayedids", "docids", "ids")
_CLICKED = ("clicked", "clickedids", "clickedid", "clicks", "click", "isclicked", "clickids")
_OFFSET = ("start", "offset")
_IMPRESSIONS = ("impressions", "views")
_ANSWERS = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
_NONE = ("-", "none", "null", "nan", "n/a")  # How exports write that nothing was clicked.
_QUOTED = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^,]+))\s*,?""")
_SEPARATORS = "\n|;,"


@dataclass
class Clicks:
    """Of one question."""

    shown: Counter[Place] = field(default_factory=Counter)
    clicked: Counter[Place] = field(default_factory=Counter)

    @property
    def searches(self) -> int:
        """Each shows something at the top."""
        top = min((position for _, position in self.shown), default=1)
        return sum(count for (_, position), count in self.shown.items() if position == top)


class Shown(NamedTuple):
    ids: tuple[str, ...]
    position: int  # Of the first.
    clicked: frozenset[str]


Pages = Iterator[tuple[Shown, int]]  # With how often.
Read = Callable[[Record, int], Pages]  # From a row and its count.


def read_clicks(
    source: Source,
    *,
    text_columns: Sequence[str] | None = None,
    count_column: str | None = None,
    on_read: OnRead = None,
) -> dict[str, Clicks]:
    """By question. A row is a search, with its shown and its clicked ids, or one result of a search."""
    reading = Reading(str(source), "distinct question")
    known = (*_SHOWN, *_CLICKED, *columns.RANK, *columns.PASSAGE_ID)
    counts: Counter[tuple[str, Shown]] = Counter()  # Most searches repeat another, clicks and all.
    searches: Counter[str] = Counter()
    names: dict[str, str] = {}
    present = None
    for record, question, count in asked(source, text_columns, count_column, reading, known):
        if record.fields.keys() != present:  # JSON may leave out an empty list.
            present = record.fields.keys()
            names |= {plain(name): name for name in present}
            read = (_searches if first_of(_SHOWN, names) else _results)(record, names, reading)
        searches[question] += count
        for page, times in read(record, count):
            counts[question, page] += times
    if not any(times and page.clicked for (_, page), times in counts.items()):
        raise InputError(
            f"{source} holds no click on a passage that was shown. Give the columns query, shown and "
            f"clicked, with the same ids in the last two. It has {listed(names.values())}."
        )
    first = min(1, min(page.position for _, page in counts))  # Or else 0.
    usual, log = usual_spellings(searches), defaultdict[str, Clicks](Clicks)
    for (question, page), times in counts.items():
        clicks = log[usual[question]]
        for passage in dict.fromkeys(page.ids):
            place = passage, page.position + page.ids.index(passage) + 1 - first
            clicks.shown[place] += times
            clicks.clicked[place] += times * (passage in page.clicked)
    reading.count = len(log)
    reading.finish(on_read)
    return dict(log)


def _searches(first: Record, names: dict[str, str], reading: Reading) -> Read:
    shown_column, clicked_column, offset = (_column(usual, names) for usual in (_SHOWN, _CLICKED, _OFFSET))
    reading.roles |= {"shown ids": [shown_column], "clicked ids": [clicked_column] * bool(clicked_column)}

    def read(record: Record, count: int) -> Pages:
        if not (ids := _ids(record.fields.get(shown_column))):
            reading.remark("no_shown_rows", record.line)
            return
        cell = record.fields.get(clicked_column)
        clicked = frozenset([cell_id(cell)] if cell_id(cell) in ids else _ids(cell))
        if any(name.casefold() not in _NONE for name in clicked.difference(ids)):
            reading.remark("unshown_clicks", record.line)
        yield Shown(ids, whole_number(record, offset, 0) + 1, clicked.intersection(ids)), count

    return read


def _results(first: Record, names: dict[str, str], reading: Reading) -> Read:
    passage, position, clicked, summed = (
        _column(usual, names) for usual in (columns.PASSAGE_ID, columns.RANK, _CLICKED, _IMPRESSIONS)
    )
    if not passage or not position:
        raise first.error(
            f"there is no column 'shown' among {listed(first.fields)}. Give the columns query, shown and "
            "clicked; or query, passage id, position and clicked."
        )
    reading.roles |= {"passage": [passage], "position": [position], "clicks": [clicked] * bool(clicked)}

    def read(record: Record, count: int) -> Pages:
        if not (name := cell_id(record.fields.get(passage))):
            reading.remark("no_passage_rows", record.line)
            return
        if (rank := whole_number(record, position, -1)) < 0:
            raise record.error(f"column {shown(position)} is empty. Fill it in.")
        answer = _ANSWERS.get(cell_text(record.fields.get(clicked)).casefold())
        count = whole_number(record, summed, 1) if summed else count
        # A second click on a result says nothing more.
        clicks = min(whole_number(record, clicked, 0), count) if answer is None else answer * count
        yield Shown((name,), rank, frozenset([name])), clicks
        yield Shown((name,), rank, frozenset()), count - clicks

    return read


def _column(usual: Sequence[str], names: dict[str, str]) -> str:
    return names.get(first_of(usual, names) or "", "")


def _ids(cell: Any) -> tuple[str, ...]:
    return tuple(filter(None, map(cell_id, cell))) if isinstance(cell, list) else _ids_in(cell_text(cell))


@lru_cache(maxsize=4096)
def _ids_in(text: str) -> tuple[str, ...]:
    """A list as JSON, Python or PostgreSQL print one; or ids with a separator or spaces between."""
    if text[:1] + text[-1:] in ("[]", "{}"):
        return _ids(["".join(item) for item in _QUOTED.findall(text[1:-1])])
    return _ids(text.split(next((mark for mark in _SEPARATORS if mark in text), None)))
