"""Which columns of a file hold a record's id and its text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from . import columns
from .cells import cell_id, cell_text
from .columns import first_of, is_solr_text, plain, stem
from .files import Record, listed, shown
from .folders import CORPUS_FILES, QUESTION_FILES
from .layouts import holds_objects

ROW = "row"  # As the id column: number the rows, on purpose.
Parts = list[list[str]]  # The parts of a text. Each is the first of its columns that is not empty.

_ID_LIKE = re.compile(r"(?i:(\b|_)(id|key|ref|no|number))$|[a-z]I[dD]$")
_THREE_WORDS = re.compile(r"[^\W\d]\S*\s+[^\W\d]\S*\s+[^\W\d]")
_SENTENCE_WORDS = 5  # A column of names, places or categories seldom averages as many.


@dataclass(frozen=True)
class Kind:
    noun: str
    flag: str  # The start of the options that choose its columns.
    ir_datasets_part: str
    files: tuple[str, ...]
    lists: tuple[str, ...]
    ids: tuple[str, ...]
    titles: tuple[str, ...]
    bodies: tuple[str, ...]
    usual_parts: Callable[[Sequence[str]], Parts]


def _named(names: Iterable[str], present: Sequence[str]) -> list[str]:
    """In the order of `names`, with `body` before `body_txt`."""
    ordered = sorted(present, key=lambda column: plain(column) != stem(column))
    return [column for name in names for column in ordered if stem(column) == name]


def _passage_parts(present: Sequence[str]) -> Parts:
    titles, bodies = _named(columns.PASSAGE_TITLE, present), _named(columns.PASSAGE_BODY, present)
    summaries = _named(columns.PASSAGE_SUMMARY, present)
    if bodies:
        return [titles, bodies + summaries]
    if not _named(["abstract"], present):
        titles += _named(["name"], present)  # A catalogue. Elsewhere a name is a site or an author.
    dynamic = [[name] for name in present if is_solr_text(name) and name not in titles + summaries]
    return [titles, summaries, *dynamic]


def _question_parts(present: Sequence[str]) -> Parts:
    titles, asked = _named(columns.QUESTION_TITLE, present), _named(columns.QUESTION_ITSELF, present)
    if not asked:
        return [titles, _named(columns.QUESTION_BODY, present)]
    if _is_sheet_of_judgments(present):  # A title or a body there is the judged passage's.
        return [asked, _named(["questionbody"], present)]
    return [titles, asked, _named(columns.QUESTION_DETAILS, present)]


def _is_sheet_of_judgments(present: Sequence[str]) -> bool:
    passage_ids = (name for name in columns.PASSAGE_ID if name != "id")
    return bool(_named(passage_ids, present) or _named(set(columns.GRADE) - {"score"}, present))


PASSAGES = Kind(
    "passage", "--", "docs", CORPUS_FILES, ("docs", "documents", "passages", "articles", "corpus"),
    # A column called plain "id" is the record's own; "article_id" beside it points elsewhere.
    ("id", *columns.PASSAGE_ID), columns.PASSAGE_TITLE, columns.PASSAGE_BODY + columns.PASSAGE_SUMMARY,
    _passage_parts,
)  # fmt: skip
QUESTIONS = Kind(
    "question", "--query-", "queries", QUESTION_FILES, QUESTION_FILES,
    columns.QUESTION_ID, columns.QUESTION_TITLE, columns.QUESTION_ITSELF + columns.QUESTION_BODY,
    _question_parts,
)  # fmt: skip


class Choice:
    """Made from the first records. Those of a JSON file need not all have the same columns."""

    def __init__(self, head: list[Record], kind: Kind, id_column: str | None, chosen: Sequence[str]) -> None:
        self._head, self._kind, self._chosen = head, kind, [plain(name) for name in chosen]
        self.columns = list(dict.fromkeys(name for record in head for name in record.fields))
        # `id` wins over `_id`, which is the database's own where there are both.
        self._spelled = {plain(name): name for name in sorted(self.columns, key=len, reverse=True)}
        by_row = id_column == ROW and ROW not in self._spelled
        for name in [*chosen, *([id_column] if id_column and not by_row else [])]:
            if plain(name) not in self._spelled:
                raise head[0].error(f"there is no column {shown(name)}. Choose from {listed(self.columns)}.")
        if id_column in self.columns or by_row:
            self.id = None if by_row else id_column
        else:
            self.id = self._spelled[plain(id_column)] if id_column else self._usual_id()
        self._unusual = [] if chosen else self._unusual_body()

    def id_among(self, present: Sequence[str]) -> str:
        if self.id and self.id in present:
            return self.id
        return next((name for name in present if plain(name) == plain(self.id or "")), "")

    def parts(self, present: Sequence[str]) -> Parts:
        if self._chosen:
            return [[column for column in present if plain(column) == name] for name in self._chosen]
        return [part for part in (*self._kind.usual_parts(present), self._unusual) if part]

    def text_left_out(self, record: Record, used: Iterable[str]) -> list[str]:
        """The record's other columns that hold words which are not in the text."""
        if self._chosen:
            return []
        taken = [cell_text(record.fields[name]) for name in used]
        usual = (*self._kind.titles, *self._kind.bodies)
        return [
            name
            for name, value in record.fields.items()
            if name != self.id
            and (text := cell_text(value))
            and text not in taken
            and (stem(name) in usual or _THREE_WORDS.search(text))
        ]

    def _usual_id(self) -> str | None:
        if usual := first_of(self._kind.ids, self._spelled):
            return self._spelled[usual]
        texts = (*self._kind.titles, *self._kind.bodies)
        first = self.columns[0] if self.columns else ""
        if len(self.columns) < 2 or plain(first) in self._chosen or stem(first) in texts:
            return None
        values = [cell_id(record.fields.get(first)) for record in self._head]
        unnamed = first == "1" or (len(self.columns) == 2 and not _named(texts, self.columns))
        if unnamed and not any(" " in value for value in values):
            return first
        return first if _ID_LIKE.search(first) and len(set(values)) == len(values) else None

    def _unusual_body(self) -> list[str]:
        """The body where no usual name gives it: the only column that could be, or else an error."""
        kind, first = self._kind, self._head[0]
        usual = [name for part in kind.usual_parts(self.columns) for name in part]
        others = [name for name in self.columns if name != self.id and name not in usual]
        if not usual:
            others = [name for name in others if self._texts(name)]
            if len(others) == 1 and not all(text.isdigit() for text in self._texts(others[0])):
                return others
            found = listed(self.columns)
            if "1" in self.columns:
                cells = ", ".join(map(cell_text, first.fields.values()))
                found += f" (no header was recognised in {shown(cells)})"
            raise first.error(
                f"no column holds the {kind.noun}'s text. Give {kind.flag}text-column one of {found}."
            )
        bodies = _named(kind.bodies, usual) + [name for name in usual if is_solr_text(name)]
        if kind is QUESTIONS and bodies:
            settled = _is_sheet_of_judgments(self.columns) or _named(columns.QUESTION_BODY, usual)
            rivals = [] if settled else [n for n in _named(columns.QUESTION_BODY, others) if self._words(n)]
        elif _named(columns.PASSAGE_BODY, usual):
            return []
        else:
            enough = max([_SENTENCE_WORDS, *map(self._words, bodies)])
            rivals = [name for name in others if self._words(name) >= enough]
        nested = any(holds_objects(record.fields.get(name)) for record in self._head for name in rivals)
        if rivals and (bodies or nested or len(rivals) > 1):
            raise first.error(
                f"the {kind.noun}'s text may or may not include {listed(rivals)}, beside {listed(usual)}. "
                f"Give {kind.flag}text-column once for each column to read."
            )
        return rivals

    def _texts(self, name: str) -> list[str]:
        return [text for record in self._head if (text := cell_text(record.fields.get(name)))]

    def _words(self, name: str) -> float:
        """The mean number in a cell, without figures."""
        texts = self._texts(name)
        return sum(word[0].isalpha() for text in texts for word in text.split()) / max(len(texts), 1)
