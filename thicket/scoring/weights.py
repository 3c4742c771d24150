"""The fitted model, and its file: versioned JSON that holds numbers only."""

from __future__ import annotations

import json
import logging
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..graph.labels import LABELS
from ..matching import Compatibility
from ..meaning.idf import Idf, default_idf
from ..settings import DEFAULT_ENCODER, MODELS
from .features import FEATURES
from .migration import from_format_1
from .salience import SALIENCE

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
WEIGHTS_FILES = {DEFAULT_ENCODER: MODELS / "ranker/default.json", "none": MODELS / "ranker/no-encoder.json"}


def by_name(given: dict[str, Any], names: Sequence[str]) -> np.ndarray:
    """What a file does not name gets no weight, so files outlive additions."""
    if unknown := set(given) - set(names):
        raise ValueError(f"unknown names: {', '.join(sorted(unknown))}")
    values = np.array([given.get(name, 0) for name in names], float)
    if not np.isfinite(values).all() or values.ndim != 1:
        raise ValueError("a weight is not a number")
    return values


def _named(names: Sequence[str], values: np.ndarray) -> dict[str, float]:
    return {name: value for name, value in zip(names, values.round(5).tolist(), strict=True) if value}


def _packed(status: np.ndarray) -> dict[str, Any]:
    """A byte for each price. The step is a power of two, so reading and writing again changes nothing."""
    step = 2.0 ** np.ceil(np.log2(np.abs(status).max(initial=1e-3) / 127))
    prices = b64encode(np.round(status / step).astype(np.int8).tobytes()).decode()
    return {"labels": ",".join(LABELS), "step": step, "prices": prices}


def _unpacked(packed: dict[str, Any]) -> np.ndarray:
    places, status = (
        [LABELS.index(label) for label in packed["labels"].split(",")],
        np.zeros((len(LABELS),) * 2),
    )
    prices = np.frombuffer(b64decode(packed["prices"], validate=True), np.int8).reshape(len(places), -1)
    status[np.ix_(places, places)] = prices * by_name({"step": packed["step"]}, ["step"])
    return status


@dataclass(frozen=True, eq=False)
class Weights:
    encoder: str  # The one that they were fitted with: "compact", "none" or another's name.
    coefficients: np.ndarray  # For each of `FEATURES`.
    topic: np.ndarray  # For each of `SALIENCE`: what makes a word tell the topic.
    condition: np.ndarray  # The same, for deciding between passages on that topic.
    status: np.ndarray  # [label in the question, label in the passage]
    similar: float  # The least similarity at which words of different stems are alike.
    compatibility: Compatibility
    encoder_checksum: int | None = None  # Of another encoder's files.
    own_idf: Idf | None = None

    @classmethod
    def load(cls, path: Path | str) -> Weights:
        """A file of an earlier format is migrated as it is read, and left as it is."""
        try:
            content = json.loads(Path(path).read_bytes())
            if content["format"] == 1:
                shipped = {name: json.loads(file.read_bytes()) for name, file in WEIGHTS_FILES.items()}
                content, gone = from_format_1(content, shipped)
                _tell_once(str(path), tuple(gone))
            if content["format"] != FORMAT_VERSION:
                raise InputError(f"{path} has weights of format {content['format']}. Upgrade parse-thicket.")
            factors = Compatibility()._asdict() | content["compatibility"]
            return cls(
                str(content["encoder"]),
                by_name(content["features"], list(FEATURES)),
                by_name(content["topic"], SALIENCE),
                by_name(content["condition"], SALIENCE),
                _unpacked(content["status"]),
                float(content["similar"]),
                Compatibility(*by_name(factors, Compatibility._fields).clip(0, 1).tolist()),
                content.get("encoder checksum"),
                Idf.from_text(content["idf"]) if "idf" in content else None,
            )
        except InputError:
            raise
        except OSError as error:
            raise InputError(
                f"The weights {path} cannot be read: {error.strerror}. Check the path."
            ) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{path} is not a weights file ({error}). Write one with thicket-eval train."
            ) from error

    def to_json(self) -> str:
        content = {
            "format": FORMAT_VERSION,
            "encoder": self.encoder,
            "encoder checksum": self.encoder_checksum,
            "features": _named(list(FEATURES), self.coefficients),
            "similar": self.similar,
            "compatibility": self.compatibility._asdict(),
            "topic": _named(SALIENCE, self.topic),
            "condition": _named(SALIENCE, self.condition),
            "status": _packed(self.status),
            "idf": self.own_idf and self.own_idf.to_text(),
        }
        return (
            json.dumps({key: value for key, value in content.items() if value is not None}, indent=1) + "\n"
        )

    def with_idf(self, idf: Idf) -> Weights:
        return replace(self, own_idf=idf)

    @property
    def idf(self) -> Idf:
        return self.own_idf or default_idf()


@cache
def _tell_once(path: str, gone: tuple[str, ...]) -> None:
    log.warning(
        f"{path} is from release 0.1.0. Its IDF table and the weights of surviving features are kept, and "
        f"the shipped weights fill in the rest. These no longer exist: {', '.join(gone)}. "
        "Run thicket-eval train again to fit today's model to your judgments."
    )


@cache
def default_weights(encoder: str = DEFAULT_ENCODER) -> Weights:
    return Weights.load(WEIGHTS_FILES[encoder])
