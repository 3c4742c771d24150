"""Passages and questions: from any source's records to ids and texts."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from . import columns
from .cells import cell_id, cell_text
from .choice import PASSAGES, QUESTIONS, ROW, Choice, Kind, Parts
from .columns import stem
from .files import Record, Source, listed, opening, peek, read_lines, shown, suffix, whole_lines
from .folders import IR_DATASETS, located, read_ir_dataset, read_text_files, text_files
from .layouts import Expected, Fields, counts_from_zero, labelled, read_json
from .markup import holds_topics, read_solr_xml, read_topics
from .objects import looks_like_json
from .reading import OnRead, Reading
from .tables import SEPARATORS, read_table

_SAMPLE_RECORDS = 100
_MOST_SHAPES = 1000  # Of the sets of columns that are remembered. Sparse JSON can have one a record.


class Document(NamedTuple):
    id: str
    text: str


def read_corpus(
    source: Source,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] | None = None,
    unique: bool = True,
    on_read: OnRead = None,
) -> Iterator[Document]:
    """Stream a corpus, with title and text joined. Passages without ids are numbered from 1.

    A repeated row is read once, and one id with two texts is an error. That check keeps every id in
    memory; `unique=False` turns it off. At the end, what was read is logged and passed to `on_read`.
    """
    reading = Reading(str(source), PASSAGES.noun)
    pairs = documents(source, PASSAGES, id_column, text_columns, reading)
    for record, document in _distinct(pairs, reading) if unique else pairs:
        if not document.text:
            place = record.line if str(record.source) == reading.source else shown(document.id)
            reading.remark("blank_passages", place)
        reading.count += 1
        yield document
    reading.finish(on_read)


def read_queries(
    source: Source,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] | None = None,
    on_read: OnRead = None,
) -> dict[str, str]:
    """Questions by id. A TREC topic is its title and its description."""
    reading = Reading(str(source), QUESTIONS.noun)
    questions: dict[str, str] = {}
    empty: dict[str, Record] = {}
    for record, (name, text) in documents(source, QUESTIONS, id_column, text_columns, reading):
        if not text:  # A sheet of judgments may give the text on a question's first row only.
            empty.setdefault(name, record)
        elif questions.setdefault(name, text) != text:
            raise _two_texts(record, name)
    for name, record in empty.items():
        if name not in questions:
            raise record.error(f"question {shown(name)} is empty. Give it a text or remove it.")
    reading.count = len(questions)
    reading.finish(on_read)
    return questions


def corpus_files(source: Source) -> list[Path]:
    """The files that `read_corpus` reads. A pipe or an ir_datasets name has none."""
    path = located(Path(source), PASSAGES.files)
    return text_files(path)[0] if path.is_dir() else [path] if path.is_file() else []


def require_ids(reading: Reading) -> None:
    """For a file whose ids another file names. Row numbers would join, but perhaps to the wrong rows."""
    if reading.numbered:
        flag = (PASSAGES if reading.noun == PASSAGES.noun else QUESTIONS).flag + "id-column"
        raise InputError(
            f"{reading.source} has no id column among {listed(reading.columns)}. Add one, or name it with "
            f"{flag}. If the ids do count the {reading.noun}s from 1, give {flag} {ROW}."
        )


def _two_texts(record: Record, name: str) -> InputError:
    return record.error(f"the id {shown(name)} already has another text. Make ids unique.")


def _distinct(
    pairs: Iterator[tuple[Record, Document]], reading: Reading
) -> Iterator[tuple[Record, Document]]:
    seen: dict[str, int] = {}
    for record, document in pairs:
        if document.id not in seen:
            seen[document.id] = hash(document.text)
            yield record, document
        elif seen[document.id] == hash(document.text):
            reading.remark("repeated_rows", record.line)
        else:
            raise _two_texts(record, document.id)


def documents(
    source: Source, kind: Kind, id_column: str | None, text_columns: Sequence[str] | None, reading: Reading
) -> Iterator[tuple[Record, Document]]:
    chosen = [text_columns] if isinstance(text_columns, str) else list(text_columns or ())
    asked = [*chosen, *([id_column] if id_column and id_column != ROW else [])]
    head, rows = peek(records(source, kind, asked, reading), _SAMPLE_RECORDS)
    if not head:
        raise InputError(f"{source} holds no {kind.noun}s. Check the path and the format.")
    choice = Choice(head, kind, id_column, chosen)
    shapes: dict[tuple[str, ...], tuple[str, Parts]] = {}
    used: dict[str, int] = {}  # The part of the text that each column has given.
    left_out: dict[str, None] = {}
    for number, record in enumerate(rows, 1):
        fields = record.fields
        shape = shapes.get(present := tuple(fields))
        id_name, parts = shape or (choice.id_among(present), choice.parts(present))
        identifier = cell_id(fields.get(id_name)) if choice.id else str(number)
        if not identifier:
            raise record.error(f"the id, in column {shown(choice.id)}, is empty. Fill it in.")
        if " " in identifier and isinstance(fields[id_name], list) and len(fields[id_name]) > 1:
            raise record.error(f"the id {shown(identifier)} is a list. Give each {kind.noun} one id.")
        texts: dict[str, str] = {}
        for place, part in enumerate(parts):
            for name in part:
                if name in fields and (text := cell_text(fields[name])):
                    texts.setdefault(text, name)
                    used[name] = place
                    break
        # Every record with new columns, the first records, and then a sample.
        if shape is None or number <= _SAMPLE_RECORDS or number % _SAMPLE_RECORDS == 0:
            left_out |= dict.fromkeys(choice.text_left_out(record, texts.values()))
            if len(shapes) < _MOST_SHAPES:
                shapes[present] = id_name, parts
        yield record, Document(identifier, "\n\n".join(texts))
    reading.columns, reading.left_out = choice.columns, list(left_out)
    reading.numbered = choice.id is None and id_column != ROW
    reading.roles |= {
        "id": [choice.id or ROW] * (not reading.numbered),
        "text": sorted(used, key=used.__getitem__),
    }


def records(source: Source, kind: Kind, asked: list[str], reading: Reading) -> Iterator[Record]:
    if str(source).startswith(IR_DATASETS):
        return read_ir_dataset(str(source), kind.ir_datasets_part)
    path = located(Path(source), kind.files)
    reading.source = str(path)
    if path.is_dir():
        return read_text_files(path, reading)
    start, lines = opening(read_lines(path))
    extension = suffix(path)
    own = {stem(name) for name in asked if not name.isdigit()}
    known = {*kind.ids, *kind.titles, *kind.bodies, *own}
    if extension not in (".csv", ".tsv"):
        if extension in (".json", ".jsonl", ".ndjson") or looks_like_json(start):
            contents = {*kind.bodies, *own} - {*columns.PASSAGE_SUMMARY, *kind.ids}
            return read_json(
                path, start, lines, Expected(known, kind.ids, contents, kind.lists, _keyed_by_id), reading
            )
        if start.startswith("<") and holds_topics(start):
            return read_topics(path, lines)
        if extension == ".xml" or re.match(r"<(\?xml|add\b|response\b|!--)", start):
            return read_solr_xml(path, lines)
    known.add("name")
    if extension in (".csv", ".tsv") or asked or _has_columns(start, known):
        return read_table(path, lines, known, SEPARATORS, reading)
    return (Record(path, number, {"text": line}) for number, line in whole_lines(path, lines) if line.strip())


def _has_columns(start: str, known: set[str]) -> bool:
    """Whether a .txt file is a table, rather than one text a line."""
    lines = [line.strip() for line in start.splitlines() if line.strip()][:10]
    named = any(sum(stem(cell) in known for cell in re.split("[\t,;|]", line)) > 1 for line in lines)
    return named or 2 * sum("\t" in line for line in lines) > len(lines)


def _keyed_by_id(fields: Fields) -> Iterator[Fields]:
    """{id: text} or {id: {...}}. Keys that count from 0 are pandas' labels, and yield to an id column."""
    rows = [value if isinstance(value, dict) else {"text": value} for value in fields.values()]
    if counts_from_zero(fields):
        return labelled(fields, rows)
    return ({"id": key} | row for key, row in zip(fields, rows, strict=True))
