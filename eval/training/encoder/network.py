"""The word tower: the base model's layers, tuned to give each word its vectors and a weight."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from thicket.graph import Status
from thicket.graph.vectors import CONDITION, SENSE
from thicket.matching.similarity import PULL_BASE, PULL_POWER, SAME_STEM

BASE, REVISION = "ibm-granite/granite-embedding-30m-english", "9b5b096411652ec1189c68fcfb90d0a82c5b45af"
HEADS = 12
FIRST_POSITION = 2  # RoBERTa keeps the positions below for padding.
LAYERS = 5  # The sixth makes all of a text's states alike, for pooling.
KEPT = SENSE + CONDITION + 1  # Of the head's outputs: the two vectors, then the weight.
# The tower also learns to predict so many of the first status labels from a word's state.
TAUGHT = Status.CONDITION.bit_length()
_BFLOAT16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()  # Emulated, it is fifty times slower.
# Pieces are padded to a multiple of this, since oneDNN compiles a kernel for each shape.
_ROWS = 128 if _BFLOAT16 else 1


class Text(NamedTuple):
    pieces: np.ndarray
    word_of: np.ndarray  # For each piece, or -1 for punctuation and the two end marks.
    keys: np.ndarray  # For each word, its stem's.
    priors: np.ndarray  # For each word, the logarithm of its weight before any tuning.
    cues: np.ndarray  # For each word, whether it is among those that decide.
    status: np.ndarray
    words: np.ndarray  # Each word's number in the parse.
    source: str


class Words(NamedTuple):
    """Padded to [text, word]."""

    senses: Tensor
    conditions: Tensor
    priors: Tensor
    weights: Tensor  # Logarithms, as the priors are.
    keys: Tensor  # -1 for padding.
    labels: Tensor  # The log-odds of each taught label.


def padded(rows: Sequence[np.ndarray], value: float = 0) -> Tensor:
    return nn.utils.rnn.pad_sequence([torch.from_numpy(row) for row in rows], True, value)


def base_model() -> Any:
    from transformers import AutoModel

    return AutoModel.from_pretrained(BASE, revision=REVISION, dtype=torch.float32)


class WordTower(nn.Module):
    """The embeddings stay as they are, so that the text tower can share them."""

    def __init__(self) -> None:
        super().__init__()
        base = base_model()
        self.embeddings, self.layers = base.embeddings.requires_grad_(False), base.encoder.layer[:LAYERS]
        table = self.embeddings.word_embeddings.weight
        width = table.shape[1]
        # The head also sees the piece's own embedding, so that equal words start out as close.
        self.head = nn.Linear(2 * width, KEPT + TAUGHT)
        table = functional.layer_norm(table, [width])
        axes = torch.linalg.eigh(table.T.cov()).eigenvectors[:, -SENSE:].T
        with torch.no_grad():
            weight, bias = self.head.weight, self.head.bias
            weight[:SENSE, width:], bias[:SENSE] = axes / 2, -axes @ table.mean(0) / 2
            weight[SENSE:, width:], bias[SENSE:KEPT] = 0, 0
            weight[KEPT - 1 :], bias[KEPT:] = 0, -3
            weight[:SENSE, :width] *= 0.5
        # A few channels hold most of a state's length, so the head reads them standardised.
        self.norm = nn.BatchNorm1d(width, affine=False, momentum=0.02)

    def _states(self, texts: Sequence[Text]) -> tuple[Tensor, Tensor]:
        """Each piece's last state and its own embedding. The pieces of all texts run end to end."""
        sizes, embed = [len(text.pieces) for text in texts], self.embeddings
        own = embed.word_embeddings(_joined([text.pieces for text in texts]))
        positions = embed.position_embeddings(_joined([np.arange(size) for size in sizes]) + FIRST_POSITION)
        states = embed.LayerNorm(own + positions + embed.token_type_embeddings.weight[0])
        with torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16):
            for layer in self.layers:
                states = _layer(layer, states, [*sizes, len(own) - sum(sizes)])
        return states[: sum(sizes)], functional.layer_norm(own, own.shape[1:])[: sum(sizes)]

    def forward(self, texts: Sequence[Text]) -> list[Tensor]:
        """For each text, the head's outputs for its words."""
        (states, own), counts = self._states(texts), [len(text.keys) for text in texts]
        outputs = self.head(torch.cat([self.norm(states), own], 1))
        senses, conditions, rest = outputs.split([SENSE, CONDITION, 1 + TAUGHT], 1)
        outputs = torch.cat([senses, conditions.tanh(), rest], 1)
        firsts, total = np.cumsum(counts) - counts, sum(counts)
        pairs = zip(texts, firsts, strict=True)
        slots = torch.from_numpy(
            np.concatenate([np.where(t.word_of < 0, total, t.word_of + n) for t, n in pairs])
        )
        sums = outputs.new_zeros(total + 1, outputs.shape[1]).index_add(0, slots, outputs)
        return list((sums / slots.bincount()[:, None])[:-1].split(counts))


def _joined(rows: Sequence[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate([*rows, np.zeros(-sum(map(len, rows)) % _ROWS, int)]))


def _layer(layer: Any, states: Tensor, sizes: list[int]) -> Tensor:
    attention, merge = layer.attention.self, layer.attention.output
    low = states.bfloat16() if _BFLOAT16 else states
    parts = [
        linear(low).float().view(1, len(low), HEADS, -1).transpose(1, 2).split(sizes, 2)
        for linear in (attention.query, attention.key, attention.value)
    ]
    with torch.autocast("cpu", enabled=False):
        mixed = [
            functional.scaled_dot_product_attention(*own).transpose(1, 2) for own in zip(*parts, strict=True)
        ]
    states = merge.LayerNorm(states + merge.dense(torch.cat(mixed, 1).view(len(low), -1)))
    return layer.output.LayerNorm(
        states + layer.output.dense(functional.gelu(layer.intermediate.dense(states)))
    )


def words_of(texts: Sequence[Text], outputs: Sequence[Tensor]) -> Words:
    rows = nn.utils.rnn.pad_sequence(list(outputs), True)
    senses, conditions, weights, labels = rows.split([SENSE, CONDITION, 1, TAUGHT], 2)
    priors, keys = padded([text.priors for text in texts], -1e4), padded([text.keys for text in texts], -1)
    weights = weights[..., 0].masked_fill(keys < 0, -1e4)
    return Words(functional.normalize(senses, dim=-1), conditions, priors, weights, keys, labels)


def late_interaction(questions: Words, passages: Words) -> tuple[Tensor, Tensor, Tensor]:
    """The matcher's topic, meaning and condition, each as [question, passage]."""
    cosines = torch.einsum("qid,pjd->qipj", questions.senses, passages.senses)
    same = questions.keys[:, :, None, None] == passages.keys
    similarity = torch.add(SAME_STEM * same, cosines, alpha=1 - SAME_STEM)
    best = (similarity - 9.0 * (passages.keys < 0)).max(3).values
    pulls = torch.add(passages.weights, (PULL_BASE + similarity).log(), alpha=PULL_POWER).softmax(3)
    met = (pulls * torch.einsum("qid,pjd->qipj", questions.conditions, passages.conditions)).sum(3)
    topic, condition = (
        logits.softmax(1)[..., None] for logits in (questions.priors, questions.priors + questions.weights)
    )
    return (best * topic).sum(1), (best * condition).sum(1), (met * condition).sum(1)
