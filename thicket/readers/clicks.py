"""Click logs: how often each passage was shown at each position for a question, and clicked there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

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
    log: dict[str, Clicks] = defaultdict(Clicks)
    searches: Counter[str] = Counter()
    names: dict[str, str] = {}
    for record, question, count in asked(source, text_columns, count_column, reading, known):
        names |= {plain(name): name for name in record.fields}  # JSON may leave out an empty list.
        searches[question] += count
        rows = _search if first_of(_SHOWN, names) else _result
        for place, impressions, clicks in rows(record, names, count, reading):
            log[question].shown[place] += impressions
            log[question].clicked[place] += clicks
    if not any(clicks.clicked.total() for clicks in log.values()):
        raise InputError(
            f"{source} holds no click on a passage that was shown. Give the columns query, shown and "
            f"clicked, with the same ids in the last two. It has {listed(names.values())}."
        )
    first = min(1, *(position for clicks in log.values() for _, position in clicks.shown))  # Or else 0.
    merged: dict[str, Clicks] = defaultdict(Clicks)
    for question, usual in usual_spellings(searches).items():
        for (passage, position), impressions in log[question].shown.items():
            merged[usual].shown[passage, position + 1 - first] += impressions
            merged[usual].clicked[passage, position + 1 - first] += log[question].clicked[passage, position]
    reading.count = len(merged)
    reading.finish(on_read)
    return dict(merged)


Rows = Iterator[tuple[Place, int, int]]  # With the impressions and the clicks.


def _search(record: Record, names: dict[str, str], count: int, reading: Reading) -> Rows:
    shown_column, clicked_column = _column(_SHOWN, names), _column(_CLICKED, names)
    reading.roles |= {"shown ids": [shown_column], "clicked ids": [clicked_column] * bool(clicked_column)}
    ids = _ids(record.fields.get(shown_column))
    if not ids:
        reading.remark("no_shown_rows", record.line)
        return
    cell = record.fields.get(clicked_column)
    clicked = {cell_id(cell)} if cell_id(cell) in ids else set(_ids(cell))
    if any(name.casefold() not in _NONE for name in clicked.difference(ids)):
        reading.remark("unshown_clicks", record.line)
    start = whole_number(record, _column(_OFFSET, names), 0)
    for passage in dict.fromkeys(ids):
        yield (passage, start + ids.index(passage) + 1), count, count * (passage in clicked)


def _result(record: Record, names: dict[str, str], count: int, reading: Reading) -> Rows:
    passage, position = _column(columns.PASSAGE_ID, names), _column(columns.RANK, names)
    clicked = _column(_CLICKED, names)
    if not passage or not position:
        raise record.error(
            f"there is no column 'shown' among {listed(record.fields)}. Give the columns query, shown and "
            "clicked; or query, passage id, position and clicked."
        )
    reading.roles |= {"passage": [passage], "position": [position], "clicks": [clicked] * bool(clicked)}
    if not (name := cell_id(record.fields.get(passage))):
        reading.remark("no_passage_rows", record.line)
        return
    if (rank := whole_number(record, position, -1)) < 0:
        raise record.error(f"column {shown(position)} is empty. Fill it in.")
    answer = _ANSWERS.get(cell_text(record.fields.get(clicked)).casefold())
    if summed := _column(_IMPRESSIONS, names):
        count = whole_number(record, summed, 1)
    clicks = whole_number(record, clicked, 0) if answer is None else answer * count
    yield (name, rank), count, min(clicks, count)  # A second click on a result says nothing more.


def _column(usual: Sequence[str], names: dict[str, str]) -> str:
    return names.get(first_of(usual, names) or "", "")


def _ids(cell: Any) -> list[str]:
    """A list, also as JSON, Python or PostgreSQL print one; or ids with a separator or spaces between."""
    text = cell_text(cell)
    if isinstance(cell, list):
        items = cell
    elif text[:1] + text[-1:] in ("[]", "{}"):
        items = ["".join(item) for item in _QUOTED.findall(text[1:-1])]
    else:
        items = text.split(next((mark for mark in _SEPARATORS if mark in text), None))
    return list(filter(None, map(cell_id, items)))
