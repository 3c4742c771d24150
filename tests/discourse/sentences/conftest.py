import random

import pytest

from thicket.syntax.parser import load_parser

WORDS = (
    'the pump , which and or leaks but ( ) " when Ada it broke a valve said that because . ? to fix ; - \n\n'
)


@pytest.fixture(scope="session")
def parse():
    return load_parser().parse


@pytest.fixture(scope="session")
def odd_parses(parse):
    """Word salad and degenerate texts, on which only the invariants can be expected to hold."""
    rng = random.Random(0)
    salads = [" ".join(rng.choices(WORDS.split(" "), k=rng.randint(1, 150))) for _ in range(40)]
    degenerate = [
        "",
        " ",
        "?",
        "...",
        "and",
        "word " * 400,
        "a, " * 200,
        "It leaks. " * 100,
        "caf\udce9 \x00 \U0001f600",
    ]
    return [parse(text) for text in salads + degenerate]
