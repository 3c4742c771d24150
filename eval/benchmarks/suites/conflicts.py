"""Are the stated conflicts true? A seeded sample of real pairs to label, and the score of its labels.

    python -m thicket_eval.benchmarks.suites.conflicts sample DATA > sample.jsonl
    python -m thicket_eval.benchmarks.suites.conflicts score

The sample holds public text, so only its ids and verdicts are kept, in `VERDICTS`. docs/figures.md says what
counts as true.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from thicket.analysis.pipeline import Pipeline
from thicket.graph import Thicket
from thicket.scoring.model import Model
from thicket.scoring.weights import default_weights
from thicket.settings import DEFAULT_ENCODER

from .contrast import records
from .sets import SETS, questions

VERDICTS = Path(__file__).with_name("conflict_verdicts.jsonl")
SIZE, SEED = 200, 0
LARGEST_SHARE = 5  # No set gives more than one in so many pairs.
_CONTEXT = 20  # Words quoted on either side of those in dispute.

Row = dict[str, Any]


def _quoted(thicket: Thicket, words: Sequence[int]) -> str:
    near = (w for w in range(len(thicket)) if min(abs(w - word) for word in words) <= _CONTEXT)
    return " ".join(f"[{thicket.parse.forms[w]}]" if w in words else thicket.parse.forms[w] for w in near)


def stated(data: Path, name: str, encoder: str, budget: int) -> Iterator[Row]:
    """A set's `dev` pairs that have a conflict, in a seeded order, until `budget` words have been analysed.

    Each pair gives one of its conflicts, drawn at random, and no words of a question are in dispute twice.
    """
    rng, weights = random.Random(SEED), default_weights(encoder)
    pipeline, spent = Pipeline(encoder=encoder, threads=1), 0

    @cache
    def analysed(text: str) -> Thicket:
        nonlocal spent
        spent += len(text.split())
        return pipeline.analyse([text])[0]

    asked = questions(data, name, "dev", mixed_only=False)
    for question in rng.sample(asked, len(asked)):
        if spent > budget:
            return
        model = Model(analysed(question.text), weights)
        seen = set()
        for key in rng.sample(list(question.candidates), len(question.candidates)):
            match = model.scored(analysed(question.candidates[key])).match
            if match and match.conflicts and (conflict := rng.choice(match.conflicts)).question not in seen:
                seen.add(conflict.question)
                says = [_quoted(match.question, conflict.question), _quoted(match.passage, conflict.passage)]
                yield {
                    "set": name,
                    "question": question.id,
                    "passage": key,
                    "kind": conflict.kind,
                    "says": says,
                }


def balanced(rows: Sequence[Row]) -> list[Row]:
    """Each set's first rows, as many as leave no set with more than its share."""
    for limit in range(SIZE // LARGEST_SHARE, 0, -1):
        sets = (islice(group, limit) for _, group in groupby(rows, itemgetter("set")))
        if len(kept := [row for group in sets for row in group]) >= limit * LARGEST_SHARE:
            return kept
    return []


def precision(verdicts: Sequence[Row], by: str) -> dict[str, tuple[int, int]]:
    """For each kind or set, how many of its conflicts are true, and how many were stated."""
    true = Counter(row[by] for row in verdicts if row["true"])
    return {name: (true[name], count) for name, count in Counter(row[by] for row in verdicts).most_common()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Sample stated conflicts, or score their labels.")
    parser.add_argument("action", choices=("sample", "score"))
    parser.add_argument("data", type=Path, nargs="?", default=Path("data/ranking"))
    parser.add_argument("--encoder", choices=(DEFAULT_ENCODER, "none"), default=DEFAULT_ENCODER)
    parser.add_argument("--words", type=int, default=10**9, help="analyse at most about so many of each set")
    options = parser.parse_args()
    if options.action == "sample":
        for name in SETS:
            rows = stated(options.data, name, options.encoder, options.words)
            for row in islice(rows, SIZE // LARGEST_SHARE):
                print(json.dumps(row, ensure_ascii=False))
        return
    for sample, group in groupby(records(VERDICTS), itemgetter("sample")):
        verdicts = list(group)
        for title, kept in ((sample, verdicts), ("  balanced", balanced(verdicts))):
            print(f"{title}: {sum(row['true'] for row in kept)} of {len(kept)}")
        for by in ("kind", "set"):
            for name, (true, count) in precision(verdicts, by).items():
                print(f"  {name}: {true} of {count}")


if __name__ == "__main__":
    main()
