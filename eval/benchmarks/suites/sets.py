"""The judged sets, in BEIR layout with candidate runs, and the protocol by which they are scored."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import ir_measures
import numpy as np

from thicket.readers import read_corpus, read_qrels, read_queries, read_run

SUITES = {
    "transfer": ("techqa", "cacm", "tomt-books", "doc2dial", "counselchat"),
    "long": ("stackexchange", "orsharc", "semeval2016-a", "semeval2016-b", "semeval2016-c"),
    "short": ("wikiqa", "trecqa", "selqa"),
    "structure": ("paws",),
}
SETS = [name for names in SUITES.values() for name in names]
_DEPTHS = {"semeval2016-c": 50}


class Question(NamedTuple):
    id: str
    text: str
    candidates: dict[str, str]  # In the order of their ids, which are hashes: the given order leaks labels.
    judgments: dict[str, int]
    first_stage: np.ndarray  # The run's own scores. Only the transfer suite's may be used.

    @property
    def grades(self) -> np.ndarray:
        return np.array([self.judgments.get(candidate, 0) for candidate in self.candidates])


def corpus(data: Path, name: str) -> dict[str, str]:
    """With titles, except in WikiQA, where all of a question's candidates share one."""
    columns = ["text"] if name == "wikiqa" else []
    return {
        document.id: document.text
        for document in read_corpus(data / name / "corpus.jsonl", text_columns=columns)
    }


def questions(data: Path, name: str, split: str, *, mixed_only: bool = True) -> list[Question]:
    """By default, those whose candidates hold both a relevant and a non-relevant passage."""
    folder = data / name
    if not (folder / "candidates" / f"{split}.run").exists() and folder.is_dir():
        return []
    passages, texts = corpus(data, name), read_queries(folder / "queries.jsonl")
    qrels = read_qrels(folder / "qrels" / f"{split}.tsv")
    listed = []
    for key, run in read_run(folder / "candidates" / f"{split}.run").items():
        ids = sorted([*run][: _DEPTHS.get(name)])
        scores = np.array([run[id_] for id_ in ids])
        listed.append(Question(key, texts[key], {id_: passages[id_] for id_ in ids}, qrels[key], scores))
    return [question for question in listed if not mixed_only or len(set(question.grades > 0)) == 2]


def measured(asked: Sequence[Question], scores: Sequence[np.ndarray], measure: str = "nDCG@10") -> np.ndarray:
    """One value for each question. Scores go in as ranks, because trec_eval rounds them to 32 bits."""
    qrels = {question.id: question.judgments for question in asked}
    run = {
        q.id: dict(zip(q.candidates, map(float, np.unique(row, return_inverse=True)[1]), strict=True))
        for q, row in zip(asked, scores, strict=True)
    }
    metrics = ir_measures.iter_calc([ir_measures.parse_measure(measure)], qrels, run)
    values = {metric.query_id: metric.value for metric in metrics}
    return np.array([values[question.id] for question in asked])


def clusters(asked: Sequence[Question]) -> list[frozenset[str]]:
    """Questions with the same relevant passages are not independent, so they are resampled together."""
    return [frozenset(id_ for id_, grade in question.judgments.items() if grade > 0) for question in asked]
