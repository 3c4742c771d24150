"""Query logs: what users asked, and how often."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from urllib.parse import parse_qsl

from ..errors import InputError
from . import columns
from .cells import cell_id, cell_text
from .choice import QUESTIONS, Choice
from .columns import first_of, plain
from .files import Record, Source, listed, peek, shown
from .pairs import number_in
from .reading import OnRead, Reading
from .texts import records

SEARCHED = (
    "q",
    "searchterm",
    "searchterms",
    "searchquery",
    "searchkeyword",
    "userquery",
    "keyword",
    "keywords",
)
COUNT = ("count", "frequency", "freq", "searches", "totalsearches", "searchcount", "occurrences", "times")

_SAMPLE_RECORDS = 100
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.'\s]\d{3})+")
_TOTAL = re.compile(r"(?:grand |overall )?(?:totals?|sum):?", re.IGNORECASE)
_UNIQ_LINE = re.compile(r"(\d+)(?: (.*))?")  # From `sort | uniq -c`.
_SOLR_LINE = re.compile(r"[\d-]{10}[ T][\d:.,]+Z? +(?:INFO|WARN|ERROR|DEBUG)\b|.* path=/\S* params=\{")
_SOLR_SEARCH = re.compile(r" params=\{(.*)\}.* hits=\d+ ")

Asked = Iterator[tuple[Record, str, int]]  # Each row, with its question and the searches that it stands for.


def read_query_log(
    source: Source,
    *,
    text_columns: Sequence[str] | None = None,
    count_column: str | None = None,
    on_read: OnRead = None,
) -> Counter[str]:
    """How often each question was asked. Those that differ only in case or spacing are one question."""
    reading = Reading(str(source), "distinct question")
    counts: Counter[str] = Counter()
    for _, question, count in asked(source, text_columns, count_column, reading):
        counts[question] += count
    merged: Counter[str] = Counter()
    for question, usual in usual_spellings(counts).items():
        merged[usual] += counts[question]
    reading.count = len(merged)
    reading.finish(on_read)
    return merged


def usual_spellings(counts: Counter[str]) -> dict[str, str]:
    """For each question, the commonest of those that differ from it only in case or spacing."""
    usual: dict[str, str] = {}
    return {text: usual.setdefault(cell_id(text).casefold(), text) for text, _ in counts.most_common()}


def asked(
    source: Source,
    text_columns: Sequence[str] | None,
    count_column: str | None,
    reading: Reading,
    other_columns: Iterable[str] = (),
) -> Asked:
    """The rows that hold a question. `other_columns` are plain names that help to find the header."""
    chosen = [text_columns] if isinstance(text_columns, str) else list(text_columns or ())
    kind = replace(QUESTIONS, bodies=(*QUESTIONS.bodies, *SEARCHED, *COUNT, *other_columns))
    named = [*chosen, *filter(None, [count_column])]
    head, rows = peek(records(source, kind, named, reading), _SAMPLE_RECORDS)
    lines = [cell_text(record.fields["text"]) for record in head if list(record.fields) == ["text"]]
    if not head:
        found: Asked = iter(())
    elif lines and not named and _SOLR_LINE.match(lines[0]):
        found = _solr_searches(rows, reading)
    elif len(lines) > 1 and not named and all(map(_UNIQ_LINE.fullmatch, lines)):
        found = _counted_lines(rows, reading)
    else:
        found = _without_totals(_table_rows(head, rows, chosen, count_column, reading), reading)
    empty = True
    for record, question, count in found:
        if not any(map(str.isalnum, question)):  # Such as *:*.
            reading.remark("no_question_rows", record.line)
        elif count:
            empty = False
            yield record, question, count
    if empty:
        raise InputError(f"{source} holds no questions. Check the path and the format.")


def whole_number(record: Record, column: str, default: int) -> int:
    """A count or a position. Being whole, it cannot mistake 1,234 or 1.234 for a fraction."""
    text = cell_text(record.fields.get(column))
    if not text:
        return default
    number = number_in(record, re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text, column)
    if not number.is_integer() or number < 0:
        raise record.error(f"{shown(text)}, in column {shown(column)}, is not a whole number. Correct it.")
    return int(number)


def _table_rows(
    head: list[Record], rows: Iterator[Record], chosen: list[str], count_column: str | None, reading: Reading
) -> Asked:
    names = {plain(name): name for record in head for name in record.fields}
    if count_column and plain(count_column) not in names:
        raise head[0].error(
            f"there is no column {shown(count_column)}. Choose from {listed(names.values())}."
        )
    counted = names.get(plain(count_column) if count_column else first_of(COUNT, names) or "", "")
    if not chosen and not first_of(columns.QUESTION_ITSELF, names) and (name := first_of(SEARCHED, names)):
        chosen = [names[name]]
    choice = Choice(head, QUESTIONS, None, chosen)
    parts = choice.parts(choice.columns)
    reading.columns = choice.columns
    reading.roles |= {
        "question": [name for part in parts for name in part],
        "count": [counted] * bool(counted),
    }
    for record in rows:
        texts = (
            next(filter(None, (cell_text(record.fields.get(name)) for name in part)), "") for part in parts
        )
        yield record, "\n\n".join(dict.fromkeys(filter(None, texts))), whole_number(record, counted, 1)


def _without_totals(rows: Asked, reading: Reading) -> Asked:
    """A report's total, above or below, would be the most frequent question. Users can search for it too."""
    held, others = [], 0
    for record, question, count in rows:
        if count > 1 and _TOTAL.fullmatch(question):
            held.append((record, question, count))
        else:
            others += count
            yield record, question, count
    for record, question, count in held:
        if 0 < others <= count:
            reading.remark("total_rows", record.line)
        else:
            yield record, question, count


def _counted_lines(rows: Iterator[Record], reading: Reading) -> Asked:
    reading.roles |= {"count": ["1"], "question": ["2"]}
    for record in rows:
        if not (line := _UNIQ_LINE.fullmatch(cell_text(record.fields["text"]))):
            raise record.error("the lines above start with a count, and this one does not. Add its count.")
        yield record, (line[2] or "").strip(), int(line[1])


def _solr_searches(rows: Iterator[Record], reading: Reading) -> Asked:
    """Solr's own log. It also lists each shard's part of a search, and the searches that warm its caches."""
    reading.roles["question"] = ["q"]
    for record in rows:
        search = _SOLR_SEARCH.search(record.fields["text"])
        given = dict(parse_qsl(search[1])) if search else {}
        own = "isShard" in given or "event" in given or given.get("start", "0") != "0"
        if own or given.get("q", "{!").startswith("{!"):
            reading.remark("other_lines", record.line)
        else:
            yield record, cell_text(given["q"]), 1
