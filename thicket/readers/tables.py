"""CSV and TSV as programs and spreadsheets write them: any usual separator, with or without a header."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from ..errors import InputError
from .columns import stem
from .files import LONGEST_LINE, Lines, Record, error_at, peek, shown, suffix, whole_lines
from .reading import Reading

Row = tuple[int, list[str]]

BLANKS = " "  # As a separator: any run of white space, as in TREC files.
SEPARATORS = "\t,;|"
_SAMPLE_LINES = 200
_TITLE_ROWS = 12  # How far down a header is looked for.
_CODE_FENCE = re.compile(r"```\w*\s*")  # Around a table that was pasted from a chat or a wiki.
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def read_table(
    path: Path, lines: Lines, known: Collection[str], separators: str, reading: Reading
) -> Iterator[Record]:
    """The rows below the header, which is the row that holds `known` names.

    Without a header the columns are named "1", "2" and so on.
    """
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))  # The default is below our passage limit.
    head, lines = peek(whole_lines(path, lines), _SAMPLE_LINES)
    if head and (declared := re.fullmatch(r"sep=(.)\n", head[0][1])):  # Excel's own hint.
        separators, head = declared[1], head[1:]
        next(lines)
    samples = {separator: _sample(path, head, separator) for separator in separators}
    headers = {separator: _header(rows, known) for separator, rows in samples.items()}
    separator = max(
        separators, key=lambda s: (min(headers[s][0], 2), _regularity(samples[s], s, suffix(path)))
    )
    width = _usual_width(samples[separator])
    start, header = headers[separator][1] if headers[separator][0] else _top(samples[separator], width)
    names = header or [str(n + 1) for n in range(width)]
    _check_names(path, start, header, known)
    names = _told_apart(names)
    for number, cells in _rows(path, lines, separator):
        if number <= start:
            if number < start or not header:
                reading.remark("title_rows", number)
            continue
        if header and cells[0].strip() == header[0] and [cell.strip() for cell in cells] == header:
            continue
        if len(cells) != len(names) and (
            _width(cells) > len(names) or (not header and len(cells) < len(names))
        ):
            cause = f"expected {len(names)} columns but found {len(cells)}, starting with {shown(cells[0])}."
            advice = "Correct the line" if separator == BLANKS else f"Quote cells that hold {separator!r}"
            raise error_at(path, number, f"{cause} {advice}, or remove the line.")
        cells += [""] * (len(names) - len(cells))
        yield Record(path, number, dict(zip(names, cells, strict=False)))


def _told_apart(header: list[str]) -> list[str]:
    """A column with no name, or with an earlier column's, goes by its number, so that it is not lost."""
    return [name if name and name not in header[:n] else f"column {n + 1}" for n, name in enumerate(header)]


def _rows(path: Path, lines: Lines, separator: str) -> Iterator[Row]:
    returned: deque[tuple[int, str]] = deque()

    def take() -> tuple[int, str] | None:
        return returned.popleft() if returned else next(lines, None)

    def continued(taken: list[tuple[int, str]]) -> Iterator[str]:
        yield taken[0][1]
        while following := take():
            taken.append(following)
            yield following[1]

    while first := take():
        number, line = first
        cells = line.split() if separator == BLANKS else line.rstrip("\n").split(separator)
        if '"' in line and separator != BLANKS:
            taken, quoted = [first], None
            try:
                quoted = next(
                    csv.reader(continued(taken), delimiter=separator, strict=True, skipinitialspace=True)
                )
            except csv.Error as error:
                if separator != "\t":
                    cause = (
                        f"a quoted cell is broken ({error}). Close the quote, and double quotes inside it."
                    )
                    raise error_at(path, number, cause) from error
            # Spreadsheets quote in TSV, and MS MARCO does not: there a lone quote must not swallow rows.
            if quoted is None or (separator == "\t" and _are_rows(taken[1:])):
                returned.extendleft(reversed(taken[1:]))
            else:
                cells = quoted
        if any(map(str.strip, cells)) and not (line[0] == "`" and _CODE_FENCE.fullmatch(line)):
            yield number, cells


def _are_rows(lines: list[tuple[int, str]]) -> bool:
    """Each starts with an id and a tab, which the items of a pasted list ("1.", "-") do not."""
    return bool(lines) and all(re.match(r"\S*\w\t", line) for _, line in lines)


def _sample(path: Path, head: list[tuple[int, str]], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # The wrong separator, or a sample that ends inside a cell.
        rows.extend(_rows(path, iter(head), separator))
    return rows


def _width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _usual_width(rows: list[Row]) -> int:
    return Counter(_width(cells) for _, cells in rows).most_common(1)[0][0] if rows else 1


def _regularity(rows: list[Row], separator: str, extension: str) -> tuple[float, bool]:
    """How well a separator explains the sample. Tabs are rare in prose, so they count for more."""
    width = _usual_width(rows)
    share = sum(_width(cells) == width for _, cells in rows) / len(rows) if width > 1 else 0.0
    return share * (2 if separator == "\t" else 1), (separator, extension) == (",", ".csv")


def _header(rows: list[Row], known: Collection[str]) -> tuple[int, Row]:
    """The count of known names in the likeliest header, and that row."""
    best: tuple[int, Row] = (0, (0, []))
    widest_above = 0
    for number, cells in rows[:_TITLE_ROWS]:
        names = [cell.strip() for cell in cells]
        filled = [name for name in names if name]
        count = len({stem(name) for name in filled if stem(name) in known})
        # One known word may just be a short passage, unless nothing like data stands above or beside it.
        alone = widest_above < len(filled) and not any(_NUMBER.fullmatch(name) for name in filled)
        if count > best[0] and (count > 1 or alone):
            best = count, (number, names)
        widest_above = max(widest_above, len(filled))
    return best


def _top(rows: list[Row], width: int) -> Row:
    """With no known name: the last line above the data, and its names if it looks like a header."""
    titles = list(takewhile(lambda row: _width(row[1]) < min(width, 2), rows))
    if len(data := rows[len(titles) :]) > 1:
        (number, cells), numbered = data[0], [any(map(str.isdigit, cells[0])) for _, cells in data]
        names = all(len(cell.split()) <= 3 and not _NUMBER.fullmatch(cell.strip()) for cell in cells)
        if width > 1 and all(numbered[1:]) and not numbered[0] and names:
            return number, [cell.strip() for cell in cells]
    return (titles[-1][0] if titles else 0), []


def _check_names(path: Path, line: int, header: list[str], known: Collection[str]) -> None:
    for name, count in Counter(header).items():
        if count > 1 and stem(name) in known:
            raise error_at(path, line, f"{count} columns are named {shown(name)}. Rename all but one.")
