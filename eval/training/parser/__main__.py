"""Train the compact models: `python -m thicket_eval.training.parser DATA OUTPUT [STAGE...]`."""

import argparse
import pkgutil
import random
from pathlib import Path

STAGES = {
    "tokenize": "tokens:train_tokenizer",
    "pos": "trees:train_tagger",
    "lemma": "lemmas:train_lemmatizer",
    "depparse": "trees:train_parser",
    "export": "export:export_models",
}


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ud-ewt/, gum/open/ and ud-atis/")
    command.add_argument("output", type=Path)
    command.add_argument("stages", nargs="*", metavar="STAGE", help=f"of {', '.join(STAGES)}; default all")
    options = command.parse_args()
    if unknown := set(options.stages) - set(STAGES):
        command.error(f"no stage is named {', '.join(unknown)}")
    import torch

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.output.mkdir(parents=True, exist_ok=True)
    for stage in options.stages or STAGES:
        random.seed(0)
        torch.manual_seed(0)
        pkgutil.resolve_name(f"{__package__}.{STAGES[stage]}")(options.data, options.output)


if __name__ == "__main__":
    main()
