"""Scores already computed, so that an interrupted evaluation goes on where it stopped."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple


class Scored(NamedTuple):
    scores: list[float]
    seconds: float


class Checkpoint:
    """One JSON line for each system and question, under a hash of all that the scores depend on.

    So a changed text, candidate list or model is scored again, and a line that was cut short is ignored.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._known: dict[str, Scored] = {}
        if path and path.exists():
            for line in path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    key, scores, seconds = json.loads(line)
                    self._known[key] = Scored([float(score) for score in scores], float(seconds))

    @staticmethod
    def key(*inputs: object) -> str:
        return sha256(json.dumps(inputs).encode()).hexdigest()[:32]

    def get(self, key: str) -> Scored | None:
        return self._known.get(key)

    def add(self, key: str, scored: Scored) -> None:
        if self._path:
            with self._path.open("a", encoding="ascii") as stream:
                stream.write("\n" + json.dumps([key, *scored]))  # The newline first ends any torn line.
