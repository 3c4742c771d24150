"""The questions that a weights file was fitted to, on which it would look better than it is."""

import json
from collections.abc import Iterable
from pathlib import Path

from .questions import checksum

_KEY = "fitted_to"


def fitted_questions(weights: Path | str | None) -> set[str]:
    """Their checksums. The file has been loaded as weights already, so it is a JSON object."""
    return set(str(json.loads(Path(weights).read_bytes()).get(_KEY, "")).split()) if weights else set()


def with_fitted_questions(weights_json: str, texts: Iterable[str], start: Path | None) -> str:
    """Weights that began from the file `start` have seen its questions too."""
    checksums = sorted(fitted_questions(start) | set(map(checksum, texts)))
    return json.dumps(json.loads(weights_json) | {_KEY: " ".join(checksums)}, indent=2) + "\n"
