"""Where a JSON file keeps its records: in a list under some key, in columns, or under their ids."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .columns import stem
from .files import Lines, Record, error_at, listed, peek, shown, suffix
from .objects import is_list, read_values
from .reading import Reading

Fields = dict[str, Any]

_ANY_LIST = ("data", "items", "records", "results", "rows", "groups", "hits")
_DEEPEST = 6  # Solr's groups lie deepest, at 3.


@dataclass(frozen=True)
class Expected:
    """What tells a record from the objects around it. Names are plain."""

    columns: Collection[str]
    ids: Collection[str]
    contents: Collection[str]  # The columns that a wrapper would not have.
    lists: Collection[str]  # The usual keys of a list of such records.
    keyed: Callable[[Fields], Iterable[Fields]]  # The records of an object whose keys are ids.
    nested_ids: bool = (
        False  # Whether the keys one level down are ids too, as in {question: {passage: grade}}.
    )


def read_json(path: Path, start: str, lines: Lines, expected: Expected, reading: Reading) -> Iterator[Record]:
    head, values = peek(read_values(path, start, lines), 2)
    whole_objects = not is_list(start)
    if whole_objects and len(head) == 1 and isinstance(head[0][1], dict):
        line = head[0][0]
        values = ((line, item) for item in _whole_file(Record(path, *head[0]), expected, reading))
    elif whole_objects:
        values = (
            (line, item) for line, value in values for item in (value if isinstance(value, list) else [value])
        )
    marks = {*expected.ids, *expected.contents}
    mark = None  # A column that showed an earlier object to be a record.
    for line, value in values:
        record = _record(path, line, value)
        if mark not in record.fields:
            mark = next((key for key, cell in record.fields.items() if _is_column(key, cell, marks)), None)
            if mark is None and (items := _page(record, expected, reading)) is not None:
                yield from (_record(path, line, item) for item in items)
                continue
        yield record


def _page(page: Record, expected: Expected, reading: Reading) -> list[Any] | None:
    """The records inside one of several objects, such as pages of results or sections of a manual."""
    signs = expected.contents if _has_any([page.fields], expected.columns) else expected.columns
    if any(_has_any(_ungrouped(items[0])[:1], signs) for _, items in _lists(page.fields)):
        return _listed_records(page, expected, reading)
    for keys in reading.roles.get("rows", ()):  # An empty last page.
        inner: Any = page.fields
        for key in keys.split("."):
            inner = inner.get(key) if isinstance(inner, dict) else None
        if inner == []:
            return []
    return None


def _record(path: Path | str, line: int, value: Any) -> Record:
    if isinstance(value, dict):
        return Record(path, line, value)
    if isinstance(value, str):
        return Record(path, line, {"text": value})
    found = "a list" if isinstance(value, list) else shown(value)
    raise error_at(path, line, f'expected an object such as {{"id": ..., "text": ...}}, not {found}.')


def _whole_file(whole: Record, expected: Expected, reading: Reading) -> Iterable[Any]:
    """The records of a file that is one object."""
    fields = whole.fields
    if (rows := _from_columns(fields, expected)) is not None:
        return rows
    own = [key for key in fields if _is_column(key, fields[key], expected.columns)]
    if own and suffix(Path(whole.source)) in (".jsonl", ".ndjson"):
        return [fields]
    if not any(stem(key) in expected.contents for key in own):
        if _is_keyed(fields, expected):
            return expected.keyed(fields)
        if (items := _listed_records(whole, expected, reading)) is not None:
            return items
    elif inner := [key for key, items in _lists(fields) if _has_any(items[:1], expected.contents)]:
        raise whole.error(
            f"this could be one record, or the list {shown(inner[0][-1])} inside it. "
            "Put [ and ] around the file for one record, or save that list by itself."
        )
    if not own:
        return expected.keyed(fields)
    if 2 * len(own) < len(fields) and not any(stem(key) in expected.ids for key in own):
        raise whole.error(
            f"the keys could be ids or, like {shown(own[0])}, the columns of one record. "
            'Write the records as a list: [{"id": ..., "text": ...}].'
        )
    return [fields]


def _from_columns(fields: Fields, expected: Expected) -> Iterable[Fields] | None:
    """The rows of a table that is kept column by column, as pandas and Hugging Face write one."""
    names, rows = fields.get("columns"), fields.get("data")
    if isinstance(names, list) and isinstance(rows, list):  # pandas' orient="split".
        if not all(isinstance(row, list) and len(row) == len(names) for row in rows):
            return None
        labels = fields.get("index")
        labels = labels if isinstance(labels, list) and len(labels) == len(rows) else range(len(rows))
        return labelled(map(str, labels), [dict(zip(map(str, names), row, strict=True)) for row in rows])
    columns = list(fields.values())
    if columns and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        plain = [name for name in fields if not holds_objects(fields[name])]
        if _has_any([plain], expected.columns) or (len(plain) == len(columns) > 1 and len(columns[0]) > 1):
            return (dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True))
    elif columns and all(
        isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns
    ):
        labels = list(columns[0])
        named = _has_any([fields], expected.columns) and not _has_any([labels], expected.columns)
        if named or (not expected.nested_ids and labels and counts_from_zero(labels)):
            return labelled(labels, [{name: fields[name][label] for name in fields} for label in labels])
    return None


def counts_from_zero(keys: Iterable[str]) -> bool:
    """As pandas' labels of rows do."""
    return all(key == str(number) for number, key in enumerate(keys))


def labelled(labels: Iterable[str], rows: list[Fields]) -> Iterator[Fields]:
    """The labels of rows come first, as the column "key". They are the ids if no other column is."""
    return ({"key": label} | row for label, row in zip(labels, rows, strict=True))


def _is_keyed(fields: Fields, expected: Expected) -> bool:
    """Whether every value is a record, whose own lists, such as authors, are then not the records."""
    return all(
        isinstance(value, dict) and any(_is_column(key, value[key], expected.contents) for key in value)
        for value in fields.values()
    )


def _listed_records(wrapper: Record, expected: Expected, reading: Reading) -> list[Any] | None:
    """The one list of records inside an object, if it has any."""
    found = dict(_lists(wrapper.fields))
    if not found:
        return _listed_texts(wrapper, expected)
    filled = [keys for keys, items in found.items() if _has_any(_ungrouped(items[0])[:1], expected.contents)]
    for chosen in (
        list(found),
        [keys for keys in found if stem(keys[-1]) in expected.lists],
        filled or [keys for keys in found if stem(keys[-1]) in _ANY_LIST],
    ):
        if len(chosen) == 1:
            if (name := ".".join(chosen[0])) not in reading.roles.setdefault("rows", []):
                reading.roles["rows"].append(name)
            return [document for item in found[chosen[0]] for document in _ungrouped(item)]
    names = listed(".".join(keys) for keys in found)
    raise wrapper.error(f"there are several lists of records: {names}. Save the one to read by itself.")


def _listed_texts(wrapper: Record, expected: Expected) -> list[Any] | None:
    fields = wrapper.fields
    lists = [key for key in fields if isinstance(fields[key], list)]
    usual = [key for key in lists if stem(key) in (*expected.lists, *_ANY_LIST)]
    if len(usual) == 1:
        return fields[usual[0]]
    if len(lists) != 1 or any(stem(key) in expected.ids for key in fields):
        return None
    if any(isinstance(value, str) for value in fields.values()):
        raise wrapper.error(
            f"the keys could be ids, or {shown(lists[0])} could list the texts. Save the texts as one list."
        )
    return fields[lists[0]]


def _lists(fields: Fields, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in fields.items():
        if holds_objects(value):
            yield (*above, key), value
        elif isinstance(value, dict) and len(above) < _DEEPEST:
            yield from _lists(value, (*above, key))


def _ungrouped(item: Any) -> list[Any]:
    """A group of Solr's holds documents, and a hit of Elasticsearch's holds one."""
    if isinstance(item, dict) and isinstance(item.get("_source"), dict):
        return [{"_id": item.get("_id")} | item["_source"]]
    group = item.get("doclist") if isinstance(item, dict) else None
    return group["docs"] if isinstance(group, dict) and isinstance(group.get("docs"), list) else [item]


def holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _has_any(objects: Iterable[Any], names: Collection[str]) -> bool:
    """Whether any of the objects, or lists of keys, has one of the names."""
    return any(
        stem(key) in names
        for keys in objects
        if isinstance(keys, dict | list)
        for key in keys
        if isinstance(key, str)
    )


def _is_column(key: str, value: Any, names: Collection[str]) -> bool:
    return stem(key) in names and not isinstance(value, dict) and not holds_objects(value)
