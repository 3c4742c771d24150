"""Whole commands, from start-up to exit: the first after installing, and searches of a large corpus."""

import json
import random
import re
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import thicket
from thicket import InputError, ThicketError
from thicket.readers import read_corpus

from .installation import Installation
from .installed import clocked, copied, marked

_FAQ = Path(__file__).parents[2] / "example" / "corpus.jsonl"
_QUESTION = (  # The README's.
    "I took the morning off work and waited at home for a repair appointment. "
    "The contractor missed it and didn't even leave a card. Do I get anything for that?"
)
_COPIES = 100

Row = tuple[str, ...]


def first_run_rows(ours: Installation) -> Iterator[Row]:
    """On a copy of the package that has its bytecode, as pip leaves it, and no machine code."""
    fresh = ours.folder / "fresh"
    shutil.copytree(Path(thicket.__file__).parent, fresh / "thicket", ignore=lambda *_: ["__pycache__"])
    ours.run("-m", "compileall", "-q", fresh)
    run = partial(
        ours.thicket, PYTHONPATH=str(fresh), XDG_CACHE_HOME=str(fresh / "cache"), NUMBA_CACHE_DIR=""
    )
    yield "After installing, in this order", "seconds"
    for name, *arguments in [
        ("The README's search", "search", str(_FAQ), _QUESTION),
        ("thicket fetch, which compiles", "fetch"),
        ("The search again", "search", str(_FAQ), _QUESTION),
    ]:
        yield name, f"{clocked(run, *arguments)[0]:.1f}"


def generated_passages(dataset: str) -> Iterator[str]:
    """Distinct passages of 23 to 27 words, each made of random sentences of the data set."""
    pieces = (
        piece for document in read_corpus(dataset) for piece in re.split(r"(?<=[.?!])\s+", document.text)
    )
    sentences = [words for piece in pieces if 4 <= len(words := piece.split()) <= 23]
    chance, seen, failures = random.Random(0), set(), 0
    while sentences and failures < 1000:
        words = []
        while len(words) < 23:
            words += chance.choice(sentences)
        passage, failures = " ".join(words), failures + 1
        if len(words) <= 27 and passage not in seen:
            seen.add(passage)
            failures = 0
            yield passage
    raise InputError(f"{dataset} has too few sentences for so many passages. Give a larger data set.")


def _search_seconds(
    each: Installation, texts: list[str], copies: int, questions: Sequence[str]
) -> list[float]:
    corpus, store = each.folder / f"corpus-{copies}.jsonl", each.folder / f"store-{copies}"
    with corpus.open("w", encoding="utf-8") as stream:
        for number, text in enumerate(marked(text, copy) for copy in range(copies) for text in texts):
            print(json.dumps({"id": f"p{number}", "text": text}), file=stream)
    each.task(copied, texts, store, copies)
    each.thicket("index", corpus, "--store", store)
    runs = [clocked(each.thicket, "search", "--store", store, "--", corpus, asked) for asked in questions]
    if advice := [messages for _, messages in runs if "'thicket index'" in messages]:
        raise ThicketError(f"A search did not use the whole index: {advice[0].strip()}")
    return [seconds for seconds, _ in runs]


def search_rows(
    dataset: Path, size: int, questions: Sequence[str], installations: Sequence[Installation]
) -> Iterator[Row]:
    """The corpus is copies of a few passages, each with its own analysis, postings and vector.

    Analysing so many distinct ones would take ten minutes or more. `scale` does that.
    """
    texts = list(islice(generated_passages(str(dataset)), size // _COPIES))
    yield "thicket search, indexed", "median s", "slowest s"
    for each, copies in [(installations[0], _COPIES // 10), *((each, _COPIES) for each in installations)]:
        seconds = _search_seconds(each, texts, copies, questions)
        yield (
            f"{each.name}, {copies * len(texts):,} passages",
            f"{median(seconds):.2f}",
            f"{max(seconds):.2f}",
        )
