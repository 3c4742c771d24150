"""Judgments (qrels) and runs: a number for each pair of a question and a passage."""

import logging
import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..errors import InputError
from . import columns
from .columns import first_of, plain
from .files import Record, opening, peek, read_lines, shown
from .folders import IR_DATASETS, read_ir_dataset
from .objects import looks_like_json, read_objects
from .tables import BLANKS, SEPARATORS, read_table
from .texts import Source, cell_id, cell_text

log = logging.getLogger(__name__)

Qrels = dict[str, dict[str, int]]
Run = dict[str, dict[str, float]]

_GRADE_WORDS = dict.fromkeys(("yes", "y", "true", "relevant"), 1) | dict.fromkeys(
    ("no", "n", "false", "irrelevant", "notrelevant", "nonrelevant"), 0
)
_HIGHEST_GRADE = 1000  # trec_eval allocates a counter for every grade up to the highest.
# The columns of a file without a header, by their count.
_QRELS_LAYOUTS = {2: "qid docid", 3: "qid docid grade", 4: "qid iteration docid grade"}
_RUN_LAYOUTS = {
    3: "qid docid value",
    5: "qid iteration docid rank score",
    6: "qid iteration docid rank score tag",
}
_TREC_LINES = {
    "qrels": re.compile(r"\S+\s+Q?0(\s+\S+){2}|"),
    "scoreddocs": re.compile(r"\S+\s+Q?0(\s+\S+){4}|"),
}


def read_qrels(
    source: Source,
    *,
    query_column: str | None = None,
    id_column: str | None = None,
    grade_column: str | None = None,
) -> Qrels:
    """Grades by question and passage. Above 0 is relevant; a list of bare pairs means grade 1."""
    wanted = [
        (plain(chosen),) if chosen else usual
        for chosen, usual in (
            (query_column, columns.JUDGED_QUESTION),
            (id_column, columns.JUDGED_PASSAGE),
            (grade_column, columns.GRADE),
        )
    ]
    qrels: Qrels = {}
    ungraded = []
    for record, question, passage, name, value in _pairs(source, "qrels", wanted, _QRELS_LAYOUTS):
        if name is None and (grade_column or len(record.fields) > 2):
            found = ", ".join(map(shown, record.fields))
            raise record.error(f"no column holds the grade. Give --grade-column one of {found}.")
        if name and not value:
            ungraded.append(record.line)
            continue
        grade = _grade(record, value) if name else 1
        if (earlier := qrels.setdefault(question, {}).setdefault(passage, grade)) != grade:
            pair = f"passage {shown(passage)} for question {shown(question)}"
            raise record.error(f"{pair} is graded both {earlier} and {grade}. Keep one.")
    if not qrels:
        raise InputError(f"{source} holds no judgments. Give rows of question id, passage id and grade.")
    if ungraded:
        log.warning(
            "%s, line %d: no grade, so it is unjudged (%d such in all).", source, ungraded[0], len(ungraded)
        )
    return qrels


def read_run(source: Source) -> Run:
    """Scores by question and passage, best first; ties keep the file's order. Ranks become scores."""
    wanted = [columns.JUDGED_QUESTION, columns.JUDGED_PASSAGE, (*columns.SCORE, *columns.RANK, "value")]
    run: Run = {}
    name = None
    for record, question, passage, name, value in _pairs(source, "scoreddocs", wanted, _RUN_LAYOUTS):
        if name is None:
            raise record.error("no column holds a score or a rank. Name one 'score' or 'rank'.")
        scores = run.setdefault(question, {})
        if passage in scores:
            raise record.error(
                f"passage {shown(passage)} comes twice for question {shown(question)}. Keep one."
            )
        scores[passage] = _number(record, value, "score")
    if not run:
        raise InputError(f"{source} holds no results. Give lines of: question Q0 passage rank score tag.")
    sign = -1 if name in columns.RANK or (name == "value" and all(map(_counts_up, run.values()))) else 1
    return {
        question: dict(sorted(((p, sign * score) for p, score in scores.items()), key=lambda pair: -pair[1]))
        for question, scores in run.items()
    }


def format_run(run: Mapping[str, Mapping[str, float]], tag: str = "thicket") -> str:
    """A TREC run, each question's passages in the order given.

    Evaluators sort by score, in single precision, and break ties by id. So a score that does not fall
    is written just below the one before it. Ids with spaces make a tab-separated file.
    """
    spaced = any(" " in question or any(" " in passage for passage in run[question]) for question in run)
    separator, tag = "\t" if spaced else " ", "_".join(tag.split())
    lines = []
    for question, scores in run.items():
        ceiling = math.inf
        for rank, (passage, score) in enumerate(scores.items(), 1):
            score = min(score, ceiling)
            lines.append(separator.join((question, "Q0", passage, str(rank), f"{score:.9g}", tag)) + "\n")
            ceiling = score - 1e-6 * max(1.0, abs(score))
    return "".join(lines)


def _counts_up(scores: dict[str, float]) -> bool:
    """Whether a third column is MS MARCO's rank."""
    return sorted(scores.values()) in (list(range(len(scores))), list(range(1, len(scores) + 1)))


def _number(record: Record, value: str, noun: str) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise record.error(f"the {noun} {shown(value)} is not a number. Write it like 2 or 2.0.")
    return number


def _grade(record: Record, value: str) -> int:
    if plain(value) in _GRADE_WORDS:
        return _GRADE_WORDS[plain(value)]
    number = _number(record, value, "grade")
    if not number.is_integer() or abs(number) > _HIGHEST_GRADE:
        cause = f"the grade {shown(value)} is not a whole number up to {_HIGHEST_GRADE}."
        raise record.error(f"{cause} Use a scale such as 0, 1, 2.")
    return int(number)


def _pairs(
    source: Source, part: str, wanted: list[tuple[str, ...]], layouts: dict[int, str]
) -> Iterator[tuple[Record, str, str, str | None, str]]:
    """Each record with its question, its passage, and the name and text of its value."""
    spelled: tuple[str, ...] | None = None
    for record in _records(source, part, {name for names in wanted for name in names if not name.isdigit()}):
        if tuple(record.fields) != spelled:
            spelled = tuple(record.fields)
            names = _column_names(record, wanted, layouts)
            question, passage, value = (first_of(usual, names) for usual in wanted)
        if question is None or passage is None:
            found = ", ".join(map(shown, spelled or ()))
            missing = wanted[0] if question is None else wanted[1]
            raise record.error(f"there is no column {missing[0]!r} among {found}. Rename or choose one.")
        ids = cell_id(record.fields[names[question]]), cell_id(record.fields[names[passage]])
        if not all(ids):
            raise record.error(
                f"column {shown(names[passage if ids[0] else question])} is empty. Fill it in."
            )
        yield record, *ids, value, cell_text(record.fields[names[value]]) if value else ""


def _column_names(record: Record, wanted: list[tuple[str, ...]], layouts: dict[int, str]) -> dict[str, str]:
    names = {plain(name): name for name in record.fields}
    if "1" not in names or wanted[0][0].isdigit():
        return names
    if len(names) not in layouts:
        raise record.error(f"found {len(names)} columns and no header. Expected: {layouts[max(layouts)]}.")
    return names | dict(zip(layouts[len(names)].split(), names, strict=True))


def _records(source: Source, part: str, known: set[str]) -> Iterator[Record]:
    if str(source).startswith(IR_DATASETS):
        return read_ir_dataset(str(source), part)
    path = Path(source)
    start, lines = opening(read_lines(path))
    if not looks_like_json(start):
        uncommented = ((number, line) for number, line in lines if not line.startswith("# "))
        # TREC lines may mix tabs and spaces.
        is_trec = all(_TREC_LINES[part].fullmatch(line.strip()) for line in start.splitlines())
        return read_table(
            path, uncommented, known, BLANKS if is_trec and " " in start else SEPARATORS + BLANKS
        )
    head, records = peek(read_objects(path, lines), 2)
    if len(head) != 1 or not all(isinstance(value, dict) for value in head[0].fields.values()):
        return records
    return (  # {question: {passage: number}}, as pytrec_eval and ranx keep them.
        head[0]._replace(fields={"qid": question, "docid": passage, "score": value})
        for question, values in head[0].fields.items()
        for passage, value in values.items()
    )
