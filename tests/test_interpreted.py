"""Before anything is compiled, small jobs are interpreted, and get the very same results."""

import math
from pathlib import Path

import numpy as np
import pytest

from thicket import Reranker, Thicket
from thicket.compiled import Compiled, compiled
from thicket.readers import read_corpus
from thicket.retrieval.vectors import VectorIndex

FAQ = [document.text for document in read_corpus(Path(__file__).parents[1] / "examples" / "faq.jsonl")]
# Between them, these reach most of the conflict detector.
PAIRS = [
    ("I had a repair appointment. The contractor missed it. Do I get anything?", " ".join(FAQ[:9])),
    ("Mary sold the boat.", "The boat was sold by John."),
    ("The dog bit the man.", "The man bit the dog."),
    ("Who can I call? My parcel weighs 3 kg.", "Parcels under 2 kg are free. Call Anna in London."),
    ("How do I move money from savings to checking?", "Move money from checking to savings online."),
    (
        "The printer does not print. I cancelled my order.",
        "The printer prints. If we cancel your order, wait.",
    ),
    ("Wall?", "wall " * 40),
    ("???", ""),
]


def outcomes(encoder):
    reranker = Reranker(encoder=encoder)
    for question, passage in PAIRS:
        asked, told = reranker.analyse(question), reranker.analyse(passage)
        stored = told.to_bytes()
        yield stored, reranker.features(asked, [Thicket.from_bytes(stored, passage)]).tolist()
        yield reranker.explain(asked, told).to_dict(), VectorIndex.of([told, asked]).cosines(asked).tolist()


@pytest.mark.parametrize("encoder", ["compact", "none"])
def test_interpreted_code_gives_the_same_bits(encoder, monkeypatch):
    expected = list(outcomes(encoder))
    monkeypatch.setattr(Compiled, "may_interpret", True)
    monkeypatch.setattr(Compiled, "_patience", property(lambda self: math.inf, lambda self, seconds: None))
    monkeypatch.setattr(Compiled, "native", property(pytest.fail), raising=False)
    assert list(outcomes(encoder)) == expected


def total(numbers, rounds):
    found = np.zeros(1, np.uint8)
    for _ in range(rounds):
        for number in numbers:
            found[0] += number
    return found[0]


@pytest.mark.parametrize(
    ("number", "rounds", "result", "compiles"),
    [(1, 200, 200, False), (200, 2, 144, True), (0, 10**8, 0, True)],
)
def test_only_a_long_job_or_an_overflow_waits_for_the_compiler(number, rounds, result, compiles, monkeypatch):
    monkeypatch.setattr(Compiled, "may_interpret", True)
    function = compiled(total)
    monkeypatch.setattr(function.native._cache, "has_code", lambda: False)
    assert function(np.array([number], np.uint8), rounds) == result
    assert bool(function.native.signatures) == compiles
