"""The ranker's training data, all of which allows commercial use, and the part that is held out of tuning.

The encoder, the static conditions and the status labels' prices learn from most of it. The score's
coefficients are fitted on the rest, where those are no better than they will be in service.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ..benchmarks.suites.contrast import WRITTEN, Item, read_items, records
from .scenarios import Scenario, read_scenarios

_SPACED = re.compile(r" (?=[.,;:%)]|'s )|(?<=[($]) ")  # VitaminC is tokenized.
_NUMBER = re.compile(r"\d+")
FORUMS = ("stackexchange", "se-devops", "se-small", "se-startups", "se-quest", "stackeval")


def holds_out_question(key: str) -> bool:
    return zlib.crc32(key.encode()) % 5 == 0


def holds_out(group: str) -> bool:
    return zlib.crc32(group.encode()) % 9 == 0


def contrast_scenarios(data: Path) -> list[Scenario]:
    paths = [data / "contrast" / name / "train.jsonl" for name in ("helpdesk", "nevir")]
    items = [
        # These domains are too few and too broad to hold out whole.
        item._replace(group=item.passages[0]) if path.stem == "train-factual" else item
        for path in (*paths, *sorted(WRITTEN.glob("train-*.jsonl")))
        for item in read_items(path)
    ]
    written = [scenario for path in sorted(WRITTEN.glob("train-*.txt")) for scenario in read_scenarios(path)]
    return [*map(Scenario.of, items), *written]


def contrast_items(data: Path, *, held_out: bool) -> list[Item]:
    return [item for s in contrast_scenarios(data) if holds_out(s.group) == held_out for item in s.items()]


def _revisions(data: Path) -> Iterator[dict[str, str]]:
    for row in records(data / "contrast/vitaminc/train.jsonl"):
        yield row | {field: _SPACED.sub("", row[field]) for field in ("claim", "evidence")}


def wikipedia_pages(data: Path) -> dict[str, list[str]]:
    """VitaminC's sentences, by the title of their page."""
    pages = defaultdict(list)
    for row in _revisions(data):
        pages[row["page"]].append(row["evidence"])
    return pages


def revision_items(data: Path) -> list[Item]:
    """VitaminC's cases in which each of two claims is supported by one of two revisions of a sentence.

    Those that turn on a number are left out, since rules compare numbers.
    """
    cases = defaultdict(list)
    for row in _revisions(data):
        if row["label"] == "SUPPORTS":
            cases[row["page"], row["case_id"]].append((row["claim"], row["evidence"]))
    return [
        Item("revision", page, *zip(*pairs, strict=True))
        for (page, _), pairs in cases.items()
        if len(pairs) == 2
        and len({text for pair in pairs for text in pair}) == 4
        and len({tuple(_NUMBER.findall(evidence)) for _, evidence in pairs}) == 1
    ]
