"""The fitted model: a linear combination of evidence, as a small versioned JSON file."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..matching.product import Compatibility
from ..meaning.idf import Rarity, default_rarity
from ..settings import MODELS
from .catalogue import BASELINE, EVIDENCE, PARAGRAPH_VECTOR, SALIENCE

FORMAT_VERSION = 1
WEIGHTS_FILES = {
    True: MODELS / "ranker/default.json",
    False: MODELS / "ranker/no-encoder.json",
}  # By encoder.


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def _by_name(given: dict[str, Any], names: list[str], absent: Any) -> np.ndarray:
    """Evidence that a file does not name gets no weight, so files outlive additions to the catalogue."""
    if unknown := set(given) - set(names):
        raise ValueError(f"unknown names: {', '.join(sorted(unknown))}")
    values = np.array([given.get(name, absent) for name in names], float)
    if not np.isfinite(values).all() or values.shape[1:] != np.shape(absent):
        raise ValueError("a weight is not a number")
    return values


@dataclass(frozen=True, eq=False)
class Weights:
    """`coefficients` has two entries for each kind of evidence: at a short question, and at a long one."""

    coefficients: np.ndarray
    salience: np.ndarray  # A question term weighs exp(salience · its features).
    compatibility: Compatibility
    own_rarity: Rarity | None = None

    @classmethod
    def load(cls, path: Path | str) -> Weights:
        try:
            content = json.loads(Path(path).read_bytes())
            if content["format"] != FORMAT_VERSION:
                raise InputError(f"{path} has weights of format {content['format']}. Upgrade parse-thicket.")
            factors = Compatibility()._asdict() | content["compatibility"]
            return cls(
                _by_name(content["evidence"], list(EVIDENCE), (0, 0)).ravel(),
                _by_name(content["salience"], list(SALIENCE), 0),
                Compatibility(*_by_name(factors, list(Compatibility._fields), 0).clip(0, 1).tolist()),
                Rarity.from_text(content["rarity"]) if "rarity" in content else None,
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
            "evidence": dict(zip(EVIDENCE, self.coefficients.reshape(-1, 2).round(5).tolist(), strict=True)),
            "salience": dict(zip(SALIENCE, self.salience.round(5).tolist(), strict=True)),
            "compatibility": self.compatibility._asdict(),
        }
        if self.own_rarity is not None:
            content["rarity"] = self.own_rarity.to_text()
        return re.sub(r"\[\s+(\S+)\s+(\S+)\s+\]", r"[\1 \2]", json.dumps(content, indent=2)) + "\n"

    def with_rarity(self, rarity: Rarity) -> Weights:
        return replace(self, own_rarity=rarity)

    @property
    def rarity(self) -> Rarity:
        return self.own_rarity or default_rarity()

    @cached_property
    def uses_encoder(self) -> bool:
        return bool(
            self.coefficients.reshape(-1, 2)[[e.part == PARAGRAPH_VECTOR for e in EVIDENCE.values()]].any()
        )

    def scores(self, evidence: np.ndarray) -> np.ndarray:
        """From 0 to 1. A passage with no words has no evidence at all, and scores 0."""
        # Not a matrix product, whose rounding would depend on the number of rows.
        return _sigmoid((evidence * self.coefficients).sum(1)) * evidence.any(1)

    def shares(self, evidence: np.ndarray) -> dict[str, float]:
        """One row's score by part. Parts share the change from the baseline in proportion to their logits."""
        logits: dict[str, float] = {}
        for kind, logit in zip(
            EVIDENCE.values(), (evidence * self.coefficients).reshape(-1, 2).sum(1), strict=True
        ):
            if kind.part != PARAGRAPH_VECTOR or self.uses_encoder:
                logits[kind.part] = logits.get(kind.part, 0.0) + float(logit)
        baseline = float(_sigmoid(np.array(logits.pop(BASELINE))) * evidence.any())
        change, total = float(self.scores(evidence[None])[0]) - baseline, sum(logits.values())
        slope = change / total if abs(total) > 1e-9 else baseline * (1 - baseline)
        return {BASELINE: baseline} | {part: slope * logit for part, logit in logits.items()}


@cache
def default_weights(*, encoder: bool = True) -> Weights:
    return Weights.load(WEIGHTS_FILES[encoder])
