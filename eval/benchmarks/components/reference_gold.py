"""Gold coreference and entity types, as character spans of raw text."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from thicket.graph import Parse
from thicket.syntax.conllu import conllu_documents, from_conllu

from .gold_spans import characters

Span = tuple[int, int]
EVERYDAY = Path(__file__).with_name("everyday_reference.txt")
_GAP_FILES = {"train": "development", "dev": "validation", "test": "test"}


class Chained(NamedTuple):
    text: str
    chains: list[list[Span]]


class Typed(NamedTuple):
    text: str
    entities: dict[Span, str]


class GapCase(NamedTuple):
    text: str
    pronoun: Span
    names: dict[Span, bool]  # The two candidates, and whether the pronoun refers to each.


def gum_documents(data: Path, split: str) -> Iterator[tuple[str, Parse]]:
    for document in conllu_documents(data / "gum" / "open" / f"{split}.conllu"):
        yield document, from_conllu(document)


def ontogum(data: Path, split: str) -> Iterator[Chained]:
    for document, gold in gum_documents(data, split):
        name = document.partition("\n")[0].split()[-1]
        rows = (data / "gum" / "open" / "ontogum" / f"{name}.conll").read_text(encoding="utf-8").split("\n")
        labels = [row.rpartition("\t")[2] for row in rows if "\t" in row]
        chains, opened = defaultdict(list), defaultdict(list)
        for word, label in zip(range(len(gold)), labels, strict=True):
            for opens, chain, closes in re.findall(r"(\(?)(\d+)(\)?)", label):
                if opens:
                    opened[chain].append(word)
                if closes and opened[chain]:
                    chains[chain].append(characters(gold, opened[chain].pop(), word + 1))
        yield Chained(gold.text, list(chains.values()))


def gum_entities(data: Path, split: str) -> Iterator[Typed]:
    """The head word of every mention, with GUM's entity type."""
    for document, gold in gum_documents(data, split):
        rows = [row for row in document.split("\n") if row.partition("\t")[0].isdigit()]
        entities: dict[Span, str] = {}
        opened = defaultdict(list)
        for word, row in enumerate(rows):
            brackets = "".join(re.findall(r"Entity=([^|]*)", row))
            for entity, kind, closes, closed in re.findall(r"\((\d+)-(\w+)[^()]*(\)?)|(\d+)\)", brackets):
                if entity:
                    opened[entity].append((word, kind))
                if (closes or closed) and opened[entity or closed]:
                    start, kind = opened[entity or closed].pop()
                    head = next(w for w in range(start, word + 1) if not start <= gold.heads[w] <= word)
                    entities.setdefault(characters(gold, head, head + 1), kind)
        yield Typed(gold.text, entities)


def gap(data: Path, split: str) -> Iterator[GapCase]:
    with (data / "gap" / f"gap-{_GAP_FILES[split]}.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            spans = {
                c: (int(row[f"{c}-offset"]), int(row[f"{c}-offset"]) + len(row[c]))
                for c in ("Pronoun", "A", "B")
            }
            yield GapCase(
                row["Text"], spans["Pronoun"], {spans[c]: row[f"{c}-coref"] == "TRUE" for c in "AB"}
            )


def everyday(split: str) -> Iterator[Chained]:
    """Model-written and model-labelled help-desk texts. `word#1` is the head of a mention in chain 1."""
    for number, line in enumerate(EVERYDAY.read_text(encoding="utf-8").splitlines()):
        if ("test", "dev", "train", "train", "train")[number % 5] == split:
            text, chains = "", defaultdict(list)
            for word, chain in re.findall(r"(\w+|\W)(?:#(\d))?", line):
                if chain:
                    chains[chain].append((len(text), len(text) + len(word)))
                text += word
            yield Chained(text, list(chains.values()))


def tagged_names(path: Path, word_column: int) -> Iterator[Typed]:
    """A file of IOB2 tags, each sentence as a text: its `# text` line, or else its words joined by spaces."""
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8").strip()):
        rows = [line.split("\t")[word_column:] for line in block.split("\n") if "\t" in line]
        given = re.search(r"^# text = (.*)", block, re.MULTILINE)
        text = given[1] if given else " ".join(row[0] for row in rows)
        found: list[tuple[int, int, str]] = []
        end = 0
        for word, tag, *_ in rows:
            if (start := text.find(word, end)) < 0:
                continue
            end = start + len(word)
            if tag != "O":
                found.append((found.pop()[0] if tag[0] == "I" and found else start, end, tag[2:]))
        yield Typed(text, {(start, end): kind for start, end, kind in found})
