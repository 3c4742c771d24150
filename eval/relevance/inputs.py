"""From the files and the first stage that a user names to a task."""

import logging
import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from thicket import Reranker
from thicket.errors import InputError
from thicket.readers import (
    Document,
    Qrels,
    Reading,
    Run,
    columns,
    corpus_files,
    read_qrels,
    read_queries,
    read_run,
    require_ids,
)
from thicket.readers.cells import cell_id
from thicket.readers.clicks import read_clicks
from thicket.readers.files import suffix
from thicket.readers.folders import IR_DATASETS, QUESTION_FILES, located
from thicket.readers.logs import asked
from thicket.retrieval.corpus import Corpus

from . import task
from .dataset import Dataset, find_dataset
from .gaps import gap, reading_gaps, unjoined
from .logs import Judgments, from_clicks
from .measures import in_trec_order
from .questions import Questions, by_id, checksum
from .sheets import unescaped
from .stages import Stage

log = logging.getLogger(__name__)

MOST_CLICKED_QUESTIONS = 2000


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
    stage: Stage = field(default_factory=Stage)
    clicks: str | None = None
    count_column: str | None = None
    position_bias: float | None = None
    max_questions: int | None = None
    config: Path | None = None
    depth: int | None = None
    mixed_only: bool = False
    seed: int = 0
    usual_splits: tuple[str, ...] = ("test", "dev")
    readings: list[Reading] = field(default_factory=list)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> "Inputs":
        given = {field.name: options[field.name] for field in fields(cls) if field.name in options}
        if given.get("clicks") and (given["qrels"] or given["queries"]):
            raise InputError(
                "A click log holds the questions and the judgments. Leave out --queries and --qrels."
            )
        for name in ("position_bias", "max_questions", "count_column"):
            if given.get(name) is not None and not given["clicks"]:
                raise InputError(f"--{name.replace('_', '-')} is for a click log. Give --clicks too.")
        return cls(**given, stage=Stage.from_options(options))

    @property
    def files(self) -> list[str | Path | None]:
        """All that no output may replace."""
        dataset = self._dataset
        corpus = corpus_files(dataset.corpus) if dataset.corpus else []
        queries = located(Path(dataset.queries), QUESTION_FILES)
        return [*corpus, queries, dataset.qrels, dataset.candidates, self.given_run, self.config]

    def load(self, fitted: Collection[str] = (), reranker: Reranker | None = None) -> task.Task:
        """Questions whose checksums are in `fitted` are left out, unless no other would remain."""
        if sum(map(bool, (self.given_run, self.bm25, self.stage.site))) > 1:
            raise InputError("There is one first stage. Give only one of --run, --bm25 and --solr.")
        read = (
            self._read_clicks(self.clicks) if self.clicks else Judgments(*self.read_judgments(), [], [], {})
        )
        all_questions, judgments = read.questions, read.qrels
        if not all_questions:
            raise InputError(
                "The questions are missing: give --queries, or add their texts, "
                f"as the column 'question', to {self._dataset.qrels}."
            )
        questions, qrels, gaps = task.join_questions(all_questions, judgments, self.ungraded)
        unseen = {name: text for name, text in questions.items() if checksum(text) not in fitted} or questions
        gaps += gap("fitted", (name for name in questions if name not in unseen))
        questions, qrels = unseen, {name: qrels[name] for name in unseen}
        found = self._candidates(questions, all_questions, reranker)
        candidates = task.without_own(found, qrels, questions, beir=self.is_beir)
        gaps = reading_gaps(self.readings) + read.gaps + gaps
        joined = task.join_candidates(
            self._dataset.name, questions, qrels, candidates, gaps, mixed_only=self.mixed_only
        )
        by_exponent = {x: {q: grades[q] for q in joined.qrels} for x, grades in read.by_exponent.items()}
        return replace(joined, remarks=read.remarks, by_exponent=by_exponent, beir=self.is_beir)

    def read_judgments(self, *, texts_needed: bool = True) -> tuple[Questions, Qrels]:
        """With the questions' texts, from their own file or else from the sheet, if it has them."""
        dataset = self._dataset
        judgments = self._read_qrels()
        if dataset.queries != dataset.qrels or dataset.queries.startswith(IR_DATASETS):
            try:
                questions = self._read_questions(dataset.queries, judgments)
            except InputError as error:  # It may be the raw log that the sheet was made from.
                if not (os.path.exists(dataset.queries) and any(" " in name for name in judgments)):
                    raise
                log.warning("The questions are taken from %s. %s", dataset.qrels, error)
                questions = self._questions_of_sheet(judgments)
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
        return list(map(unescaped, self._sheet.questions_left_out))

    @property
    def is_beir(self) -> bool:
        return self._sheet.convention == "BEIR"

    def read_run(self, source: str, questions: Questions) -> tuple[Run, list[str]]:
        """In trec_eval's order, and the questions for which that is not the file's order."""
        listed = by_id(read_run(source, on_read=self.readings.append), questions)
        run = {question: in_trec_order(scores) for question, scores in listed.items()}
        return run, [question for question in run if list(run[question]) != list(listed[question])]

    def read_corpus(self) -> Iterator[Document]:
        if self._corpus is None:
            raise InputError("The passages are missing. Name them with --corpus.")
        return self._corpus.documents(on_read=self._joined)

    @property
    def _corpus(self) -> Corpus | None:
        source = self._dataset.corpus
        return Corpus(source, self.id_column, tuple(self.text_columns or ())) if source else None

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
            queries=self.clicks or self.queries,
            qrels=self.clicks or self.qrels,
        )

    def _read_qrels(self) -> Qrels:
        try:
            judgments = read_qrels(
                self._dataset.qrels,
                query_column=self.qrels_query_column,
                id_column=self.qrels_id_column,
                grade_column=self.grade_column,
                relevant_from=self.relevant_from,
                on_read=self.readings.append,
            )
        except InputError as error:
            if "'click" in str(error).casefold():  # Among the columns that it lists.
                raise InputError(f"{error} If this is a click log, give it as --clicks.") from error
            raise
        if not self._sheet.convention:  # It may be a sheet that we wrote.
            judgments = {
                unescaped(question): {unescaped(passage): grade for passage, grade in grades.items()}
                for question, grades in judgments.items()
            }
        return judgments

    def _read_clicks(self, source: str) -> Judgments:
        clicks = read_clicks(
            source,
            text_columns=self.query_text_columns,
            count_column=self.count_column,
            on_read=self.readings.append,
        )
        return from_clicks(
            clicks, self.position_bias, self.max_questions or MOST_CLICKED_QUESTIONS, self.seed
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
            typed = self._as_typed(named_by)
            return {text: typed.get(text, text) for text in (*judgments, *self.ungraded)}
        return {}

    def _as_typed(self, column: str) -> Questions:
        """The sheet's questions with their line breaks, which their names have lost."""
        source = self._dataset.qrels
        if not Path(source).is_file() or suffix(Path(source)) not in (".csv", ".tsv"):
            return {}
        texts = (unescaped(text) for _, text, _ in asked(source, [column], None, Reading(source, "question")))
        return {cell_id(text): text for text in texts}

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

    def _candidates(
        self, questions: Questions, known: Questions, reranker: Reranker | None
    ) -> task.Candidates:
        if self.given_run:
            corpus = self.read_corpus()
            run, tied = self.read_run(self.given_run, known)
            candidates = task.from_run(run, corpus, questions, self.stage.depth)
            candidates.gaps.extend(gap("tied", (question for question in tied if question in questions)))
        elif self._dataset.candidates and not (self.clicks or self.stage.first_stage or self.stage.site):
            corpus = self.read_corpus()
            run = read_run(self._dataset.candidates, on_read=self.readings.append)
            candidates = task.from_list(run, corpus, questions, self.depth, self.seed)
        else:
            return self.stage.search(questions, self._corpus, self._joined, reranker)
        candidates.gaps.extend(unjoined("unknown_questions", run, known))
        return candidates
