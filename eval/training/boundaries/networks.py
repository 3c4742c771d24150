"""The word network, the span network, their joint loss and their export."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from thicket.discourse.contexts.constituents import CONSTITUENTS
from thicket.graph.labels import DEPRELS
from thicket.meaning.words import DIMENSIONS
from thicket.syntax.boundaries import CANDIDATE, NETWORKS, Boundary
from thicket.syntax.clauses import CLAUSES
from thicket.syntax.span_features import (
    BLOCK,
    SPAN_FEATURES,
    TREE_FEATURES,
    TREE_SPAN_FEATURES,
    WORD_FEATURES,
)

from ..onnx_export import export_onnx
from .examples import UNKNOWN, Example

WIDTH, HIDDEN, SPAN_WIDTH = 96, 80, 96
# The share of windows that are read without the parser's tree, so that the words alone must do.
TREELESS = 0.3
DROPOUT, WORD_DROPOUT = 0.2, 0.05
UNIT_WEIGHT = 2.0


def _embedding(rows: int, size: int) -> nn.Embedding:
    embedding = nn.Embedding(rows, size, padding_idx=-1)
    nn.init.normal_(embedding.weight[:-1], std=0.1)
    return embedding


def _summed(embedding: nn.Embedding, features: Tensor) -> Tensor:
    if not embedding.training:
        return embedding(features).sum(-2)  # A bag is faster to train, but exports as a loop.
    bags = functional.embedding_bag(features.flatten(0, -2), embedding.weight, mode="sum")
    return bags.unflatten(0, features.shape[:-1])


def _dropped(x: Tensor) -> Tensor:
    """Dropout with one mask for a window, which is far cheaper to draw than one for each word."""
    return x * functional.dropout(torch.ones_like(x[:, :1]), DROPOUT)


class WordNetwork(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding = _embedding(BLOCK * (WORD_FEATURES - 1) + words + 2, WIDTH)
        self.meaning = nn.Linear(DIMENSIONS, WIDTH, bias=False)
        self.layers = nn.ModuleList(
            nn.LSTM(size, HIDDEN, batch_first=True, bidirectional=True) for size in (WIDTH, 2 * HIDDEN)
        )
        self.boundaries = nn.Linear(2 * HIDDEN, len(Boundary))
        nn.init.constant_(self.boundaries.bias, -3.0)

    def states(self, features: Tensor, vectors: Tensor) -> Tensor:
        drop = _dropped if self.training else nn.Identity()
        x = self.layers[0](drop(_summed(self.embedding, features) + self.meaning(3 * vectors)))[0]
        return drop(x + self.layers[1](drop(x))[0])

    def forward(self, features: Tensor, vectors: Tensor) -> tuple[Tensor, Tensor]:
        states = self.states(features, vectors)[0]
        return states, torch.sigmoid(self.boundaries(states))


class SpanNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.roles = nn.Linear(2 * HIDDEN, 3 * SPAN_WIDTH)
        self.embedding = _embedding(2 * BLOCK * SPAN_FEATURES + 1, SPAN_WIDTH)
        self.hidden = nn.Linear(2 * SPAN_WIDTH, SPAN_WIDTH)
        sizes = torch.tensor([len(layer.kinds) + 1 for layer in (CLAUSES, CONSTITUENTS)])
        self.kinds = nn.Linear(SPAN_WIDTH, 2 * int(sizes.max()))
        self.absent = -1e4 * (torch.arange(int(sizes.max())) >= sizes[:, None])

    def logits(self, states: Tensor, words: Tensor, features: Tensor, layers: Tensor) -> Tensor:
        roles = self.roles(states).chunk(3, 1)
        first, last, head = (role.index_select(0, words[:, i]) for i, role in enumerate(roles))
        x = first + last + head + _summed(self.embedding, features + BLOCK * SPAN_FEATURES * layers[:, None])
        clause, constituent = self.kinds(self.hidden(torch.cat([x.relu(), first * last], 1)).relu()).chunk(
            2, 1
        )
        return torch.where(layers[:, None] == 0, clause, constituent) + self.absent[layers]

    def forward(self, states: Tensor, words: Tensor, features: Tensor, layers: Tensor) -> Tensor:
        return self.logits(states, words, features, layers).softmax(1)


class Networks(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.words, self.spans = WordNetwork(words), SpanNetwork()
        self.relations = nn.Linear(2 * HIDDEN, len(DEPRELS))

    def loss(self, batch: list[Example]) -> Tensor:
        """For windows of one length."""
        features, vectors, boundaries, relations = (
            torch.tensor(np.stack(x)) for x in list(zip(*batch, strict=True))[:4]
        )
        features, treeless = features.long(), torch.rand(len(batch)) < TREELESS
        features[treeless, :, TREE_FEATURES] = self.words.embedding.num_embeddings - 1
        features[..., -1][torch.rand(features.shape[:2]) < WORD_DROPOUT] = BLOCK * (WORD_FEATURES - 1)
        states = self.words.states(features, vectors.float())
        logits = self.words.boundaries(states)
        weights = (boundaries != UNKNOWN).float()
        weights[..., Boundary.UNIT] *= UNIT_WEIGHT
        total = functional.binary_cross_entropy_with_logits(
            logits, boundaries.float(), weights, reduction="sum"
        )
        guessed = self.relations(states).flatten(0, 1)
        total += 0.3 * functional.cross_entropy(
            guessed, relations.flatten(), ignore_index=UNKNOWN, reduction="sum"
        )

        likely, rows = (logits.detach().sigmoid() >= CANDIDATE).numpy(), []
        for number, example in enumerate(batch):
            firsts, lasts, _, layers = example.places.T
            column = Boundary.CLAUSE_START + 2 * layers
            kept = likely[number, firsts, column] & likely[number, lasts, column + 1]
            kept = np.flatnonzero(kept | example.proposed | (example.kinds > 0))
            words = example.places[kept, :3].astype(np.int64) + number * len(example.features)
            described = example.span_features[kept]
            if treeless[number]:
                described[:, TREE_SPAN_FEATURES] = BLOCK - 1
            rows.append((words, described, layers[kept], example.kinds[kept]))
        *inputs, kinds = (torch.tensor(np.concatenate(x)).long() for x in zip(*rows, strict=True))
        total += functional.cross_entropy(
            self.spans.logits(states.flatten(0, 1), *inputs), kinds, reduction="sum"
        )
        return total / 1000

    def export(self, folder: Path) -> None:
        def numbers(*shape: int) -> Tensor:
            return torch.zeros(shape, dtype=torch.long)

        words = {"features": numbers(1, 5, WORD_FEATURES), "vectors": torch.zeros(1, 5, DIMENSIONS)}
        spans = {
            "states": torch.zeros(5, 2 * HIDDEN),
            "words": numbers(4, 3),
            "features": numbers(4, SPAN_FEATURES),
            "layers": numbers(4),
        }
        for name, network, inputs, axis in zip(
            NETWORKS, (self.words, self.spans), (words, spans), (1, 0), strict=True
        ):
            axes = {key: {axis: f"{key}_size"} for key in inputs}
            export_onnx(network, inputs, axes, folder / name, ["LSTM", "Gather"])
