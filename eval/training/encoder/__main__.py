"""Tune and export the encoder: `python -m thicket_eval.training.encoder DATA CACHE`."""

import argparse
import random
from pathlib import Path

import torch

from thicket.meaning.encoder_files import COMPACT_GRAPH
from thicket.settings import MODELS

from .examples import epochs
from .export import export
from .network import WordTower
from .tuning import dev_report, tune
from .warm_start import warm_start

_SAMPLE = 800  # Texts that set the int8 ranges and the mean vector.


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ranking/ and contrast/")
    command.add_argument("cache", type=Path, help="folder for the checkpoint; a second run resumes from it")
    command.add_argument("--epochs", type=int, default=4)
    command.add_argument("--start", type=Path, help="an exported encoder to go on from")
    command.add_argument("--threads", type=int, default=1)
    command.add_argument("--output", type=Path, default=MODELS, help=f"folder for {COMPACT_GRAPH}")
    options = command.parse_args()
    torch.set_num_threads(options.threads)

    for folder in (options.cache, options.output):
        folder.mkdir(parents=True, exist_ok=True)
    batches_of = epochs(options.data, options.epochs)
    torch.manual_seed(0)
    tower = WordTower()
    if options.start:
        warm_start(tower, options.start)
    tune(tower, batches_of, options.epochs, options.cache / "word_tower.pt", dev_report(options.data))
    # By length, so that the short written items do not crowd out ordinary text.
    texts = [text for batch in batches_of(0) for text in (*batch.questions, *batch.passages)]
    sample = random.Random(0).choices(texts, [len(text.pieces) ** 2 for text in texts], k=_SAMPLE)
    export(tower, sample, options.output / COMPACT_GRAPH)


if __name__ == "__main__":
    main()
