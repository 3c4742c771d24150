"""What `diff` writes: a page to grade on, and the same pool as a sheet."""

import csv
import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from thicket.cli.console import whole_file
from thicket.cli.outputs import PAGE, Contents, Output
from thicket.errors import InputError
from thicket.explain.render import printable
from thicket.readers.files import LONGEST_LINE

from ..pool import Pooled, pair_key
from ..sheets import BYTE_ORDER_MARK, Lines, csv_rows, csv_text, fitting_a_cell
from .files import check_in_folder
from .page import TEMPLATES

COLUMNS = ("question", "passage id", "grade", "passage", "searches")
_SHEET = Contents("a sheet to grade", r'"question","passage id","grade","passage","searches"')


@dataclass(frozen=True)
class Grading:
    folder: Path

    @property
    def page(self) -> Path:
        return self.folder / "diff.html"

    @property
    def sheet(self) -> Path:
        return self.folder / "to-judge.csv"

    def check(self, inputs: Sequence[str | Path | None]) -> None:
        """This creates nothing."""
        if self.sheet.is_file() and _has_been_edited(self.sheet):
            raise InputError(f"{self.sheet} may hold your grades. Move it, or give --output another folder.")
        outputs = [Output("--output", self.page, PAGE), Output("--output", self.sheet, _SHEET)]
        check_in_folder(self.folder, outputs, inputs)

    def write(
        self, pool: Sequence[Pooled], texts: Mapping[str, str], summary: Sequence[str], command: str
    ) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self.check([])  # Somebody may have graded the last sheet meanwhile.
        rows = (
            [Lines(each.question), passage, "", fitting_a_cell(texts[passage]), each.searches]
            for each in pool
            for passage in each.passages
        )
        written = {self.page: _page(pool, texts, summary, command), self.sheet: csv_text(COLUMNS, rows)}
        for path, text in written.items():
            with whole_file(path) as stream:
                stream.write(text)


def _has_been_edited(sheet: Path) -> bool:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    with sheet.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        rows = csv.reader(stream)
        header = tuple(next(rows, COLUMNS))
        return header != COLUMNS or any(len(row) != len(COLUMNS) or row[2] for row in rows)


def _page(pool: Sequence[Pooled], texts: Mapping[str, str], summary: Sequence[str], command: str) -> str:
    """The script gets the sheet's cells ready-made, so that they are quoted in one place."""
    numbers = {passage: n for n, passage in enumerate(sorted({p for each in pool for p in each.passages}))}
    questions = [
        {
            "text": printable(each.question),
            "cell": csv_rows([[Lines(each.question)]], ""),
            "searches": each.searches,
            "change": round(each.change, 4),
            "orders": [
                {"system": system, "passages": [numbers[passage] for passage in order]}
                for system, order in each.orders.items()
            ],
            "pool": [
                {"passage": numbers[p], "key": pair_key(each.question, p, texts[p])} for p in each.passages
            ],
        }
        for each in pool
    ]
    data = {
        "header": BYTE_ORDER_MARK + csv_rows([COLUMNS[:3]]),
        "passages": [
            {"id": printable(p), "cell": csv_rows([[p]], ""), "text": printable(texts[p])} for p in numbers
        ],
        "questions": questions,
        "page": sha256(json.dumps(questions).encode()).hexdigest()[:16],
    }
    script = (Path(__file__).parent / "grading.js").read_text(encoding="utf-8")
    return TEMPLATES.get_template("grading.html").render(
        data=data,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        summary=[printable(line) for line in summary],
        command=command,
    )
