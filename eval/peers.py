"""The neural re-rankers that we are measured against, by name, through sentence-transformers."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from thicket.errors import ModelError

_BATCH = 16  # On a CPU, larger batches only add padding.


class CrossEncoderPeer:
    """Reads the question with each passage. The model cuts pairs at its own length limit."""

    def __init__(self, name: str, *, device: str = "cpu", batch_size: int = _BATCH) -> None:
        self.name, self.batch_size = name, batch_size
        self.model = _load("CrossEncoder", name, device)

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        """Logits, since a sigmoid rounds the best passages into ties."""
        if not passages:
            return []
        order = np.argsort([len(passage) for passage in passages], kind="stable")
        logits = self.model.predict(
            [(question, passages[position]) for position in order],
            batch_size=self.batch_size,
            activation_fn=lambda logits: logits,
            show_progress_bar=False,
        )
        if logits.ndim != 1:
            raise ModelError(
                f"{self.name} gives {logits.shape[1]} labels. Name a model with one score a pair."
            )
        return logits[np.argsort(order)].tolist()


class BiEncoderPeer:
    """The cosine of two vectors. Each passage is encoded once and remembered."""

    def __init__(self, name: str, *, device: str = "cpu", batch_size: int = _BATCH) -> None:
        self.name, self.batch_size = name, batch_size
        self.model = _load("SentenceTransformer", name, device)
        self._vectors: dict[str, np.ndarray] = {}

    def index(self, passages: Sequence[str]) -> None:
        if new := [passage for passage in dict.fromkeys(passages) if passage not in self._vectors]:
            self._vectors.update(zip(new, self._encode(self.model.encode_document, new), strict=True))

    def vectors(self, passages: Sequence[str]) -> np.ndarray:
        self.index(passages)
        return np.stack([self._vectors[passage] for passage in passages])

    def score(self, question: str, passages: Sequence[str]) -> list[float]:
        if not passages:
            return []
        return (self.vectors(passages) @ self._encode(self.model.encode_query, [question])[0]).tolist()

    def _encode(self, encode: Any, texts: list[str]) -> np.ndarray:
        return encode(texts, batch_size=self.batch_size, normalize_embeddings=True, show_progress_bar=False)


def _load(kind: str, name: str, device: str) -> Any:
    try:
        import sentence_transformers
    except ImportError as error:
        advice = "pip install 'parse-thicket[peers]'"
        raise ModelError(f"{name} needs the peers extra ({_one_line(error)}): {advice}.") from error
    try:
        # Some models are stored in bfloat16, which most processors emulate, fifty times more slowly.
        return getattr(sentence_transformers, kind)(name, device=device, model_kwargs={"dtype": "float32"})
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(
            f"Cannot load {name} ({_one_line(error)}). Check the name and the network."
        ) from error


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:200]
