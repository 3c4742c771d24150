"""The word tower: the base model's layers, tuned to give each word a vector and a weight."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from thicket.graph import Status
from thicket.graph.vectors import DIMENSIONS
from thicket.matching.similarity import SAME_STEM

BASE, REVISION = "ibm-granite/granite-embedding-30m-english", "9b5b096411652ec1189c68fcfb90d0a82c5b45af"
HEADS = 12
FIRST_POSITION = 2  # RoBERTa keeps the positions below for padding.
# The tower also learns to predict so many of the first status labels from a word's state.
TAUGHT = Status.CONDITION.bit_length()


class Text(NamedTuple):
    pieces: np.ndarray
    word_of: np.ndarray  # For each piece, or -1 for punctuation and the two end marks.
    keys: np.ndarray  # For each word, its stem's.
    priors: np.ndarray  # For each word, the logarithm of its weight before any tuning.
    cues: np.ndarray  # For each word, whether it is among those that decide.
    status: np.ndarray


class Words(NamedTuple):
    """Padded to [text, word]."""

    vectors: Tensor
    logits: Tensor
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
        self.embeddings, self.layers = base.embeddings.requires_grad_(False), base.encoder.layer
        table = self.embeddings.word_embeddings.weight
        width = table.shape[1]
        # The head also sees the piece's own embedding, so that equal words start out as close.
        self.head = nn.Linear(2 * width, DIMENSIONS + 1 + TAUGHT)
        table = functional.layer_norm(table, [width])
        axes = torch.linalg.eigh(table.T.cov()).eigenvectors[:, -DIMENSIONS:].T
        with torch.no_grad():
            self.head.weight[:DIMENSIONS, width:] = axes / 2
            self.head.bias[:DIMENSIONS] = -axes @ table.mean(0) / 2
            self.head.weight[DIMENSIONS:], self.head.bias[DIMENSIONS + 1 :] = 0, -3

    def forward(self, texts: Sequence[Text]) -> Words:
        """Only attention sees padding: all else runs on the pieces of all texts, end to end."""
        pieces = padded([text.pieces for text in texts], -1)
        real = pieces >= 0
        places = real.flatten().nonzero()[:, 0]
        embed = self.embeddings
        own = embed.word_embeddings(pieces[real])
        positions = embed.position_embeddings(places % real.shape[1] + FIRST_POSITION)
        states = embed.LayerNorm(own + positions + embed.token_type_embeddings.weight[0])
        with torch.autocast("cpu", torch.bfloat16):
            for layer in self.layers:
                states = _layer(layer, states, real, places)
        outputs = self.head(torch.cat([states.float(), functional.layer_norm(own, own.shape[1:])], 1))
        keys, word_of = padded([t.keys for t in texts], -1), padded([t.word_of for t in texts], -1)
        slots = torch.where(
            word_of < 0, keys.numel(), word_of + keys.shape[1] * torch.arange(len(texts))[:, None]
        )
        sums = outputs.new_zeros(keys.numel() + 1, outputs.shape[1]).index_add(0, slots[real], outputs)
        means = (sums / slots[real].bincount(minlength=len(sums)).clamp(min=1)[:, None])[:-1]
        means = means.view(*keys.shape, -1)
        logits = means[..., DIMENSIONS] + padded([text.priors for text in texts], -1e4)
        return Words(
            functional.normalize(means[..., :DIMENSIONS], dim=-1), logits, keys, means[..., DIMENSIONS + 1 :]
        )


def _layer(layer: Any, states: Tensor, real: Tensor, places: Tensor) -> Tensor:
    def by_head(linear: Any) -> Tensor:
        values = linear(states)
        spread = values.new_zeros(real.numel(), values.shape[1]).index_copy(0, places, values)
        return spread.view(*real.shape, HEADS, -1).transpose(1, 2).float()

    attention, merge = layer.attention.self, layer.attention.output
    query, key, value = [by_head(linear) for linear in (attention.query, attention.key, attention.value)]
    with torch.autocast("cpu", enabled=False):
        mixed = functional.scaled_dot_product_attention(query, key, value, attn_mask=real[:, None, None])
    states = merge.LayerNorm(
        states + merge.dense(mixed.transpose(1, 2).reshape(real.numel(), -1).index_select(0, places))
    )
    return layer.output.LayerNorm(
        states + layer.output.dense(functional.gelu(layer.intermediate.dense(states)))
    )


def late_interaction(questions: Words, passages: Words) -> Tensor:
    """[question, passage]: the weighted mean, over a question's words, of each one's best similarity."""
    cosines = torch.einsum("qid,pjd->qpij", questions.vectors, passages.vectors)
    same = questions.keys[:, None, :, None] == passages.keys[None, :, None, :]
    offsets = SAME_STEM * same - 9.0 * (passages.keys < 0)[None, :, None, :]
    best = torch.add(offsets, cosines, alpha=1 - SAME_STEM).max(3).values
    return (best * questions.logits.softmax(1)[:, None]).sum(2)
