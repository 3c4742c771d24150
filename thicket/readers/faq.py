"""A corpus with each passage's title apart from its body."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import InputError
from . import columns
from .cells import cell_text
from .choice import PASSAGES
from .columns import first_of, plain, stem
from .files import Record, Source, listed, shown
from .reading import OnRead, Reading
from .texts import documents

# A Markdown heading in either style, or a question on a line of its own.
_HEADING = re.compile(r"(?:#{1,6} +(.+?)[ #]*|(.+)\n(?:===+|---+)|(.{1,300}\?)) *\n")


class Entry(NamedTuple):
    title: str  # Empty if it has none.
    body: str


def read_faq(
    source: Source,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] | None = None,
    title_column: str | None = None,
    on_read: OnRead = None,
) -> dict[str, Entry]:
    """By id. Without a column of titles, a heading on a passage's first line is its title."""
    reading = Reading(str(source), PASSAGES.noun)
    entries: dict[str, Entry] = {}
    titles: dict[str, None] = {}
    for record, (name, text) in documents(source, PASSAGES, id_column, text_columns, reading):
        if column := _title_column(record, title_column):
            titles[column] = None
            title = cell_text(record.fields[column])
        else:
            heading = _HEADING.match(text) if not title_column else None
            title, text = ("".join(heading.groups("")), text[heading.end() :]) if heading else ("", text)
        entry = Entry(title, _without(title, text))
        if not entry.title:
            reading.remark("untitled", shown(name))
        if entries.setdefault(name, entry) != entry:
            raise record.error(f"the id {shown(name)} already has another text. Make ids unique.")
    if not any(entry.title and entry.body for entry in entries.values()):
        raise InputError(
            f"{source} has no passage with both a title and a body. "
            f"Give --title-column and --text-column from {listed(reading.columns)}."
        )
    reading.count = len(entries)
    reading.roles |= {
        "text": [name for name in reading.roles["text"] if name not in titles],
        "title": [*titles],
    }
    reading.left_out = [name for name in reading.left_out if name not in titles]
    reading.finish(on_read)
    return entries


def _title_column(record: Record, chosen: str | None) -> str | None:
    spelling = plain if chosen else stem
    filled = {spelling(name): name for name, value in record.fields.items() if cell_text(value)}
    return filled.get(first_of([plain(chosen)] if chosen else columns.PASSAGE_TITLE, filled) or "")


def _without(title: str, text: str) -> str:
    """The text less the title above it, which many exports also repeat as the body's first line."""
    repeated = rf"\A(?:\s*#* *{re.escape(title)}[ #]*(?:\n|\Z|(?<=\?) ))+"
    return (re.sub(repeated, "", text, flags=re.IGNORECASE) if title else text).strip()
