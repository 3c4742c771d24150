"""CSV that a spreadsheet cannot take for formulas, and that reads back as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

BYTE_ORDER_MARK = "\ufeff"  # Without it Excel misreads UTF-8.
_FORMULA = re.compile(r"'*[-=+@＝＋－＠]")
_UNREADABLE = re.compile("[\0\ud800-\udfff]")  # JSON and Solr can hold these, and a CSV file cannot.
_LONGEST_PASSAGE = 30_000  # Excel spills a cell of over 32,767 characters into the rows below.


class Lines(str):
    """A cell that keeps its line breaks, as a question must: they show where its signature starts."""


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return BYTE_ORDER_MARK + csv_rows([header, *rows])


def csv_rows(rows: Iterable[Sequence[object]], end: str = "\r\n") -> str:
    stream = io.StringIO()
    # Text is always quoted, or a spreadsheet that splits at semicolons could start a formula inside it.
    writer = csv.writer(stream, quoting=csv.QUOTE_NONNUMERIC, lineterminator=end)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return stream.getvalue()


def fitting_a_cell(passage: str) -> str:
    if len(passage) <= _LONGEST_PASSAGE:
        return passage
    return f"{passage[:_LONGEST_PASSAGE]} [and {len(passage) - _LONGEST_PASSAGE:,} more characters]"


def unescaped(cell: str) -> str:
    """Less the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(float(value), 6)
    if isinstance(value, str):
        text = value.strip() if isinstance(value, Lines) else " ".join(value.split())
        text = _UNREADABLE.sub("\ufffd", text)
        return f"'{text}" if _FORMULA.match(text) else text
    return value
