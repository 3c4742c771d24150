"""What a reader made of a file: the rows that it took, the columns that it chose, and all that it left."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field

from .files import listed, shown

log = logging.getLogger(__name__)

REMARKS = {
    "title_rows": "Lines above the table, skipped",
    "comments": "Comment lines, skipped",
    "other_files": "Files that are not text files, skipped",
    "repeated_rows": "Repeated rows, read once",
    "blank_passages": "Passages with no text",
    "ungraded_rows": "Rows with no grade, left unjudged",
    "no_passage_rows": "Rows with no passage id, skipped",
    "no_question_rows": "Rows with no question, skipped",
    "total_rows": "Rows that add up the others, skipped",
    "other_lines": "Lines that are not a user's search for a first page, skipped",
    "no_shown_rows": "Searches that showed nothing, skipped",
    "unshown_clicks": "Clicks on a passage that was not shown, skipped",
    "untitled": "Passages with no title, searched but not asked for",
}


@dataclass
class Reading:
    """Filled in while a file is read, and logged at its end."""

    source: str
    noun: str
    count: int = 0
    columns: list[str] = field(default_factory=list)  # As the file spells them.
    roles: dict[str, list[str]] = field(default_factory=dict)  # Such as "text": ["title", "body"].
    left_out: list[str] = field(default_factory=list)  # Columns of text that nobody chose to leave out.
    remarks: dict[str, list[str]] = field(default_factory=dict)  # The places, by a key of REMARKS.
    numbered: bool = False  # The ids are row numbers, for want of a column.
    convention: str | None = None  # TREC or BEIR, for judgments that follow one.
    questions_left_out: list[str] = field(default_factory=list)  # Every row of theirs was skipped.

    def remark(self, kind: str, place: int | str) -> None:
        self.remarks.setdefault(kind, []).append(f"line {place}" if isinstance(place, int) else place)

    @property
    def summary(self) -> str:
        facts = ["rows numbered from 1"] * self.numbered
        for role, names in self.roles.items():
            if names:
                spelled = (f"column {name}" if name.isdigit() else shown(name) for name in names)
                facts.append(f"{role} from {' + '.join(spelled)}")
        left_out = f" Text left out: {listed(self.left_out)}." if self.left_out else ""
        source = self.source if self.source.isprintable() else repr(self.source)
        rows = f"{self.count:,} {self.noun}{'s' * (self.count != 1)}"
        return f"Read {rows} from {source}: {', '.join(facts)}.{left_out}"

    def __str__(self) -> str:
        remarks = (
            f" {REMARKS[kind]}: {len(places):,} ({places[0]}{', ...' * (len(places) > 1)})."
            for kind, places in self.remarks.items()
        )
        return self.summary + "".join(remarks)

    def finish(self, on_read: "OnRead") -> None:
        log.log(logging.WARNING if self.left_out or self.remarks else logging.INFO, "%s", self)
        if on_read:
            on_read(self)


OnRead = Callable[[Reading], None] | None
