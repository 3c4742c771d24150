"""What is worth grading to compare two systems: the questions that matter most, and their top results."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from itertools import islice
from math import log2
from typing import NamedTuple

from thicket.readers import Run

from .questions import shuffled


class Pooled(NamedTuple):
    question: str
    searches: int
    change: float
    orders: dict[str, list[str]]  # Each system's top results. The systems are in a random order.
    passages: list[str]  # Those of both, in a random order.


def pooled(runs: Mapping[str, Run], searches: Mapping[str, int], top: int, seed: int) -> list[Pooled]:
    """By searches times change, which is the most that a question can do to the DCG that users see."""
    pool = []
    for question, count in searches.items():
        orders = {name: list(islice(run.get(question, ()), top)) for name, run in runs.items()}
        both = dict.fromkeys(passage for order in orders.values() for passage in order)
        sides = {name: orders[name] for name in shuffled(orders, seed, question)}
        if both:
            pool.append(
                Pooled(question, count, change(*orders.values()), sides, shuffled(both, seed, question))
            )
    return sorted(pool, key=lambda each: (-each.searches * each.change, -each.searches))


def change(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of DCG's weights that goes to other passages: 0 for one order, 1 if none is in both.

    >>> change("ab", "ab"), change("ab", "cd"), change("ab", "")
    (0.0, 1.0, 1.0)
    """
    a, b = ({passage: 1 / log2(rank + 2) for rank, passage in enumerate(order)} for order in (first, second))
    moved = sum(abs(a.get(passage, 0) - b.get(passage, 0)) for passage in a | b)
    return min(1.0, moved / (sum(a.values()) + sum(b.values())))


def pair_key(question: str, passage: str, text: str) -> str:
    """Names a grade in the browser's storage, which so holds no text. An edited passage is graded anew."""
    return blake2b(ascii((question, passage, text)).encode(), digest_size=9).hexdigest()
