"""The broad class of each noun, read off WordNet's database files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import networkx as nx
import numpy as np

from thicket.meaning.words import static_vectors, word_vectors

# WordNet's lexicographer files 3 to 28.
_CLASSES = """top act animal artifact attribute body cognition communication event feeling food group location
    motive object person phenomenon plant possession process quantity relation shape state
    substance time""".split()
# The tops of hierarchies, each a lemma and the number of its sense. WordNet names few of a machine's parts as
# its meronyms, and files the others by what they do.
_COMPONENTS = ("part", 2), ("mechanism", 5), ("electrical_device", 1), ("restraint", 6)
_ESTABLISHMENTS = ("organization", 1), ("place_of_business", 1)
_PREMISES = ("building", 1), ("facility", 1), ("workplace", 1)
_RIVAL_SENSES = 3


class Synset(NamedTuple):
    category: str  # Capitalised for a name.
    words: list[str]  # Its lemmas and its definition.
    hypernyms: list[str]
    holonyms: list[str]


def _entries(path: Path) -> Iterator[str]:
    return (line for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith(" "))


def _synsets(wordnet: Path) -> Iterator[tuple[str, Synset]]:
    for line in _entries(wordnet / "data.noun"):
        record, _, gloss = line.partition("|")
        offset, file, _, count, *fields = record.split()
        category = _CLASSES[int(file) - 3]
        text = " ".join([*fields[: 2 * int(count, 16) : 2], gloss.partition('"')[0]])
        yield (
            offset,
            Synset(
                category.title() if "@i" in fields else category,
                re.findall("[a-z]+", text.lower()),
                re.findall(r" @ (\d{8})", record),
                re.findall(r" #p (\d{8})", record),
            ),
        )


def _commonest_today(lemma: str, senses: list[Synset]) -> int:
    """Which sense's definition is nearest to the word's vector.

    WordNet orders senses by counts in old prose, where a battery is artillery and a bank is a slope.
    """
    definitions = np.array([static_vectors([w for w in s.words if w != lemma]).sum(0) for s in senses])
    lengths = np.linalg.norm(definitions, axis=1).clip(min=1e-9)
    return int((definitions @ word_vectors([lemma])[0] / lengths).argmax())


def noun_lexicon(wordnet: Path) -> dict[str, str]:
    """The class of each noun's first sense, with three refinements.

    "printer" and "driver" are a "person or thing", "battery" and "lid" are a "part", and "bank" and "shop"
    are a "group", as people call them "they".
    """
    synsets = dict(_synsets(wordnet))
    index = map(str.split, _entries(wordnet / "index.noun"))
    senses = {lemma: fields[-int(count) :] for lemma, _, count, *fields in index}
    hyponyms = nx.DiGraph((above, offset) for offset, s in synsets.items() for above in s.hypernyms)

    def under(*tops: tuple[str, int]) -> set[str]:
        return {s for lemma, number in tops for s in nx.dfs_tree(hyponyms, senses[lemma][number - 1])}

    artifacts = {offset for offset, synset in synsets.items() if synset.category == "artifact"}
    # A phone is part of a system and a kitchen of a structure, but neither belongs to the device at hand.
    machines = artifacts - under(("system", 1), ("platform", 3), ("structure", 1))
    parts = under(*_COMPONENTS) | {s for s in artifacts if machines.intersection(synsets[s].holonyms)}
    parts -= under(("structure", 1), ("way", 6))
    establishments = under(*_ESTABLISHMENTS, *_PREMISES) - under(("house", 1))
    lexicon = {}
    for lemma, offsets in senses.items():
        first, *others = (synsets[offset].category for offset in offsets)
        if first == "top":
            first = "person" if lemma in ("person", "individual") else others[0] if others else first
        if first == "person" and {"artifact", "communication"} & {*others}:
            first = "person or thing"
        rivals = offsets[:_RIVAL_SENSES]
        if first.islower() and lemma.isalpha() and any(s in parts or s in establishments for s in rivals):
            usual = rivals[_commonest_today(lemma, [synsets[offset] for offset in rivals])]
            if usual in establishments and first in ("artifact", "location", "object"):
                first = "group"
            elif usual in parts or rivals[0] in parts:
                first = "part"
        if (lemma.isalpha() and len(lemma) <= 13) or first in ("Location", "Object", "Group"):
            lexicon[lemma.replace("_", " ")] = first
    return lexicon
