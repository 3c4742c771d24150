"""How files name a question: by an id, by its text, or by a checksum of its text."""

from collections.abc import Iterable, Mapping
from hashlib import blake2b, sha256
from typing import TypeVar

from thicket.readers import Run
from thicket.readers.cells import cell_id

Value = TypeVar("Value")
Questions = dict[str, str]  # Texts by id. A question that has no id goes by its text.


def checksum(text: str) -> str:
    """Unlike a row number, it stays the same when the sheet is sorted or added to."""
    return "q" + sha256(cell_id(text).encode()).hexdigest()[:12]


def shuffled(names: Iterable[str], *seeds: object) -> list[str]:
    """In an order that owes nothing to the given one."""
    start = "".join(f"{seed} " for seed in seeds)
    return sorted(names, key=lambda name: blake2b(f"{start}{name}".encode(errors="replace")).digest())


def aliases(questions: Questions) -> dict[str, str]:
    """Each question's id, by any of its names. Of two with one text, the first has it."""
    by_text = {cell_id(text): name for name, text in reversed(questions.items())}
    by_checksum = {checksum(text): name for text, name in by_text.items()}
    return by_checksum | by_text | {name: name for name in questions}


def by_id(table: Mapping[str, dict[str, Value]], questions: Questions) -> dict[str, dict[str, Value]]:
    """Judgments or a run, under the questions' ids."""
    ids = aliases(questions)
    joined: dict[str, dict[str, Value]] = {}
    for name, values in table.items():
        joined.setdefault(ids.get(name, name), {}).update(values)
    return joined


def with_short_ids(run: Run, questions: Questions) -> Run:
    """For a TREC run, in which a text cannot stand for an id."""
    return {
        checksum(name) if " " in name and name == cell_id(questions[name]) else name: scores
        for name, scores in run.items()
    }
