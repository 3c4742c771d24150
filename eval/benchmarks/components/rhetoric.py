"""Discourse units and their tree on GUM, from raw text, beside attaching each unit to the one before.

A link is right if both of its units have exactly the gold extent. The baseline gets the same predicted
units and, as its one relation, whichever serves it best on the split that is scored.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from thicket.discourse.rhetoric.tree import discourse_units
from thicket.graph import Parse, Unit
from thicket.syntax.parser import Parser

from .gold_spans import Document, Tally, characters, read_treebank


class Link(NamedTuple):
    unit: tuple[int, int]
    parent: tuple[int, int]
    satellite: bool
    relation: str


def _links(parse: Parse, units: Sequence[Unit]) -> dict[str, list[Link]]:
    """All links, those inside a paragraph, and those of them that join two sentences."""
    found: dict[str, list[Link]] = {"": [], "paragraph_": [], "paragraph_cross_sentence_": []}
    for unit in units:
        if unit.parent >= 0:
            parent = units[unit.parent]
            ends = characters(parse, unit.start, unit.end), characters(parse, parent.start, parent.end)
            link = Link(*ends, unit.satellite, unit.relation)
            found[""].append(link)
            if "\n\n" not in parse.text[min(ends)[1] : max(ends)[0]]:
                found["paragraph_"].append(link)
                if parse.sentence_of[unit.start] != parse.sentence_of[parent.start]:
                    found["paragraph_cross_sentence_"].append(link)
    return found


def score(parsed: Iterable[tuple[Document, Parse]]) -> dict[str, float]:
    starts, inner, tallies = Tally(), Tally(), defaultdict[str, Tally](Tally)
    guesses = defaultdict[str, defaultdict[object, int]](lambda: defaultdict(int))
    for (gold, gold_units), parse in parsed:
        units = discourse_units(parse)
        found, wanted = {parse.starts[u.start] for u in units}, {gold.starts[u.start] for u in gold_units}
        sentences = {gold.starts[sentence.start] for sentence in gold.sentences}
        starts.add(found, wanted)
        inner.add(found - sentences, wanted - sentences)
        links, chain = (
            _links(parse, units),
            _links(parse, [u._replace(parent=i - 1) for i, u in enumerate(units)]),
        )
        for scope, truth in _links(gold, gold_units).items():
            for name, width in (("attachment", 2), ("nuclearity", 3), ("relation", 4)):
                tallies[scope + name].add(
                    (link[:width] for link in links[scope]), (link[:width] for link in truth)
                )
            chained = {link[:2] for link in chain[scope]}
            tallies[scope + "baseline"].add(chained, (link[:2] for link in truth))
            for link in truth:
                for name, label in (
                    ("attachment", None),
                    ("nuclearity", link.satellite),
                    ("relation", link[2:]),
                ):
                    guesses[scope + name][label] += link[:2] in chained
    figures = starts.scores("segmentation") | {"segmentation_inside_sentences_f1": inner.f1}
    for name, labels in guesses.items():
        baseline = tallies[name[: name.rfind("_") + 1] + "baseline"]
        figures[f"{name}_f1"] = tallies[name].f1
        figures[f"{name}_baseline_f1"] = Tally(max(labels.values()), baseline.found, baseline.gold).f1
    return figures | {"gold_units": starts.gold}


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    documents = read_treebank(data / "gum" / "open" / f"{split}.conllu")
    return score((document, parser.parse(document.parse.text)) for document in documents)
