"""Constituents against those that `tree_constituents` reads off EWT, and contexts against DeSSE."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from thicket.analysis.pipeline import thicket_from
from thicket.discourse.contexts.constituent_rules import CONSTITUENT_KINDS, Constituent, tree_constituents
from thicket.discourse.contexts.constituents import find_constituents
from thicket.discourse.contexts.recombination import contexts
from thicket.graph import Parse
from thicket.syntax.clause_rules import Tree
from thicket.syntax.parser import Parser

from .gold_spans import Tally, characters, read_treebank

IDENTIFIERS = {"learned": find_constituents, "rules": tree_constituents}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def _offsets(parse: Parse, constituents: list[Constituent]) -> list[tuple[int, int, str]]:
    return [(*characters(parse, start, end), kind) for start, end, kind in constituents]


def constituent_scores(treebank: Path, parser: Parser) -> dict[str, float]:
    """Both ends and the kind must match."""
    totals, kinds = defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally)
    for gold, _ in read_treebank(treebank):
        wanted, tree = _offsets(gold, tree_constituents(Tree(gold))), Tree(parser.parse(gold.text))
        for name, identify in IDENTIFIERS.items():
            found = _offsets(tree.parse, identify(tree))
            totals[name].add(found, wanted)
            for kind in CONSTITUENT_KINDS:
                kinds[f"{name}_{kind}_f1"].add(
                    *([s for s in spans if s[2] == kind] for spans in (found, wanted))
                )
    scores = totals["learned"].scores("learned") | totals["rules"].scores("rules")
    return (
        scores
        | {name: tally.f1 for name, tally in kinds.items()}
        | {"gold_constituents": totals["rules"].gold}
    )


def agreement(found: Sequence[str], wanted: Sequence[str]) -> float:
    """The word F1 of sentences paired one to one as well as they can be. One left over counts as 0."""
    from scipy.optimize import linear_sum_assignment

    ours, theirs = ([set(re.findall(r"\w+", line.lower())) for line in lines] for lines in (found, wanted))
    if not ours or not theirs:
        return 0.0
    overlaps = [[2 * len(a & b) / max(len(a) + len(b), 1) for b in theirs] for a in ours]
    pairs = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
    return 2 * sum(overlaps[row][column] for row, column in pairs) / (len(ours) + len(theirs))


def desse_scores(folder: Path, parser: Parser, split: str) -> dict[str, float]:
    name = "valid" if split == "dev" else split
    files = (
        (folder / f"{name}.{side}").read_text(encoding="utf-8").splitlines() for side in ("complex", "simple")
    )
    rows = defaultdict(list)
    for sentence, rewrite in zip(*files, strict=True):
        thicket, wanted = thicket_from(parser.parse(sentence)), _SENTENCE_END.split(rewrite.strip())
        systems = {
            name: [
                c.text
                for c in contexts(thicket.parse, thicket.arcs, constituents=identify(Tree(thicket.parse)))
            ]
            for name, identify in IDENTIFIERS.items()
        }
        for system, found in (systems | {"unsplit": [sentence]}).items():
            rows[f"desse_{system}_agreement"].append(agreement(found, wanted))
            rows[f"desse_{system}_same_count"].append(len(found) == len(wanted))
    return {name: 100 * fmean(values) for name, values in rows.items()}


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    scores = constituent_scores(data / "ud-ewt" / f"{split}.conllu", parser)
    return scores | desse_scores(data / "desse", parser, split)
