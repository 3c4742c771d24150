"""Contrast sets: two questions and two passages on one topic, which differ by one condition."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

WRITTEN = Path(__file__).with_name("conditions")  # Our own, model-written: see its README.
KINDS = ("role", "direction", "negation", "time", "number", "exclusion", "reference", "focus")


class Item(NamedTuple):
    """Each question is answered by the passage in its place, and not by the other."""

    kind: str
    group: str  # Items of one group are held out, and resampled, together.
    questions: tuple[str, ...]
    passages: tuple[str, ...]
    cues: tuple[str, ...] = ()  # The words that decide, of each question and then of each passage.


def records(path: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, path.read_text(encoding="utf-8").strip().split("\n"))


def read_items(path: Path) -> list[Item]:
    """An ExcluIR item has one question."""
    return [
        Item("exclusion", row["id"], (row["query"],), (row["positive"], row["negative"]))
        if "query" in row
        else Item(
            row.get("kind", "negation"),
            row.get("domain") or row["doc1"][:30],
            (row["q1"], row["q2"]),
            (row["doc1"], row["doc2"]),
            tuple(row.get("cues", ())),
        )
        for row in records(path)
    ]


def all_right(scores: Iterable[Sequence[float] | np.ndarray]) -> bool:
    """Whether each question of an item scores its own passage above the other. A tie is wrong."""
    return all(row[own] > row[1 - own] for own, row in enumerate(scores))


def contrast_sets(data: Path) -> dict[str, list[Item]]:
    """The three dev splits, then our own test set, on which nothing is chosen."""
    paths = {name: data / "contrast" / name / "dev.jsonl" for name in ("helpdesk", "nevir", "excluir")}
    return {name: read_items(path) for name, path in (paths | {"fresh": WRITTEN / "test.jsonl"}).items()}


def items_right(items: Sequence[Item], scores: Sequence[np.ndarray]) -> np.ndarray:
    """`scores` has a row for each question of each item."""
    rows = iter(scores)
    return np.array([all_right([next(rows) for _ in item.questions]) for item in items])
