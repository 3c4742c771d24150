"""Fit the discourse tree's models: `python -m thicket_eval.training.rhetoric DATA/linguistic [OUTPUT]`."""

import argparse
import random
from collections.abc import Iterable
from pathlib import Path

from thicket.discourse.rhetoric.features import LEVELS, profiles, relation_features
from thicket.discourse.rhetoric.tree import ATTACHMENT, NUCLEUS, RELATION, choices
from thicket.graph import Parse
from thicket.settings import MODELS
from thicket.syntax.clause_rules import Tree
from thicket.syntax.parser import load_parser

from ..benchmarks.components.gold_spans import Document, read_treebank
from .linear import fit_classifier, fit_ranker
from .misparsing import misparse

# Chosen on GUM's development split.
ATTACHMENT_PENALTY, RELATION_PENALTY = 8.0, 6.0


def _projected(document: Document, parse: Parse) -> tuple[list[range], dict[int, tuple[int, str]]]:
    """The gold units on a predicted parse, cut at its sentences, and the known parents with their labels."""
    word_at = {offset: word for word, offset in enumerate(parse.starts)}
    firsts = [word_at.get(document.parse.starts[unit.start], -1) for unit in document.units]
    starts = sorted({*firsts, *(sentence.start for sentence in parse.sentences)} - {-1})
    number = {word: place for place, word in enumerate(starts)}
    links = {
        number[first]: (
            number[firsts[unit.parent]] if unit.parent >= 0 else -1,
            unit.relation + ("" if unit.satellite else NUCLEUS),
        )
        for first, unit in zip(firsts, document.units, strict=True)
        if first >= 0 and (unit.parent < 0 or firsts[unit.parent] >= 0)
    }
    return list(map(range, starts, [*starts[1:], len(parse)])), links


def train(parsed: Iterable[tuple[Document, Parse]], output: Path) -> None:
    rankings, pairs, labels = [], [], []
    for document, parse in parsed:
        tree, (spans, links) = Tree(parse), _projected(document, parse)
        units, unattached = profiles(tree, spans), list(range(len(spans)))
        for level in LEVELS:
            attached = set()
            for number, options in choices(units, unattached, level):
                if number in links:
                    parent = links[number][0] if links[number][0] in options else -1
                    rankings.append((list(options.values()), [list(options).index(parent)]))
                    attached |= {number} if parent >= 0 else set()
            unattached = [number for number in unattached if number in links and number not in attached]
        for number, (parent, label) in links.items():
            if parent >= 0:
                pairs.append(relation_features(tree, units, number, parent))
                labels.append(label)
    fit_ranker(rankings, penalty=ATTACHMENT_PENALTY, min_count=4, keep=25_000).save(
        output / f"{ATTACHMENT}.npz"
    )
    fit_classifier(pairs, labels, penalty=RELATION_PENALTY, min_count=3).save(output / f"{RELATION}.npz")


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds gum/open/")
    command.add_argument("output", type=Path, nargs="?", default=MODELS)
    options = command.parse_args()
    parser, rng = load_parser(), random.Random(0)
    documents = read_treebank(options.data / "gum" / "open" / "train.conllu")
    train(((document, misparse(document.parse, parser, rng)) for document in documents), options.output)


if __name__ == "__main__":
    main()
