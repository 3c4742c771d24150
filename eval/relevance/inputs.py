"""From the files and the first stage that a user names to a task."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from thicket.errors import InputError
from thicket.readers import Document, Qrels, read_corpus, read_qrels, read_queries, read_run

from . import task
from .dataset import Dataset, find_dataset
from .gaps import unjoined

DEFAULT_DEPTH = 100


@dataclass(frozen=True)
class Inputs:
    """The fields are the commands' options of the same names."""

    dataset: str | None = None
    split: str | None = None
    corpus: str | None = None
    queries: str | None = None
    qrels: str | None = None
    id_column: str | None = None
    text_columns: list[str] | None = None
    query_id_column: str | None = None
    query_text_columns: list[str] | None = None
    qrels_query_column: str | None = None
    qrels_id_column: str | None = None
    grade_column: str | None = None
    given_run: str | None = None
    bm25: bool = False
    solr: str | None = None
    collection: str | None = None
    solr_fields: list[str] | None = None
    depth: int | None = None
    mixed_only: bool = False
    seed: int = 0
    usual_splits: tuple[str, ...] = ("test", "dev")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Inputs":
        return cls(**{field.name: options[field.name] for field in fields(cls) if field.name in options})

    def load(self) -> task.Task:
        if sum(map(bool, (self.given_run, self.bm25, self.solr))) > 1:
            raise InputError("There is one first stage. Give only one of --run, --bm25 and --solr.")
        if any(solr := (self.solr, self.collection, self.solr_fields)) and not all(solr):
            raise InputError("Solr as the first stage needs all of --solr, --collection and --field.")
        dataset = self._dataset
        judgments = self.read_qrels(dataset.qrels)
        all_questions = self._questions(dataset, judgments)
        questions, qrels, gaps = task.join_questions(all_questions, judgments)
        candidates = self._candidates(dataset, questions, all_questions)
        return task.join_candidates(
            dataset.name, questions, qrels, candidates, gaps, mixed_only=self.mixed_only
        )

    def read_qrels(self, source: str) -> Qrels:
        return read_qrels(
            source,
            query_column=self.qrels_query_column,
            id_column=self.qrels_id_column,
            grade_column=self.grade_column,
        )

    def read_queries(self, source: str) -> task.Questions:
        return read_queries(source, id_column=self.query_id_column, text_columns=self.query_text_columns)

    def read_corpus(self) -> Iterator[Document]:
        if self._dataset.corpus is None:
            raise InputError("The passages are missing. Name them with --corpus.")
        return read_corpus(self._dataset.corpus, id_column=self.id_column, text_columns=self.text_columns)

    @cached_property
    def _dataset(self) -> Dataset:
        return find_dataset(
            self.dataset,
            self.split,
            self.usual_splits,
            corpus=self.corpus,
            queries=self.queries,
            qrels=self.qrels,
        )

    def _questions(self, dataset: Dataset, judgments: Mapping[str, object]) -> task.Questions:
        if dataset.queries != dataset.qrels or self.dataset or self.queries:
            return self.read_queries(dataset.queries)
        if any(" " in question for question in judgments):  # The sheet names questions by their text.
            return {f"q{number}": text for number, text in enumerate(judgments, 1)}
        try:
            return self.read_queries(dataset.qrels)
        except InputError as error:
            raise InputError(
                f"The questions are missing: give --queries, or add their text to {error}"
            ) from error

    def _candidates(
        self, dataset: Dataset, questions: task.Questions, known: task.Questions
    ) -> task.Candidates:
        depth = self.depth or DEFAULT_DEPTH
        if self.solr and self.collection and self.solr_fields:
            from solr_bridge import SolrRetriever

            solr = SolrRetriever(self.solr, self.collection, self.solr_fields)
            return task.from_search(
                "solr", f"Solr's top {depth} of {self.collection}", solr.search, questions, depth
            )
        corpus = self.read_corpus()
        if self.given_run:
            run = read_run(self.given_run)
            candidates = task.from_run(run, corpus, questions, depth)
        elif dataset.candidates and not self.bm25:
            run = read_run(dataset.candidates)
            candidates = task.from_list(run, corpus, questions, self.depth, self.seed)
        else:
            return task.from_bm25(corpus, questions, depth)
        candidates.gaps.extend(unjoined("unknown_questions", run, known))
        return candidates
