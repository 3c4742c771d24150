"""Contrast scenarios: several questions and passages for each of two sides. Their README has the form."""

import re
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ..benchmarks.suites.contrast import Item

_CHOICE, _CUE = re.compile(r"\{([^{}|]*)\|([^{}|]*)\}"), re.compile(r"\*([^*]+)\*")


class Wording(NamedTuple):
    text: str
    cue: str = ""  # The words that decide.


class Scenario(NamedTuple):
    """Each side's questions are answered by that side's passages, and not by the other's."""

    kind: str
    group: str  # Scenarios of one group are held out together.
    questions: tuple[tuple[Wording, ...], ...]  # By side.
    passages: tuple[tuple[Wording, ...], ...]

    @classmethod
    def of(cls, item: Item) -> "Scenario":
        pairs = zip_longest((*item.questions, *item.passages), item.cues, fillvalue="")
        sides, count = tuple((Wording(*pair),) for pair in pairs), len(item.questions)
        return cls(item.kind, item.group, sides[:count], sides[count:])

    def items(self) -> list[Item]:
        """Each question once, with the passages in turn."""
        found = []
        for number, asked in enumerate(zip(*self.questions, strict=False)):
            passages = tuple(side[number % len(side)].text for side in self.passages)
            texts, cues = zip(*asked, strict=True)
            found.append(Item(self.kind, self.group, texts, passages, cues))
        return found


def _wording(line: str, side: int) -> Wording:
    choice, marked = _CHOICE.search(line), _CUE.search(line)
    cue = choice[side + 1] if choice else marked[1] if marked else ""
    text = " ".join(_CUE.sub(r"\1", _CHOICE.sub(rf"\{side + 1}", line)).split())
    if not text or set(text) & set("{|}*"):
        raise ValueError(f"a stray mark in {line!r}")
    return Wording(text, " ".join(cue.replace("*", "").split()))


def parse_scenario(block: str) -> Scenario:
    header, *lines = block.strip().split("\n")
    kind, group = header.removeprefix("# ").split(" | ")
    texts: dict[str, list[list[Wording]]] = {"q": [[], []], "p": [[], []]}
    for line in lines:
        tag, text = line.split(" ", 1)
        for side in {"": (0, 1), "1": (0,), "2": (1,)}[tag[1:]]:
            texts[tag[0]][side].append(_wording(text, side))
    for first, second in texts.values():
        if not first or not second or {w.text for w in first} & {w.text for w in second}:
            raise ValueError(f"the two sides need texts of their own in {header!r}")
    return Scenario(kind, group, *(tuple(map(tuple, sides)) for sides in texts.values()))


def read_scenarios(path: Path) -> list[Scenario]:
    return [parse_scenario(block) for block in path.read_text(encoding="utf-8").strip().split("\n\n")]
