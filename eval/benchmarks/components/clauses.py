"""Clause spans from raw text, against the clauses that `tree_clauses` reads off EWT's gold trees.

A span must match exactly. Main clauses, which are whole sentences, are left out on both sides.
"""

from collections import defaultdict
from pathlib import Path

from thicket.graph import Parse
from thicket.syntax.clause_rules import Clause, Tree, tree_clauses
from thicket.syntax.clauses import THRESHOLD, repaired_clauses, scored_clauses
from thicket.syntax.parser import Parser

from .gold_spans import Tally, characters, read_treebank


def _kinds(parse: Parse, clauses: list[Clause]) -> dict[tuple[int, int], str]:
    return {characters(parse, c.start, c.end): c.kind for c in clauses if c.kind != "main"}


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    spans, others = Tally(), defaultdict[str, Tally](Tally)
    for gold, _ in read_treebank(data / "ud-ewt" / f"{split}.conllu"):
        parse = parser.parse(gold.text)
        tree, gold_tree = Tree(parse), Tree(gold)
        scored = scored_clauses(tree)
        wanted, found = _kinds(gold, tree_clauses(gold_tree)), _kinds(parse, repaired_clauses(tree, scored))
        likely = [Clause(s.start, s.end, s.start, s.kind) for s in scored if s.probability > THRESHOLD]
        spans.add(found, wanted)
        others["with_kind"].add(found.items(), wanted.items())
        others["starts"].add((start for start, _ in found), (start for start, _ in wanted))
        others["ends"].add((end for _, end in found), (end for _, end in wanted))
        others["unrepaired"].add(_kinds(parse, likely), wanted)
        others["rules"].add(_kinds(parse, tree_clauses(tree)), wanted)
    scores = {f"{name}_f1": tally.f1 for name, tally in others.items()}
    return spans.scores("span") | scores | {"gold_clauses": spans.gold}
