"""Judgments (qrels): a grade for each pair of a question and a passage."""

from ..errors import InputError
from . import columns
from .columns import plain
from .files import Record, Source, listed, shown
from .folders import IR_DATASETS
from .pairs import Pairs, Table, number_in
from .reading import OnRead, Reading

Qrels = dict[str, dict[str, int]]

_GRADE_WORDS = dict.fromkeys(("yes", "y", "true", "relevant"), 1) | dict.fromkeys(
    ("no", "n", "false", "irrelevant", "notrelevant", "nonrelevant"), 0
)
_HIGHEST_GRADE = 1000  # trec_eval allocates a counter for every grade up to the highest.
_LAYOUTS = {2: "qid docid", 3: "qid docid grade", 4: "qid iteration docid grade"}


def read_qrels(
    source: Source,
    *,
    query_column: str | None = None,
    id_column: str | None = None,
    grade_column: str | None = None,
    relevant_from: int | None = None,
    on_read: OnRead = None,
) -> Qrels:
    """Grades by question and passage. Above 0 is relevant; a list of bare pairs means grade 1.

    `relevant_from` is the file's lowest relevant grade. It becomes 1, and the grades below it 0.
    """
    table = Table(
        "qrels",
        (plain(query_column),) if query_column else columns.JUDGED_QUESTION,
        (plain(id_column),) if id_column else columns.JUDGED_PASSAGE,
        (plain(grade_column),) if grade_column else columns.GRADE,
        _LAYOUTS,
    )
    reading = Reading(str(source), "judgment")
    pairs = Pairs(source, table, reading)
    qrels: Qrels = {}
    skipped: dict[str, None] = {}
    for record, question, passage, value in pairs:
        if pairs.value is None and (grade_column or len(record.fields) > 2):
            raise record.error(
                f"no column holds the grade. Give --grade-column one of {listed(record.fields)}."
            )
        if not passage or (pairs.value and not value):
            if value and _grade(record, value) > 0:
                raise record.error(f"the grade {shown(value)} has no passage id. Fill it in.")
            reading.remark("ungraded_rows" if passage else "no_passage_rows", record.line)
            skipped[question] = None
            continue
        grade = _grade(record, value) if pairs.value else 1
        if (earlier := qrels.setdefault(question, {}).setdefault(passage, grade)) != grade:
            pair = f"passage {shown(passage)} for question {shown(question)}"
            raise record.error(f"{pair} is graded both {earlier} and {grade}. Keep one.")
    if not qrels:
        raise InputError(f"{source} holds no judgments. Give rows of question id, passage id and grade.")
    reading.count = sum(map(len, qrels.values()))
    reading.roles["grade"] = [pairs.names[pairs.value]] if pairs.value else []
    reading.questions_left_out = [question for question in skipped if question not in qrels]
    reading.convention = _convention(str(source), pairs)
    if relevant_from is None and not reading.convention:
        _check_scale(source, qrels)
    reading.finish(on_read)
    if relevant_from in (None, 1):
        return qrels
    return {
        question: {passage: max(0, grade + 1 - (relevant_from or 0)) for passage, grade in grades.items()}
        for question, grades in qrels.items()
    }


def _convention(source: str, pairs: Pairs) -> str | None:
    if source.startswith(f"{IR_DATASETS}beir/") or set(pairs.names) == {"queryid", "corpusid", "score"}:
        return "BEIR"
    return "TREC" if source.startswith(IR_DATASETS) or "iteration" in pairs.names else None


def _check_scale(source: Source, qrels: Qrels) -> None:
    """One star of five means not relevant, but in a list of good passages 1 means relevant."""
    used = {grade for grades in qrels.values() for grade in grades.values()}
    if min(used) == 1 and max(used) >= 3:
        raise InputError(
            f"{source}: the grades run from 1 to {max(used)}, so 1 may mean not relevant. "
            "Give the lowest relevant grade, such as --relevant-from 2, or --relevant-from 1 if all are."
        )


def _grade(record: Record, value: str) -> int:
    if plain(value) in _GRADE_WORDS:
        return _GRADE_WORDS[plain(value)]
    number = number_in(record, value, "grade")
    if not number.is_integer() or abs(number) > _HIGHEST_GRADE:
        cause = f"the grade {shown(value)} is not a whole number up to {_HIGHEST_GRADE}."
        raise record.error(f"{cause} Use a scale such as 0, 1, 2.")
    return int(number)
