"""Passages and questions: from any source's records to ids and texts."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from . import columns
from .columns import first_of, plain
from .files import Record, opening, peek, read_lines, shown, suffix, whole_lines
from .folders import IR_DATASETS, data_files, read_ir_dataset, read_text_files, text_files
from .markup import holds_topics, read_solr_xml, read_topics
from .objects import looks_like_json, read_objects
from .tables import SEPARATORS, read_table

log = logging.getLogger(__name__)

Source = str | PathLike[str]
_SOLR_TEXT_FIELD = re.compile(r"(?i).+[_ ](t|txt|en)")  # The dynamic fields of Solr's default schema.
_SAMPLE_RECORDS = 100


class Document(NamedTuple):
    id: str
    text: str


@dataclass(frozen=True)
class _Kind:
    noun: str
    flag: str  # The start of the options that choose its columns.
    ir_datasets_part: str
    files: tuple[str, ...]
    ids: tuple[str, ...]
    titles: tuple[str, ...]
    bodies: tuple[str, ...]


_PASSAGES = _Kind(
    "passage", "--", "docs", ("corpus", "collection"),
    columns.PASSAGE_ID, columns.PASSAGE_TITLE, columns.PASSAGE_BODY,
)  # fmt: skip
_QUESTIONS = _Kind(
    "question", "--query-", "queries", ("queries", "questions", "topics"),
    columns.QUESTION_ID, columns.QUESTION_TITLE, columns.QUESTION_BODY,
)  # fmt: skip


def read_corpus(
    source: Source,
    *,
    id_column: str | None = None,
    text_columns: Sequence[str] | None = None,
    unique: bool = True,
) -> Iterator[Document]:
    """Stream a corpus, with title and text joined. Passages without ids are numbered from 1.

    A repeated row is read once, and one id with two texts is an error. That check keeps every id in
    memory; `unique=False` turns it off.
    """
    pairs = _documents(source, _PASSAGES, id_column, text_columns)
    blank, first_blank = 0, ""
    for record, document in _distinct(pairs) if unique else pairs:
        if not document.text:
            blank, first_blank = blank + 1, first_blank or f"{record.source}, line {record.line}"
        yield document
    if blank:
        log.warning("%s: the passage has no text (%d such in all).", first_blank, blank)


def read_queries(
    source: Source, *, id_column: str | None = None, text_columns: Sequence[str] | None = None
) -> dict[str, str]:
    """Questions by id. A TREC topic is its title and its description."""
    questions = {}
    for record, question in _distinct(_documents(source, _QUESTIONS, id_column, text_columns)):
        if not question.text:
            raise record.error(f"question {shown(question.id)} is empty. Give it a text or remove it.")
        questions[question.id] = question.text
    return questions


def corpus_files(source: Source) -> list[Path]:
    """The files that `read_corpus` reads. A pipe or an ir_datasets name has none."""
    path = _located(Path(source), _PASSAGES)
    return text_files(path)[0] if path.is_dir() else [path] if path.is_file() else []


def cell_text(value: Any) -> str:
    """A value as text. Solr gives lists for most fields, and {"set": ...} in an update."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return "\n".join(filter(None, map(cell_text, value)))
    text = "" if value is None else str(value).strip()
    return text if text.isascii() else text.encode(errors="replace").decode()  # JSON can hold half an emoji.


def cell_id(value: Any) -> str:
    return " ".join(cell_text(value).split())


def _distinct(pairs: Iterator[tuple[Record, Document]]) -> Iterator[tuple[Record, Document]]:
    seen: dict[str, int] = {}
    for record, document in pairs:
        if document.id not in seen:
            seen[document.id] = hash(document.text)
            yield record, document
        elif seen[document.id] != hash(document.text):
            raise record.error(f"the id {shown(document.id)} already has another text. Make ids unique.")


def _documents(
    source: Source, kind: _Kind, id_column: str | None, text_columns: Sequence[str] | None
) -> Iterator[tuple[Record, Document]]:
    chosen = [text_columns] if isinstance(text_columns, str) else list(text_columns or ())
    asked = [*chosen, *([id_column] if id_column else [])]
    head, records = peek(_records(source, kind, asked), _SAMPLE_RECORDS)
    if not head:
        raise InputError(f"{source} holds no {kind.noun}s. Check the path and the format.")
    names = {plain(name): name for record in head for name in record.fields}
    for name in asked:
        if plain(name) not in names:
            raise head[0].error(f"there is no column {shown(name)}. Choose from {_listed(names)}.")
    id_name = plain(id_column) if id_column else _id_name(head, names, kind, chosen)
    text_names = [plain(name) for name in chosen] or _unusual_text_names(head, names, kind, id_name)
    for number, record in enumerate(records, 1):
        fields = {plain(name): value for name, value in record.fields.items()}
        identifier = cell_id(fields.get(id_name)) if id_name else str(number)
        if not identifier:
            raise record.error(f"the id, in column {shown(names[id_name or ''])}, is empty. Fill it in.")
        parts = [
            cell_text(fields.get(name)) for name in text_names or _usual_text_names(record, fields, kind)
        ]
        yield record, Document(identifier, "\n\n".join(dict.fromkeys(filter(None, parts))))


def _id_name(head: list[Record], names: dict[str, str], kind: _Kind, chosen: list[str]) -> str | None:
    # A column called plain "id" is the record's own; "article_id" beside it points elsewhere.
    usual = first_of(("id", *kind.ids) if kind is _PASSAGES else kind.ids, names)
    if usual:
        return usual
    name, spelled = next(iter(names.items()), ("", ""))
    if len(names) < 2 or spelled in chosen or name in (*kind.titles, *kind.bodies):
        return None
    values = [cell_id(record.fields.get(spelled)) for record in head]
    unnamed = name == "1" or (len(names) == 2 and not first_of((*kind.titles, *kind.bodies), names))
    if unnamed and not any(" " in value for value in values):
        return name
    if re.search(r"(\b|_)(id|key|ref|no|number)$", spelled, re.IGNORECASE) and len(set(values)) == len(
        values
    ):
        return name
    return None


def _usual_text_names(record: Record, fields: dict[str, Any], kind: _Kind) -> list[str]:
    title, body = first_of(kind.titles, fields), first_of(kind.bodies, fields)
    if body in ("query", "question") and kind is _QUESTIONS:
        return [body]  # A title beside it is a judged passage's.
    if body in (None, "description", "features"):
        title = title or first_of(["name"], fields)  # A catalogue. Elsewhere a name is a site or an author.
    dynamic = [] if body else [plain(name) for name in record.fields if _SOLR_TEXT_FIELD.fullmatch(name)]
    return [name for name in (title, body, *dynamic) if name]


def _unusual_text_names(
    head: list[Record], names: dict[str, str], kind: _Kind, id_name: str | None
) -> list[str]:
    """The text's columns when no usual name settles them; otherwise nothing."""
    if first_of(kind.bodies, names):
        return []
    first, others = head[0], [name for name in names if name != id_name]
    if len(others) == 1 and not all(cell_text(r.fields.get(names[others[0]])).isdigit() for r in head):
        return others
    if titles := _usual_text_names(first._replace(fields=dict.fromkeys(names.values())), names, kind):
        used = _listed({name: names[name] for name in titles})
        log.warning(
            "%s: the text is taken from %s. %stext-column chooses others.", first.source, used, kind.flag
        )
        return []
    found = _listed(names)
    if "1" in names:
        found += f" (no header was recognised in {shown(', '.join(first.fields.values()))})"
    raise first.error(f"no column holds the {kind.noun}'s text. Give {kind.flag}text-column one of {found}.")


def _listed(names: dict[str, str]) -> str:
    return ", ".join(shown(name) for name in list(names.values())[:30])


def _records(source: Source, kind: _Kind, asked: list[str]) -> Iterator[Record]:
    if str(source).startswith(IR_DATASETS):
        return read_ir_dataset(str(source), kind.ir_datasets_part)
    path = _located(Path(source), kind)
    if path.is_dir():
        return read_text_files(path)
    start, lines = opening(read_lines(path))
    extension = suffix(path)
    if extension not in (".csv", ".tsv"):
        if extension in (".json", ".jsonl", ".ndjson") or looks_like_json(start):
            return _keyed_by_id(read_objects(path, lines), {*kind.ids, *kind.titles, *kind.bodies}, asked)
        if start.startswith("<") and holds_topics(start):
            return read_topics(path, lines)
        if extension == ".xml" or re.match(r"<(\?xml|add\b|!--)", start):
            return read_solr_xml(path, lines)
    known = {
        *kind.ids,
        *kind.titles,
        *kind.bodies,
        "name",
        *(plain(name) for name in asked if not name.isdigit()),
    }
    if extension in (".csv", ".tsv") or asked or _has_columns(start, known):
        return read_table(path, lines, known, SEPARATORS)
    return (Record(path, number, {"text": line}) for number, line in whole_lines(path, lines) if line.strip())


def _located(path: Path, kind: _Kind) -> Path:
    """In a data set's folder, the file. Any other path is returned as it is."""
    files = data_files(path) if path.is_dir() else {}
    name = first_of(kind.files, files)
    if name is None or (suffix(files[name]) == ".txt" and not (path / "qrels").exists()):
        return path
    return files[name]


def _has_columns(start: str, known: set[str]) -> bool:
    """Whether a .txt file is a table, rather than one text a line."""
    lines = [line.strip() for line in start.splitlines() if line.strip()][:10]
    named = any(sum(plain(cell) in known for cell in re.split("[\t,;|]", line)) > 1 for line in lines)
    return named or 2 * sum("\t" in line for line in lines) > len(lines)


def _keyed_by_id(records: Iterator[Record], known: set[str], asked: list[str]) -> Iterator[Record]:
    """A file that is one object, {id: text} or {id: {...}}, holds a record for each key."""
    head, records = peek(records, 2)
    if len(head) != 1 or any(plain(key) in known or key in asked for key in head[0].fields):
        return records
    return (
        head[0]._replace(fields={"id": key} | (value if isinstance(value, dict) else {"text": value}))
        for key, value in head[0].fields.items()
    )
