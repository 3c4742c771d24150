"""Build the general IDF table: `python -m thicket_eval.training.idf DATA`."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from thicket import Reranker
from thicket.meaning.idf import IDF_FILE, Idf
from thicket.meaning.numbers import word_key
from thicket.syntax.conllu import conllu_documents, from_conllu

from ..benchmarks.suites.sets import questions

RANKING_SETS = ("stackexchange", "orsharc", "paws")
TREEBANKS = ("ud-ewt", "gum/open")


def sources(data: Path, reranker: Reranker) -> Iterator[list[list[int]]]:
    """The training texts of each source that allows commercial use, as stem keys."""
    for name in RANKING_SETS:
        if asked := questions(data / "ranking", name, "train"):
            texts = sorted(
                {text for question in asked for text in (question.text, *question.candidates.values())}
            )
            yield [thicket.keys.tolist() for thicket in reranker.analyser.analyse(texts)]
    for name in TREEBANKS:
        documents = conllu_documents(data / "linguistic" / name / "train.conllu")
        yield [list(map(word_key, from_conllu(document).lemmas)) for document in documents]


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ranking/ and linguistic/")
    command.add_argument("--store", type=Path, help="folder that keeps analyses between runs")
    options = command.parse_args()
    idf = Idf.from_sources(sources(options.data, Reranker(store=options.store, encoder="none")))
    IDF_FILE.write_text(idf.to_text(), encoding="ascii")


if __name__ == "__main__":
    main()
