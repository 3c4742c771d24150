"""Where a JSON file keeps its records: in a list under some key, in columns, or under their ids."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .columns import stem
from .files import Lines, Record, error_at, listed, peek, shown, suffix
from .objects import is_list, read_values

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


def read_json(path: Path, start: str, lines: Lines, expected: Expected) -> Iterator[Record]:
    head, values = peek(read_values(path, start, lines), 2)
    if len(head) == 1 and isinstance(head[0][1], dict) and not is_list(start):
        whole = Record(path, *head[0])
        yield from (_record(path, whole.line, item) for item in _whole_file(whole, expected))
        return
    marker = None  # A column that showed an earlier object to be a record.
    for line, value in values:
        if isinstance(value, dict) and marker not in value:
            marker = next((key for key in value if _is_column(key, value[key], expected.columns)), None)
            if marker is None and (items := _listed_records(Record(path, line, value), expected)) is not None:
                yield from (_record(path, line, item) for item in items)
                continue
        if isinstance(value, list) and not is_list(start):
            yield from (_record(path, line, item) for item in value)
        else:
            yield _record(path, line, value)


def _record(path: Path | str, line: int, value: Any) -> Record:
    if isinstance(value, dict):
        return Record(path, line, value)
    if isinstance(value, str):
        return Record(path, line, {"text": value})
    found = "a list" if isinstance(value, list) else shown(value)
    raise error_at(path, line, f'expected an object such as {{"id": ..., "text": ...}}, not {found}.')


def _whole_file(whole: Record, expected: Expected) -> Iterable[Any]:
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
        if (items := _listed_records(whole, expected)) is not None:
            return items
    elif inner := [key for key, items in _lists(fields) if _has_any(items[0], expected.contents)]:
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
    named = _has_any(fields, expected.columns)
    if columns and all(isinstance(column, list) and not _holds_objects(column) for column in columns):
        if len({len(column) for column in columns}) == 1 and (
            named or min(len(columns), len(columns[0])) > 1
        ):
            return (dict(zip(fields, row, strict=True)) for row in zip(*columns, strict=True))
    elif columns and all(
        isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns
    ):
        labels = list(columns[0])
        if named and not _has_any(columns[0], expected.columns):
            return labelled(labels, [{name: fields[name][label] for name in fields} for label in labels])
    return None


def labelled(labels: Iterable[str], rows: list[Fields]) -> Iterator[Fields]:
    """The labels of rows come first, as the column "key". They are the ids if no other column is."""
    return ({"key": label} | row for label, row in zip(labels, rows, strict=True))


def _is_keyed(fields: Fields, expected: Expected) -> bool:
    """Whether every value is a record, whose own lists, such as authors, are then not the records."""
    return all(
        isinstance(value, dict) and any(_is_column(key, value[key], expected.contents) for key in value)
        for value in fields.values()
    )


def _listed_records(wrapper: Record, expected: Expected) -> list[Any] | None:
    """The one list of records inside an object, if it has any."""
    found = dict(_lists(wrapper.fields))
    if not found:
        texts = {key: value for key, value in wrapper.fields.items() if isinstance(value, list)}
        usual = [key for key in texts if stem(key) in (*expected.lists, *_ANY_LIST)]
        alone = len(texts) == 1 and not any(isinstance(value, str) for value in wrapper.fields.values())
        return texts[usual[0]] if len(usual) == 1 else next(iter(texts.values())) if alone else None
    for chosen in (
        list(found),
        [keys for keys in found if stem(keys[-1]) in expected.lists],
        [keys for keys, items in found.items() if _has_any(items[0], expected.contents)],
        [keys for keys in found if stem(keys[-1]) in _ANY_LIST],
    ):
        if len(chosen) == 1:
            return [document for item in found[chosen[0]] for document in _ungrouped(item)]
    names = listed(".".join(keys) for keys in found)
    raise wrapper.error(f"there are several lists of records: {names}. Save the one to read by itself.")


def _lists(fields: Fields, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    for key, value in fields.items():
        if _holds_objects(value):
            yield (*above, key), value
        elif isinstance(value, dict) and len(above) < _DEEPEST:
            yield from _lists(value, (*above, key))


def _ungrouped(item: Any) -> list[Any]:
    """A group of Solr's holds documents, and a hit of Elasticsearch's holds one."""
    if isinstance(item, dict) and isinstance(item.get("_source"), dict):
        return [{"_id": item.get("_id")} | item["_source"]]
    group = item.get("doclist") if isinstance(item, dict) else None
    return group["docs"] if isinstance(group, dict) and isinstance(group.get("docs"), list) else [item]


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _has_any(fields: Fields, names: Collection[str]) -> bool:
    return any(stem(key) in names for key in fields)


def _is_column(key: str, value: Any, names: Collection[str]) -> bool:
    return stem(key) in names and not isinstance(value, dict) and not _holds_objects(value)
