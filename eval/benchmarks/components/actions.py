"""Request-reply arcs on Schema-Guided Dialogue, with each dialogue's turns joined by spaces."""

import json
from bisect import bisect_right
from itertools import accumulate, pairwise
from pathlib import Path

from thicket.discourse.actions.verbs import action_arcs
from thicket.discourse.questions.forms import has_question_mark
from thicket.graph import Parse
from thicket.syntax.parser import Parser

from .gold_spans import Tally


def _links(parse: Parse) -> dict[str, list[tuple[int, int]]]:
    """Each system's links, as a word of the request and a word of the reply."""
    pairs = [(a, b) for a, b in pairwise(parse.sentences) if has_question_mark(parse, a)]
    return {
        "arcs": [(arc.target, arc.source) for arc in action_arcs(parse)],
        "question_mark": [(a[-1], b.start) for a, b in pairs],
        "last_question_mark": [(a[-1], b.start) for a, b in pairs if not has_question_mark(parse, b)],
    }


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    """A link counts as the pair of turns that it joins. The gold joins each REQUEST turn to the next."""
    tallies: dict[str, Tally] = {}
    for line in (data / "sgd" / f"{split}.jsonl").read_text(encoding="utf-8").splitlines():
        turns = json.loads(line)["turns"]
        parse = parser.parse(" ".join(turn["text"] for turn in turns))
        ends = list(accumulate(len(turn["text"]) + 1 for turn in turns))
        gold = [
            (n, n + 1)
            for n, turn in enumerate(turns[:-1])
            if any(act[0] == "REQUEST" for act in turn["acts"])
        ]
        for system, links in _links(parse).items():
            found = [tuple(bisect_right(ends, parse.starts[word]) for word in link) for link in links]
            tallies.setdefault(system, Tally()).add(found, gold)
    scores = {
        name: value for system, tally in tallies.items() for name, value in tally.scores(system).items()
    }
    return scores | {"gold_links": tallies["arcs"].gold}
