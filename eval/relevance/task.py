"""The questions to evaluate, each with its candidates from a first stage, joined to texts and judgments."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter

from thicket import limits
from thicket.errors import InputError, LimitError
from thicket.readers import Document, Qrels, Run
from thicket.readers.files import shown
from thicket.retrieval.bm25 import FirstStage

from .gaps import Gap, gap, scored_zero, unjoined, without_own_passages
from .questions import Questions, aliases, shuffled

Retrieve = Callable[[str, int], Iterable[tuple[str, str, float]]]  # To (id, text, score), best first.


@dataclass(frozen=True)
class Candidates:
    name: str
    description: str
    run: Run  # In the order that the re-rankers see, which settles their ties.
    texts: dict[str, str]
    corpus_ids: Collection[str] | None = None  # Unknown for Solr.
    seconds: dict[str, float] = field(default_factory=dict)
    gaps: list[Gap] = field(default_factory=list)
    baseline: "Candidates | None" = None  # What the systems are compared with, if not these themselves.


@dataclass(frozen=True)
class Task:
    name: str
    questions: Questions
    qrels: Qrels
    candidates: Candidates
    gaps: list[Gap]
    remarks: list[str] = field(default_factory=list)  # On judgments that no person made.
    by_exponent: dict[float, Qrels] = field(default_factory=dict)  # Of clicks whose position bias is unknown.
    beir: bool = False  # Whether the judgments follow BEIR's convention.

    def passages(self, question: str) -> list[str]:
        return [self.candidates.texts[passage] for passage in self.candidates.run[question]]

    def grades(self, question: str) -> list[int]:
        """Of the candidates. An unjudged passage is not relevant."""
        return [max(0, self.qrels[question].get(passage, 0)) for passage in self.candidates.run[question]]

    def is_mixed(self, question: str) -> bool:
        return len({grade > 0 for grade in self.grades(question)}) == 2


def join_questions(
    questions: Questions, qrels: Qrels, ungraded: Iterable[str]
) -> tuple[Questions, Qrels, list[Gap]]:
    """The judged questions. The `ungraded` ones are counted where their rows were skipped."""
    ids = aliases(questions)
    counted = {*qrels, *(ids.get(name) for name in ungraded)}
    gaps = gap("no_judgments", (name for name in questions if name not in counted))
    gaps += unjoined("no_text", qrels, questions)
    judged = {name: text for name, text in questions.items() if name in qrels}
    if not judged:
        raise mismatch("question", "judgments", qrels, "questions", questions)
    return judged, {name: qrels[name] for name in judged}, gaps


def mismatch(noun: str, first: str, ids: Iterable[str], second: str, others: Iterable[str]) -> InputError:
    return InputError(
        f"The {first} and the {second} share no {noun} id: one has {shown(next(iter(ids), ''))}, "
        f"the other {shown(next(iter(others), ''))}. Check the files and their id columns."
    )


def from_search(
    name: str, description: str, retrieve: Retrieve, questions: Questions, depth: int
) -> Candidates:
    run, texts, seconds = {}, {}, {}
    for question, text in questions.items():
        started = perf_counter()
        hits = list(retrieve(text, depth))
        seconds[question] = perf_counter() - started
        run[question] = {passage: score for passage, _, score in hits}
        texts.update({passage: passage_text for passage, passage_text, _ in hits})
    return Candidates(name, description, run, texts, None, seconds)


def from_bm25(texts: Mapping[str, str], questions: Questions, depth: int) -> Candidates:
    documents, index = list(texts.items()), FirstStage(texts.values())

    def retrieve(question: str, depth: int) -> list[tuple[str, str, float]]:
        return [(*documents[position], score) for position, score in index.search(question, depth)]

    found = from_search(
        "bm25", f"BM25's top {depth} of {len(documents):,} passages", retrieve, questions, depth
    )
    return replace(found, corpus_ids=dict.fromkeys(texts))


def from_run(run: Run, corpus: Iterator[Document], questions: Questions, depth: int | None) -> Candidates:
    """A run as the first stage. Only its passages' texts are kept."""
    if not any(question in run for question in questions):
        raise mismatch("question", "judgments", questions, "run", run)
    windows = {question: list(run.get(question, {}).items())[:depth] for question in questions}
    wanted = dict.fromkeys(passage for window in windows.values() for passage, _ in window)
    ids: dict[str, None] = {}
    texts = {}
    for document in corpus:
        ids[document.id] = None
        if document.id in wanted:
            texts[document.id] = document.text
    if not texts:
        raise mismatch("passage", "run", wanted, "corpus", ids)
    joined = {
        question: {p: score for p, score in window if p in texts} for question, window in windows.items()
    }
    gaps = unjoined("unknown_candidates", wanted, ids)
    return Candidates("first-stage", f"the given run's top {depth}", joined, texts, ids, gaps=gaps)


def from_list(
    run: Run, corpus: Iterator[Document], questions: Questions, depth: int | None, seed: int
) -> Candidates:
    """A data set's fixed candidates, shuffled and scored by BM25, since their position can leak the label."""
    documents = list(corpus)
    given = from_run(run, iter(documents), questions, depth)
    index = FirstStage(document.text for document in documents)
    positions = {document.id: position for position, document in enumerate(documents)}
    hidden, seconds = {}, {}
    for question, passages in given.run.items():
        order = shuffled(passages, seed, question)
        started = perf_counter()
        scores = index.scores(questions[question], [positions[passage] for passage in order])
        seconds[question] = perf_counter() - started
        hidden[question] = dict(zip(order, scores, strict=True))
    description = f"the data set's {f'first {depth} ' if depth else ''}candidates, with their order hidden"
    return replace(given, name="bm25", description=description, run=hidden, seconds=seconds)


def without_own(found: Candidates, qrels: Qrels, questions: Questions, *, beir: bool) -> Candidates:
    """Less the passage that is the question itself."""
    run, own = without_own_passages(found.run, qrels, questions, found.texts, beir=beir)
    baseline = found.baseline and without_own(found.baseline, qrels, questions, beir=beir)
    return replace(found, run=run, gaps=own + found.gaps, baseline=baseline)


def join_candidates(
    name: str,
    questions: Questions,
    qrels: Qrels,
    candidates: Candidates,
    gaps: list[Gap],
    *,
    mixed_only: bool,
) -> Task:
    gaps = gaps + candidates.gaps
    if candidates.corpus_ids is not None:
        judged = dict.fromkeys(passage for grades in qrels.values() for passage in grades)
        if not any(passage in candidates.corpus_ids for passage in judged):
            raise mismatch("passage", "judgments", judged, "corpus", candidates.corpus_ids)
        gaps += unjoined("unknown_judged", judged, candidates.corpus_ids)
    task = Task(name, questions, qrels, candidates, gaps)
    if mixed_only:
        gaps += gap("not_mixed", (question for question in questions if not task.is_mixed(question)))
        questions = {question: text for question, text in questions.items() if task.is_mixed(question)}
        qrels = {question: qrels[question] for question in questions}
        if not questions:
            raise InputError("No question has both a relevant and a non-relevant candidate. Raise --depth.")
    check_limits(questions, candidates)
    first = {each.name: each.run for each in (candidates.baseline, candidates) if each}
    return Task(name, questions, qrels, candidates, gaps + scored_zero(qrels, first))


def check_limits(questions: Questions, candidates: Candidates) -> None:
    """Before the slow work, and with the id."""
    for question, text in questions.items():
        try:
            limits.check_question(text)
            limits.check_candidates(len(candidates.run[question]))
        except LimitError as error:
            raise LimitError(f"Question {shown(question)}: {error}") from error
    if candidates.corpus_ids is not None:  # The sidecar leaves such a document at Solr's rank.
        for passage, text in candidates.texts.items():
            limits.check_passage(text, f"Passage {shown(passage)}")
