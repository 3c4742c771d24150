"""The rows of judgments and runs: each is a question, a passage and a number."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cells import cell_id, cell_text
from .columns import first_of, plain
from .files import Lines, Record, Source, listed, opening, read_lines, shown
from .folders import IR_DATASETS, read_ir_dataset
from .layouts import Expected, Fields, read_json
from .objects import looks_like_json
from .reading import Reading
from .tables import BLANKS, SEPARATORS, read_table

_DECIMAL_COMMA = re.compile(r"[-+]?\d+,(\d{1,2}|\d{4,})|[-+]?0,\d+")  # Not 1,234, which may be a thousand.


@dataclass(frozen=True)
class Table:
    """How one kind of file is laid out. Names are plain, and in order of preference."""

    ir_datasets_part: str
    questions: tuple[str, ...]
    passages: tuple[str, ...]
    values: tuple[str, ...]
    layouts: dict[int, str]  # The columns of a file without a header, by their count.


class Pairs:
    """Iterates over each record with its question, its passage and the text of its value."""

    def __init__(self, source: Source, table: Table, reading: Reading) -> None:
        self._source, self._table, self._reading = source, table, reading
        self.names: dict[str, str] = {}  # The current record's columns, by their plain names.
        self.value: str | None = None  # The plain name of the value's column.

    def __iter__(self) -> Iterator[tuple[Record, str, str, str]]:
        """The passage is empty in the row that an export gives a question with no hit."""
        present: Any = None
        last_cell, question = object(), ""
        for record in self._records():
            fields = record.fields
            if fields.keys() != present:
                present = fields.keys()
                question_column, passage_column, value_column = self._columns(record)
            if fields[question_column] != last_cell:  # A question's rows mostly come together.
                last_cell = fields[question_column]
                question = cell_id(last_cell)
            if not question:
                raise record.error(f"column {shown(question_column)} is empty. Fill it in.")
            yield record, question, cell_id(fields[passage_column]), cell_text(fields.get(value_column))

    def _columns(self, record: Record) -> tuple[str, str, str]:
        table, names = self._table, {plain(name): name for name in record.fields}
        if all(map(str.isdigit, record.fields)) and not table.questions[0].isdigit():
            if len(record.fields) not in table.layouts:
                expected = table.layouts[max(table.layouts)]
                raise record.error(f"found {len(record.fields)} columns and no header. Expected: {expected}.")
            names |= dict(zip(table.layouts[len(record.fields)].split(), record.fields, strict=True))
        question, passage = first_of(table.questions, names), first_of(table.passages, names)
        if question is None or passage is None:
            missing = (table.questions if question is None else table.passages)[0]
            raise record.error(
                f"there is no column {missing!r} among {listed(record.fields)}. Rename or choose one."
            )
        self.names, self.value = names, first_of(table.values, names)
        if not self._reading.columns:
            self._reading.columns = list(record.fields)
            self._reading.roles |= {"question": [names[question]], "passage": [names[passage]]}
        return names[question], names[passage], names.get(self.value or "", "")

    def _records(self) -> Iterator[Record]:
        table, source = self._table, str(self._source)
        if source.startswith(IR_DATASETS):
            return read_ir_dataset(source, table.ir_datasets_part)
        path = Path(source)
        start, lines = opening(read_lines(path))
        known = {name for name in (*table.questions, *table.passages, *table.values) if not name.isdigit()}
        if looks_like_json(start):
            lists = ("qrels", "judgments", "judgements", "ratings", "run")
            expected = Expected(known, known, table.passages, lists, _nested, nested_ids=True)
            return read_json(path, start, lines, expected, self._reading)
        # TREC lines may mix tabs and spaces.
        trec_line = re.compile(rf"\S+\s+Q?0(\s+\S+){{{max(table.layouts) - 2}}}|(# .*)?")
        is_trec = all(trec_line.fullmatch(line.strip()) for line in start.splitlines())
        separators = BLANKS if is_trec and " " in start else SEPARATORS + BLANKS
        return read_table(path, self._uncommented(lines), known, separators, self._reading)

    def _uncommented(self, lines: Lines) -> Lines:
        """In a sheet, "# of rooms?,a,1" is a question, and so is any line inside a quoted cell."""
        quoted = False
        for number, line in lines:
            if not quoted and line.startswith("# ") and not re.search(r"[,;|\t].*[,;|\t]", line):
                self._reading.remark("comments", number)
            else:
                quoted ^= line.count('"') % 2 == 1
                yield number, line


def number_in(record: Record, value: str, noun: str) -> float:
    try:
        number = float(value)
    except ValueError:
        number = float(value.replace(",", ".")) if _DECIMAL_COMMA.fullmatch(value) else math.nan
    if not math.isfinite(number):
        raise record.error(f"the {noun} {shown(value)} is not a number. Write it like 2 or 2.0.")
    return number


def _nested(fields: Fields) -> Iterator[Fields]:
    """{question: {passage: number}}, as pytrec_eval and ranx keep them."""
    if not all(isinstance(values, dict) for values in fields.values()):
        yield fields
        return
    for question, values in fields.items():
        for passage, value in (values or {"": None}).items():
            yield {"qid": question, "docid": passage, "score": value}
