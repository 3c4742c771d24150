"""Are the stated conflicts true? A seeded sample of real pairs to label, and the score of its labels.

    python -m thicket_eval.benchmarks.suites.conflicts sample DATA > sample.jsonl
    python -m thicket_eval.benchmarks.suites.conflicts score
    python -m thicket_eval.benchmarks.suites.conflicts rates DATA

The sample holds public text, so only its ids and verdicts are kept, in `VERDICTS`. A conflict is true if
the marked words are about the same thing and cannot both hold, if they swap the roles of a one-way relation,
or if the passage sets a condition that the question's own facts fail. A doubtful one is false. No encoder is
used: it could only change which part of a long passage is the best. `rates` says how often one is stated.
"""

import argparse
import json
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from thicket.analysis.pipeline import Pipeline
from thicket.graph import Thicket
from thicket.scoring.model import Model
from thicket.scoring.weights import default_weights

from .contrast import KINDS, read_items, records
from .sets import SETS, questions

VERDICTS = Path(__file__).with_name("conflict_verdicts.jsonl")
SEEN = VERDICTS.with_name("conflict_questions_seen.json")  # The rules were narrowed on these.
MOST, SEED = 116, 1  # Conflicts from one source.
# These have no dev split. Each has the fields of its question, of its passage, and of what it is halved by.
_HALVED = {"vitaminc": ("claim", "evidence", "page"), "cad_snli": ("hypothesis", "premise", "hypothesis")}
SOURCES = *SETS, "paws-train", "nevir", *_HALVED
_FRONT = 6  # A draft of the rules was read on the front of the seeded order: one question in so many.
_COPY = 0.7  # The share of their words that near copies have in common.
_CONTEXT = 25  # Words quoted on either side of those in dispute.

Row = dict[str, Any]


def held_out(data: Path, source: str) -> list[tuple[str, str, dict[str, str]]]:
    """Each question's id, text and passages. The rules were written on `train`, or on the even half."""
    if (name := source.removesuffix("-train")) in SETS:
        asked = questions(data / "ranking", name, "dev" if name == source else "train", mixed_only=False)
        return [(question.id, question.text, question.candidates) for question in asked]
    if source not in _HALVED:
        items = enumerate(read_items(data / "contrast" / source / "dev.jsonl"))
        return [
            (f"{line} q{number}", text, {"doc1": item.passages[0], "doc2": item.passages[1]})
            for line, item in items
            for number, text in enumerate(item.questions, 1)
        ]
    question, passage, group = _HALVED[source]
    passages = defaultdict[str, dict[str, str]](dict)
    for line, row in enumerate(records(data / "contrast" / source / "train.jsonl")):
        if zlib.crc32(row[group].encode()) % 2:
            passages[row[question]][str(line)] = row[passage]
    return [(next(iter(own)), text, own) for text, own in passages.items()]


def _quoted(thicket: Thicket, words: tuple[int, ...]) -> str:
    near = (w for w in range(len(thicket)) if min(abs(w - word) for word in words) <= _CONTEXT)
    return " ".join(f"[{thicket.parse.forms[w]}]" if w in words else thicket.parse.forms[w] for w in near)


def unseen(data: Path, source: str, rng: random.Random) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Shuffled, without the questions that were read and their near copies, of which PAWS has many."""
    asked, listed = held_out(data, source), json.loads(SEEN.read_text(encoding="utf-8")).get(source, [])
    asked = rng.sample(asked, len(asked))
    bags = [frozenset(re.findall(r"\w+", text.lower())) for _, text, _ in asked]
    seen = {*bags[: len(asked) // _FRONT], *(bags[n] for n, row in enumerate(asked) if row[0] in listed)}
    for row, bag in zip(asked[::-1], bags[::-1], strict=True):
        if not any(len(bag & other) >= _COPY * max(len(bag), len(other)) for other in seen):
            yield row


def stated(data: Path, source: str, budget: int) -> Iterator[Row]:
    """One conflict for each question that has any, in a seeded order, until `budget` words are analysed."""
    rng, spent = random.Random(SEED), 0
    pipeline, weights = Pipeline(encoder="none", threads=1), default_weights("none")

    @cache
    def analysed(text: str) -> Thicket:
        nonlocal spent
        spent += len(text.split())
        return pipeline.analyse([text])[0]

    for name, text, passages in unseen(data, source, rng):
        if spent > budget and source not in _HALVED:
            return
        model = Model(analysed(text), weights)
        for key in rng.sample(list(passages), len(passages)):
            if (match := model.scored(analysed(passages[key])).match) and match.conflicts:
                conflict = rng.choice(match.conflicts)
                says = [_quoted(match.question, conflict.question), _quoted(match.passage, conflict.passage)]
                yield {"set": source, "question": name, "passage": key, "kind": conflict.kind, "says": says}
                break


def rates(data: Path) -> dict[str, list[int]]:
    """By kind of help-desk item: its questions, those with a conflict in the wrong passage, in the right."""
    pipeline, weights = Pipeline(encoder="none", threads=1), default_weights("none")
    counts = {kind: [0, 0, 0] for kind in KINDS}
    for item in read_items(data / "contrast" / "helpdesk" / "dev.jsonl"):
        passages = pipeline.analyse(item.passages)
        for own, question in enumerate(pipeline.analyse(item.questions)):
            model = Model(question, weights)
            counts[item.kind][0] += 1
            for column, passage in enumerate((passages[1 - own], passages[own]), 1):
                counts[item.kind][column] += bool((match := model.scored(passage).match) and match.conflicts)
    return counts | {"all": list(map(sum, zip(*counts.values(), strict=True)))}


def _print_precision(verdicts: list[Row]) -> None:
    print(f"True: {sum(row['true'] for row in verdicts)} of {len(verdicts)}")
    for by in ("kind", "set"):
        true = Counter(row[by] for row in verdicts if row["true"])
        for name, count in Counter(row[by] for row in verdicts).most_common():
            print(f"  {name}: {true[name]} of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Sample stated conflicts, or score their labels.")
    parser.add_argument("action", choices=("sample", "score", "rates"))
    parser.add_argument("data", type=Path, nargs="?", default=Path("data"))
    parser.add_argument("--source", action="append", choices=SOURCES)
    parser.add_argument("--words", type=int, default=140_000, help="analyse about so many of each search set")
    options = parser.parse_args()
    if options.action == "sample":
        for source in options.source or SOURCES:
            for row in islice(stated(options.data, source, options.words), MOST):
                print(json.dumps(row, ensure_ascii=False), flush=True)
    elif options.action == "rates":
        for kind, (asked, wrong, right) in rates(options.data).items():
            print(f"{kind}: of {asked} questions, in {wrong} wrong passages and {right} right ones")
    else:
        _print_precision(list(records(VERDICTS)))


if __name__ == "__main__":
    main()
