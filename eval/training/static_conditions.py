"""Train the conditions of `--encoder none`: `python -m thicket_eval.training.static_conditions DATA CACHE`.

A graph convolution over each word's labels, neighbours and dependencies (Marcheggiani and Titov 2017) takes
the place of the encoder's word tower, and learns by the same losses on the same data.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from thicket.analysis.pipeline import static_thicket
from thicket.analysis.static_conditions import network_inputs
from thicket.graph.labels import DEPRELS, LABELS, UPOS, XPOS
from thicket.graph.vectors import CONDITION
from thicket.matching.similarity import unpacked
from thicket.meaning.words import CONDITIONS_FILE, DIMENSIONS

from .encoder.examples import epochs, parsed
from .encoder.network import TAUGHT, Text
from .encoder.tuning import dev_report, tune
from .onnx_export import export_onnx
from .ranker import recipe_options

WIDTH, LAYERS, EPOCHS = 96, 2, 12
RATES = 3e-3, 3e-3, 3e-3
DROPOUT, WORD_DROPOUT = 0.1, 0.3  # Without its word's vector, the network must go by the labels.
_FIRST_TAGS = torch.tensor([0, len(UPOS), len(UPOS) + len(XPOS)])


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.labels, self.vectors = (
            nn.Linear(len(LABELS) + 1, WIDTH),
            nn.Linear(DIMENSIONS, WIDTH, bias=False),
        )
        self.tags = nn.Embedding(len(UPOS) + len(XPOS) + len(DEPRELS), WIDTH)
        nn.init.normal_(self.tags.weight, std=0.05)
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(LAYERS + 1))
        self.convolutions = nn.ModuleList(nn.Linear(5 * WIDTH, WIDTH) for _ in range(LAYERS))
        self.head, self.dropout = nn.Linear(WIDTH + len(LABELS) + 1, CONDITION + 1), nn.Dropout(DROPOUT)

    def forward(self, labels: Tensor, tags: Tensor, vectors: Tensor, neighbours: Tensor) -> Tensor:
        """Each word's condition, then its weight."""
        vectors = (
            2 * vectors * functional.dropout(torch.ones_like(vectors[:, :1]), WORD_DROPOUT, self.training)
        )
        states = self.labels(labels) + self.tags(tags + _FIRST_TAGS).sum(1) + self.vectors(vectors)
        for norm, convolution in zip(self.norms, self.convolutions, strict=False):
            own = self.dropout(norm(states))
            table = torch.cat([torch.zeros_like(own[:1]), own])
            children = torch.zeros_like(table).scatter_add(0, neighbours[:, 2:].expand(-1, WIDTH), own)[1:]
            around = table.index_select(0, neighbours.flatten()).view(-1, 3 * WIDTH)
            states = states + convolution(torch.cat([own, around, 0.4 * children], 1)).relu()
        outputs = self.head(torch.cat([self.dropout(self.norms[-1](states).relu()), labels], 1))
        return torch.cat([outputs[:, :CONDITION].tanh(), outputs[:, CONDITION:]], 1)


@cache
def _read(source: str) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The inputs for the text's first part, and its words' senses."""
    thicket = static_thicket(parsed(source))
    words, lemmas = thicket.tables.words[: thicket.parts[0].stop], thicket.lemma_lines.decode().split("\n")
    return network_inputs(words, lemmas), unpacked(thicket.tables.word_vectors)[0]


class StaticTower(nn.Module):
    """The network in the form that `tune` takes. It is given the status labels, so it predicts none."""

    def __init__(self) -> None:
        super().__init__()
        self.layers, self.head = Network(), nn.Identity()

    def forward(self, texts: Sequence[Text]) -> list[Tensor]:
        inputs, senses = zip(*(_read(text.source) for text in texts), strict=True)
        joined = {name: np.concatenate([own[name] for own in inputs]) for name in inputs[0]}
        sizes = np.array([len(own["tags"]) for own in inputs])
        firsts = sizes.cumsum() - sizes
        joined["neighbours"] += (joined["neighbours"] > 0) * firsts.repeat(sizes)[:, None]
        rows = np.concatenate([first + text.words for first, text in zip(firsts, texts, strict=True)])
        outputs = self.layers(*map(torch.from_numpy, joined.values()))[rows]
        given = np.concatenate([own[text.words] for own, text in zip(senses, texts, strict=True)])
        columns = torch.from_numpy(given).float(), outputs, torch.zeros(len(rows), TAUGHT)
        return list(torch.cat(columns, 1).split([len(text.words) for text in texts]))


def export(network: Network) -> None:
    example = {name: torch.from_numpy(rows) for name, rows in _read("We cancel it.")[0].items()}
    export_onnx(network, example, {name: {0: "words"} for name in example}, CONDITIONS_FILE, [])


def main() -> None:
    options = recipe_options(__doc__).parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    options.cache.mkdir(parents=True, exist_ok=True)
    tower, checkpoint = StaticTower(), options.cache / "static_conditions.pt"
    tune(tower, epochs(options.data, EPOCHS), EPOCHS, checkpoint, dev_report(options.data), RATES)
    export(tower.layers)


if __name__ == "__main__":
    main()
