"""Encoders on onnxruntime: a vector for a stretch of text, and one for each of its word pieces."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..graph.vectors import SENSE, unit_length
from ..interruption import checkpoint
from ..onnx_models import open_session
from .encoder_files import EncoderFiles, encoder_files, is_compact
from .words import tokenizer

if TYPE_CHECKING:
    from tokenizers import Tokenizer

COMPACT_LENGTH = 512  # Word pieces, with the two end marks.


class Encoding(NamedTuple):
    """All but `vector` have a row for each word piece."""

    spans: np.ndarray  # Its first character, and the one after its last.
    embeddings: np.ndarray
    weights: np.ndarray  # The logarithm of how much it would matter in a question.
    attention: np.ndarray  # Its share in `vector`.
    vector: np.ndarray


Outputs = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class Encoder:
    """The shipped one: see docs/models/encoder.md."""

    prompts = "", ""  # What stands before a passage, and before a question.
    length = COMPACT_LENGTH

    def __init__(self, files: EncoderFiles, device: str) -> None:
        self._session, self._tokenizer = open_session(files.graph, device), self._load_tokenizer(files)

    def encode(self, text: str, *, question: bool = False) -> Encoding:
        """Too long a text goes in windows. Each runs alone: under int8 a vector depends on its batch."""
        pieces = self._tokenizer.encode(text, add_special_tokens=False)
        # The tokenizer's own marks, around its prompt and a place for the text.
        frame = self._tokenizer.encode(self.prompts[question] + "x")
        place = max(at for at, special in enumerate(frame.special_tokens_mask) if not special)
        before, after = frame.ids[:place], frame.ids[place + 1 :]
        count = -(-len(pieces) // (self.length - len(before) - len(after))) or 1
        rows, vector = [], np.zeros(1, np.float32)
        for window in np.array_split(np.array(pieces.ids, np.int64), count):
            checkpoint()
            *columns, own = self._run(np.concatenate([before, window, after]).astype(np.int64)[None])
            rows.append([column[place : place + len(window)] for column in columns])
            vector = vector + unit_length(own)
        embeddings, weights, attention = map(np.concatenate, zip(*rows, strict=True))
        return Encoding(
            np.array(pieces.offsets, np.int64).reshape(-1, 2), embeddings, weights, attention, vector
        )

    def _load_tokenizer(self, files: EncoderFiles) -> Tokenizer:
        return tokenizer()

    def _run(self, ids: np.ndarray) -> Outputs:
        words, attention, vector = self._session.run(None, {"input_ids": ids})
        return words[0, :, :-1], words[0, :, -1], attention, vector


class OtherEncoder(Encoder):
    """A user's sentence encoder, with the pooling, prompts and length that its own files give."""

    def __init__(self, files: EncoderFiles, device: str) -> None:
        super().__init__(files, device)
        self.prompts, self.length, self._pooling = files.prompts(), files.length(), files.pooling()
        self._inputs = [given.name for given in self._session.get_inputs()]

    def _load_tokenizer(self, files: EncoderFiles) -> Tokenizer:
        from tokenizers import Tokenizer

        own = Tokenizer.from_file(str(files.paths["tokenizer.json"]))
        own.no_padding()
        own.no_truncation()
        return own

    def _run(self, ids: np.ndarray) -> Outputs:
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size)[None],
        }
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        pooled = {"cls": states[0], "lasttoken": states[-1], "max": states.max(0), "mean": states.mean(0)}
        embeddings = np.einsum("pw,wd->pd", states, _projection(states.shape[1]))  # No BLAS: it has threads.
        return embeddings, np.zeros(ids.size), np.ones(ids.size), pooled[self._pooling]


@lru_cache(maxsize=4)
def _projection(width: int) -> np.ndarray:
    """Random signs keep cosines, near enough (Achlioptas 2003). This generator's stream is frozen."""
    return np.random.RandomState(0).choice(np.array([-1, 1], np.float32), (width, SENSE))


@lru_cache(maxsize=4)
def load_encoder(name: str, device: str = "cpu") -> Encoder:
    return (Encoder if is_compact(name) else OtherEncoder)(encoder_files(name), device)
