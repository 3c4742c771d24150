"""From the files and the first stage that a user names to a task."""

import logging
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from thicket.errors import InputError
from thicket.readers import (
    Document,
    Qrels,
    Reading,
    Run,
    columns,
    corpus_files,
    read_corpus,
    read_qrels,
    read_queries,
    read_run,
    require_ids,
)
from thicket.readers.cells import cell_id
from thicket.readers.folders import IR_DATASETS, QUESTION_FILES, located

from . import task
from .dataset import Dataset, find_dataset
from .gaps import gap, reading_gaps, unjoined, without_own_passages
from .measures import in_trec_order
from .questions import Questions, by_id, checksum

log = logging.getLogger(__name__)

DEFAULT_DEPTH = 100


@dataclass(frozen=True)
class Inputs:
    """The fields are the commands' options of the same names. `readings` grows as the files are read."""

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
    relevant_from: int | None = None
    given_run: str | None = None
    bm25: bool = False
    solr: str | None = None
    collection: str | None = None
    solr_fields: list[str] | None = None
    depth: int | None = None
    mixed_only: bool = False
    seed: int = 0
    usual_splits: tuple[str, ...] = ("test", "dev")
    readings: list[Reading] = field(default_factory=list)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Inputs":
        return cls(**{field.name: options[field.name] for field in fields(cls) if field.name in options})

    @property
    def files(self) -> list[str | Path | None]:
        """All that no output may replace."""
        dataset = self._dataset
        corpus = corpus_files(dataset.corpus) if dataset.corpus else []
        queries = located(Path(dataset.queries), QUESTION_FILES)
        return [*corpus, queries, dataset.qrels, dataset.candidates, self.given_run]

    def load(self, fitted: Collection[str] = ()) -> task.Task:
        """Questions whose checksums are in `fitted` are left out, unless no other would remain."""
        if sum(map(bool, (self.given_run, self.bm25, self.solr))) > 1:
            raise InputError("There is one first stage. Give only one of --run, --bm25 and --solr.")
        if any(solr := (self.solr, self.collection, self.solr_fields)) and not all(solr):
            raise InputError("Solr as the first stage needs all of --solr, --collection and --field.")
        all_questions, judgments = self.read_judgments()
        if not all_questions:
            raise InputError(
                "The questions are missing: give --queries, or add their texts, "
                f"as the column 'question', to {self._dataset.qrels}."
            )
        questions, qrels, gaps = task.join_questions(all_questions, judgments, self.ungraded)
        unseen = {name: text for name, text in questions.items() if checksum(text) not in fitted} or questions
        gaps += gap("fitted", (name for name in questions if name not in unseen))
        questions, qrels = unseen, {name: qrels[name] for name in unseen}
        found = self._candidates(questions, all_questions)
        run, own = without_own_passages(found.run, qrels, questions, found.texts, beir=self.is_beir)
        gaps = reading_gaps(self.readings) + gaps + own
        candidates = replace(found, run=run)
        return task.join_candidates(
            self._dataset.name, questions, qrels, candidates, gaps, mixed_only=self.mixed_only
        )

    def read_judgments(self, *, texts_needed: bool = True) -> tuple[Questions, Qrels]:
        """With the questions' texts, from their own file or else from the sheet, if it has them."""
        dataset = self._dataset
        judgments = read_qrels(
            dataset.qrels,
            query_column=self.qrels_query_column,
            id_column=self.qrels_id_column,
            grade_column=self.grade_column,
            relevant_from=self.relevant_from,
            on_read=self.readings.append,
        )
        if dataset.queries != dataset.qrels or dataset.queries.startswith(IR_DATASETS):
            questions = self._read_questions(dataset.queries, judgments)
        else:
            try:
                questions = self._questions_of_sheet(judgments)
            except InputError as error:
                if texts_needed:
                    raise
                log.warning("Questions are shown by id. %s", error)
                questions = {}
        return questions, by_id(judgments, questions)

    @property
    def ungraded(self) -> list[str]:
        return self._sheet.questions_left_out

    @property
    def is_beir(self) -> bool:
        return self._sheet.convention == "BEIR"

    def read_run(self, source: str, questions: Questions) -> tuple[Run, list[str]]:
        """In trec_eval's order, and the questions for which that is not the file's order."""
        listed = by_id(read_run(source, on_read=self.readings.append), questions)
        run = {question: in_trec_order(scores) for question, scores in listed.items()}
        return run, [question for question in run if list(run[question]) != list(listed[question])]

    def read_corpus(self) -> Iterator[Document]:
        if self._dataset.corpus is None:
            raise InputError("The passages are missing. Name them with --corpus.")
        return read_corpus(
            self._dataset.corpus,
            id_column=self.id_column,
            text_columns=self.text_columns,
            on_read=self._joined,
        )

    @property
    def _sheet(self) -> Reading:
        """The judgments are read first."""
        return self.readings[0]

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

    def _joined(self, reading: Reading) -> None:
        require_ids(reading)
        if reading not in self.readings:
            self.readings.append(reading)

    def _questions_of_sheet(self, judgments: Qrels) -> Questions:
        (named_by,) = self._sheet.roles["question"]
        texts = [name for name in self._sheet.columns if columns.plain(name) in columns.QUESTION_ITSELF]
        if others := self.query_text_columns or [name for name in texts if name != named_by][:1]:
            chosen = others if named_by in texts else self.query_text_columns
            sheet = replace(self, query_id_column=self.query_id_column or named_by, query_text_columns=chosen)
            return sheet._read_questions(self._dataset.qrels, judgments)
        # A column called "query" may hold ids, such as q1, or one-word questions.
        if any(" " in name or (texts and name.isalpha()) for name in judgments):
            return {text: text for text in (*judgments, *self.ungraded)}
        return {}

    def _read_questions(self, source: str, judgments: Qrels) -> Questions:
        questions = read_queries(
            source,
            id_column=self.query_id_column,
            text_columns=self.query_text_columns,
            on_read=self.readings.append,
        )
        by_text = {cell_id(text): text for text in questions.values()}
        if self.readings[-1].numbered and any(name in by_text for name in judgments):
            return by_text
        require_ids(self.readings[-1])
        return questions

    def _candidates(self, questions: Questions, known: Questions) -> task.Candidates:
        depth = self.depth or DEFAULT_DEPTH
        if self.solr and self.collection and self.solr_fields:
            from solr_bridge import SolrRetriever

            solr = SolrRetriever(self.solr, self.collection, self.solr_fields)
            return task.from_search(
                "solr", f"Solr's top {depth} of {self.collection}", solr.search, questions, depth
            )
        corpus = self.read_corpus()
        if self.given_run:
            run, tied = self.read_run(self.given_run, known)
            candidates = task.from_run(run, corpus, questions, depth)
            candidates.gaps.extend(gap("tied", (question for question in tied if question in questions)))
        elif self._dataset.candidates and not self.bm25:
            run = read_run(self._dataset.candidates, on_read=self.readings.append)
            candidates = task.from_list(run, corpus, questions, self.depth, self.seed)
        else:
            return task.from_bm25(corpus, questions, depth)
        candidates.gaps.extend(unjoined("unknown_questions", run, known))
        return candidates
