"""Search of a corpus: a first stage finds the candidates, and a `Reranker` orders them."""

import logging
from collections.abc import Callable, Iterable, Mapping
from os import PathLike, fspath
from typing import NamedTuple

import numpy as np

from .analysis.files import StoreAccessError, explained
from .errors import InputError
from .limits import check_candidates, check_passage, check_question
from .readers import Document
from .reranker import Reranker
from .result import Result
from .retrieval.corpus import Corpus
from .retrieval.corpus_index import CorpusIndex, Unindexed, index_path, open_corpus, read_anew
from .retrieval.hybrid import best, hybrid_search
from .retrieval.vector_file import read_vectors, vectors_of, vectors_path
from .retrieval.vectors import VectorIndex
from .settings import FIRST_STAGES

log = logging.getLogger(__name__)


class Candidate(NamedTuple):
    id: str
    text: str
    score: float  # The first stage's: BM25's own, or a hybrid one from 0 to 1.
    bm25_score: float
    bm25_rank: int | None  # None if it shares no word with the question.


class Hit(NamedTuple):
    candidate: Candidate
    result: Result


class Retriever:
    """One corpus, as it is when this is made. Safe to share between threads.

    `corpus` is a path, a list of texts, or a mapping from ids to texts. By default the first stage is hybrid
    if `thicket index` has put that path in the reranker's store, and otherwise BM25. Asking for "hybrid"
    without an index analyses every passage now, and `progress` gets each step's count.
    """

    def __init__(
        self,
        corpus: str | PathLike[str] | Corpus | Iterable[str] | Mapping[str, str],
        reranker: Reranker | None = None,
        *,
        first_stage: str | None = None,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        if first_stage not in (None, *FIRST_STAGES):
            raise InputError(f"There is no first stage {first_stage!r}. Choose {' or '.join(FIRST_STAGES)}.")
        self.reranker = reranker or Reranker()
        self._store, self._wanted = self.reranker.analyser.store.path.parent, first_stage
        if isinstance(corpus, str | PathLike):
            corpus = Corpus(fspath(corpus))
        self._corpus = corpus if isinstance(corpus, Corpus) else None
        if isinstance(corpus, Corpus):
            self._open(open_corpus(corpus, self._store), progress)
        else:
            self._open(Unindexed(_documents(corpus)), progress)

    @property
    def first_stage(self) -> str:
        return "bm25" if self._stages[1] is None else "hybrid"

    def search(
        self, question: str, top_k: int | None = 10, *, depth: int = 100, min_score: float | None = None
    ) -> list[Hit]:
        """The best of `depth` candidates, or of `top_k` if that is more."""
        found = self.candidates(question, max(depth, top_k or 0))
        results = self.reranker.rerank(
            question,
            [candidate.text for candidate in found],
            top_k,
            first_stage=[candidate.score for candidate in found],
            min_score=min_score,
        )
        return [Hit(found[result.index], result) for result in results]

    def candidates(self, question: str, depth: int = 100) -> list[Candidate]:
        """The first stage alone, best first."""
        check_question(question)
        check_candidates(depth)
        if depth < 1:
            raise InputError(f"The depth is {depth}. Give 1 or more.")
        if self._corpus and isinstance(self._stages[0], CorpusIndex):
            try:
                with explained(self._store):
                    return self._candidates(question, depth)
            except StoreAccessError:  # An index is checked as it is read.
                self._open(read_anew(self._corpus), None)
        return self._candidates(question, depth)

    def _candidates(self, question: str, depth: int) -> list[Candidate]:
        passages, vectors = self._stages
        bm25 = passages.all_scores(question)
        if vectors is None:
            positions = best(bm25, depth, floor=0)
            scores = bm25[positions]
        else:
            (asked,) = self.reranker.analyser.questions([question])
            positions, scores = hybrid_search(bm25, vectors.cosines(asked), depth)
        ranks = _ranks(bm25, positions)
        return [
            Candidate(*passages.document(position), score, float(bm25[position]), ranks.get(position))
            for position, score in zip(positions.tolist(), scores.tolist(), strict=True)
        ]

    def _open(self, passages: CorpusIndex | Unindexed, progress: Callable[[int], None] | None) -> None:
        analyser, vectors = self.reranker.analyser, None
        if self._corpus and isinstance(passages, CorpusIndex) and self._wanted != "bm25":
            path = vectors_path(index_path(self._corpus, self._store))
            vectors = read_vectors(path, passages, analyser.version)
            if vectors is None and self._wanted is None:
                log.warning(
                    "%s has no vectors from these models, so only BM25 finds candidates. "
                    "Run 'thicket index' on it again.",
                    self._corpus.source,
                )
        if vectors is None and self._wanted == "hybrid":
            with explained(self._store):
                vectors = vectors_of(passages.texts(), analyser, progress)
        # One attribute, so that no thread sees the passages of one reading with the vectors of another.
        self._stages: tuple[CorpusIndex | Unindexed, VectorIndex | None] = passages, vectors


def _documents(texts: Iterable[str] | Mapping[str, str]) -> list[Document]:
    if not isinstance(texts, Iterable):
        raise InputError(f"The corpus must be a path or a list of strings, not {type(texts).__name__}.")
    named = texts.items() if isinstance(texts, Mapping) else enumerate(texts)
    documents = [Document(str(name), text) for name, text in named]
    for document in documents:
        check_passage(document.text, f"Passage {document.id}")
    return documents


def _ranks(bm25: np.ndarray, positions: np.ndarray) -> dict[int, int]:
    """BM25's rank of each of these passages that it finds at all."""
    found = positions[bm25[positions] > 0]
    ordered = -np.sort(bm25[bm25 >= bm25[found].min(initial=np.inf)])[::-1]
    above, ends = (np.searchsorted(ordered, -bm25[found], side) for side in ("left", "right"))
    return {
        position: before + 1 + (int((bm25[:position] == bm25[position]).sum()) if end > before + 1 else 0)
        for position, before, end in zip(found.tolist(), above.tolist(), ends.tolist(), strict=True)
    }
