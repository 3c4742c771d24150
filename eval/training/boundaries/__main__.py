"""Train the boundary networks: `python -m thicket_eval.training.boundaries DATA/linguistic [OUTPUT]`."""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from thicket.graph import Parse
from thicket.settings import MODELS
from thicket.syntax.boundaries import VOCABULARY
from thicket.syntax.parser import load_parser

from ...benchmarks.components.gold_spans import Document, read_treebank
from ..misparsing import misparse
from ..parser.fitting import equal_length_batches, fit
from .composing import Composer
from .examples import examples
from .networks import Networks

TREEBANKS = ("ud-ewt", "gum/open")
WORDS, COMPOSED, EPOCHS, BATCH_WORDS = 1500, 3600, 4, 1100


def training_parses(data: Path) -> list[tuple[Document, Parse]]:
    """Each gold document with two different misparses, and composed documents, which the parser never saw."""
    parser, rng = load_parser(), random.Random(0)
    documents = [document for name in TREEBANKS for document in read_treebank(data / name / "train.conllu")]
    composer = Composer((document.parse for document in documents), rng)
    composed = [composer.document(sentences=20) for _ in range(COMPOSED // 20)]
    parsed = [(document, misparse(document.parse, parser, rng)) for document in documents * 2]
    return parsed + [(Document(gold, []), parser.parse(gold.text)) for gold in composed]


def train(parsed: Sequence[tuple[Document, Parse]], output: Path, epochs: int = EPOCHS) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    counts = Counter(form.lower() for _, parse in parsed for form in parse.forms)
    vocabulary = {word: number for number, (word, _) in enumerate(counts.most_common(WORDS), 1)}
    windows = [example for document, parse in parsed for example in examples(document, parse, vocabulary)]
    networks = Networks(len(vocabulary))
    recent: list[float] = []

    def losses() -> Iterator[tuple[float, torch.Tensor]]:
        recent.clear()
        batches = equal_length_batches(windows, lambda example: len(example.features), BATCH_WORDS)
        for number, batch in enumerate(batches):
            loss = networks.loss(batch)
            recent.append(loss.item())
            yield number / len(batches), loss

    fit(networks, losses, lambda: f"loss {sum(recent):.1f}", epochs=epochs, rate=0.006)
    output.mkdir(parents=True, exist_ok=True)
    networks.export(output)
    (output / VOCABULARY).write_text(json.dumps(list(vocabulary)) + "\n", encoding="utf-8")


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ud-ewt/ and gum/open/")
    command.add_argument("output", type=Path, nargs="?", default=MODELS / "discourse")
    options = command.parse_args()
    train(training_parses(options.data), options.output)


if __name__ == "__main__":
    main()
