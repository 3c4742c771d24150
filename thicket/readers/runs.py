"""Runs: each question's passages, with the scores that order them."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise

from ..errors import InputError
from . import columns
from .cells import cell_text
from .columns import first_of
from .files import Source, shown
from .pairs import Pairs, Table, number_in
from .reading import OnRead, Reading

Run = dict[str, dict[str, float]]

_TABLE = Table(
    "scoreddocs",
    columns.JUDGED_QUESTION,
    columns.JUDGED_PASSAGE,
    (*columns.SCORE, *columns.RANK, "value"),
    {3: "qid docid value", 5: "qid iteration docid rank score", 6: "qid iteration docid rank score tag"},
)
_SAMPLE_ROWS = 1000  # Of those whose rank is checked against their score.


def read_run(source: Source, *, on_read: OnRead = None) -> Run:
    """Scores by question and passage, best first; ties keep the file's order. Ranks become scores."""
    reading = Reading(str(source), "result")
    pairs = Pairs(source, _TABLE, reading)
    run: Run = {}
    ranks: Run = {}
    for record, question, passage, value in pairs:
        if pairs.value is None:
            raise record.error("no column holds a score or a rank. Name one 'score' or 'rank'.")
        if not passage:
            reading.remark("no_passage_rows", record.line)
            continue
        scores = run.setdefault(question, {})
        if passage in scores:
            raise record.error(
                f"passage {shown(passage)} comes twice for question {shown(question)}. Keep one."
            )
        scores[passage] = number_in(record, value, "rank" if pairs.value in columns.RANK else "score")
        reading.count += 1
        if reading.count <= _SAMPLE_ROWS and (name := first_of(columns.RANK, pairs.names)):
            rank = cell_text(record.fields[pairs.names[name]])
            if rank.isdecimal():
                ranks.setdefault(question, {})[passage] = float(rank)
    if not run:
        raise InputError(f"{source} holds no results. Give lines of: question Q0 passage rank score tag.")
    by_rank = pairs.value in columns.RANK or (pairs.value == "value" and _holds_ranks(source, run))
    if not by_rank:
        _check_direction(source, run, ranks)
    reading.roles["rank" if by_rank else "score"] = [pairs.names[pairs.value or ""]]
    reading.finish(on_read)
    sign = -1 if by_rank else 1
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


def _holds_ranks(source: Source, run: Run) -> bool:
    """Whether an unnamed third column is MS MARCO's rank, or a score. The wrong answer reverses the run."""
    lists = [list(scores.values()) for scores in run.values()]
    steps = _directions(lists)
    values = [value for numbers in lists for value in numbers]
    whole = all(value.is_integer() for value in values) and min(values) >= 0
    counted = whole and min(values) <= 1
    if not steps or (-1 in steps and not counted):
        return False
    if counted and steps == {1}:
        return True
    # Shuffled lines. Where the numbers only fall, 3, 2, 1 may as well be scores.
    if counted and steps == {1, -1} and all(_counts_up(numbers) for numbers in lists):
        return True
    raise InputError(
        f"{source}: the third column could hold ranks (lowest is best) or scores (highest is best). "
        "Add a first line that names the columns: qid, docid, and rank or score."
    )


def _check_direction(source: Source, run: Run, ranks: Run) -> None:
    """Distances in place of scores would reverse every list."""
    steps = _directions(
        [run[question][passage] for passage in sorted(places, key=places.__getitem__)]
        for question, places in ranks.items()
        if len(set(places.values())) == len(places)
    )
    if 1 in steps and -1 not in steps:
        raise InputError(
            f"{source}: the scores rise from the first rank to the last, so they give the opposite order. "
            "If they are distances, negate them, or keep only the columns qid, docid and rank."
        )


def _directions(lists: Iterable[list[float]]) -> set[int]:
    """1 if any number is above the one before it, -1 if any is below, and 0 if any equals it."""
    return {(after > before) - (after < before) for numbers in lists for before, after in pairwise(numbers)}


def _counts_up(numbers: list[float]) -> bool:
    return sorted(numbers) in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
