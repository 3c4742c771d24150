"""What the span evaluations share: gold documents, character offsets and F1."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from thicket.graph import Parse, Unit
from thicket.syntax.conllu import conllu_documents, from_conllu

# Relation, "_m" for a further nucleus, own number, parent's number.
_DISCOURSE = re.compile(r"Discourse=(ROOT|same-unit|[a-z]+)[a-z-]*(_m)?:\d+(?:->(\d+))?")


class Document(NamedTuple):
    parse: Parse
    units: list[Unit]  # Empty where the treebank has no discourse annotation. A unit's head is not set.


def read_treebank(path: Path) -> list[Document]:
    documents = []
    for document in conllu_documents(path):
        words = [line for line in document.split("\n") if line.partition("\t")[0].isdigit()]
        marks = [(word, found) for word, line in enumerate(words) if (found := _DISCOURSE.search(line))]
        ends = [word for word, _ in marks[1:]] + [len(words)]
        units = [
            Unit(start, end, start, int(mark[3] or 0) - 1, mark[1].lower(), bool(mark[3] and not mark[2]))
            for (start, mark), end in zip(marks, ends, strict=False)
        ]
        documents.append(Document(from_conllu(document), units))
    return documents


def characters(parse: Parse, start: int, end: int) -> tuple[int, int]:
    """A span of words as offsets in the text, which do not depend on how it was tokenized."""
    return parse.starts[start], parse.ends[end - 1] if start < end else parse.starts[start]


@dataclass
class Tally:
    """Micro-averaged precision, recall and F1, as percentages."""

    right: int = 0
    found: int = 0
    gold: int = 0

    def add(self, found: Iterable[Hashable], gold: Iterable[Hashable]) -> None:
        found, gold = set(found), set(gold)
        self.right += len(found & gold)
        self.found += len(found)
        self.gold += len(gold)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.found + self.gold, 1)

    def scores(self, name: str) -> dict[str, float]:
        return {
            f"{name}_precision": 100 * self.right / max(self.found, 1),
            f"{name}_recall": 100 * self.right / max(self.gold, 1),
            f"{name}_f1": self.f1,
        }
