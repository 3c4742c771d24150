"""The ranker's training data, all of which allows commercial use, and the part that is held out of tuning.

The encoder and the status labels' prices learn from most of it. The score's coefficients are fitted on the
rest, where those two are no better than they will be in service.
"""

import zlib
from collections import defaultdict
from pathlib import Path

from ..benchmarks.suites.contrast import WRITTEN, Item, read_items, records

FORUMS = ("stackexchange", "se-devops", "se-small", "se-startups", "se-quest", "stackeval")


def holds_out_question(key: str) -> bool:
    return zlib.crc32(key.encode()) % 5 == 0


def holds_out_item(item: Item) -> bool:
    return zlib.crc32(item.group.encode()) % 9 == 0


def contrast_items(data: Path) -> dict[str, list[Item]]:
    """By source."""
    paths = {name: data / "contrast" / name / "train.jsonl" for name in ("helpdesk", "nevir")}
    paths |= {path.stem.removeprefix("train-"): path for path in sorted(WRITTEN.glob("train-*.jsonl"))}
    items = {name: read_items(path) for name, path in paths.items()}
    # These domains are too few and too broad to hold out whole.
    return items | {"factual": [item._replace(group=item.passages[0]) for item in items["factual"]]}


def revision_items(data: Path) -> list[Item]:
    """VitaminC's cases in which each of two claims is supported by one of two revisions of a sentence."""
    cases = defaultdict(list)
    for row in records(data / "contrast/vitaminc/train.jsonl"):
        if row["label"] == "SUPPORTS":
            cases[row["page"], row["case_id"]].append((row["claim"], row["evidence"]))
    return [
        Item("revision", page, *zip(*pairs, strict=True))
        for (page, _), pairs in cases.items()
        if len(pairs) == 2 and len({text for pair in pairs for text in pair}) == 4
    ]
