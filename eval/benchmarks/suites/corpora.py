"""Whole corpora with their judged questions, and each system's search of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from thicket.analysis.static_conditions import without_encoder
from thicket.blending import FIRST_STAGE_WEIGHT, blended
from thicket.discourse.questions.mail import asked_text
from thicket.graph import Thicket
from thicket.retrieval.bm25 import FirstStage
from thicket.retrieval.hybrid import BM25_SHARE, best, hybrid_search
from thicket.retrieval.vectors import VectorIndex
from thicket.scoring.model import Model
from thicket.scoring.weights import default_weights
from thicket.settings import DEFAULT_ENCODER

from .contrast import records
from .judged import Judged
from .peer_vectors import peer_vectors
from .sets import Question, corpus, measured, questions
from .study import Study

DEPTH = 100  # As `thicket search` has it.
PAGES, ARTICLES = "doc2dial pages", "helpdesk articles"


class Ranking(NamedTuple):
    """Best first."""

    positions: np.ndarray
    scores: np.ndarray


def top(scores: np.ndarray, floor: float = -np.inf) -> Ranking:
    return Ranking(positions := best(scores, DEPTH, floor), scores[positions])


def hybrids(bm25: np.ndarray, cosines: np.ndarray, share: float = BM25_SHARE) -> list[Ranking]:
    return [Ranking(*hybrid_search(a, b, DEPTH, share)) for a, b in zip(bm25, cosines, strict=True)]


class Searched:
    """Matrices have a row for each question and a column for each passage."""

    def __init__(self, study: Study, name: str, passages: dict[str, str], asked: Sequence[Question]) -> None:
        self._study, self.name, self.questions = study, name, list(asked)
        self.ids, self._texts = list(passages), list(passages.values())
        self._thickets, self.cosines = cache(self._analysed), cache(self._cosines)
        self._own: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)

    @cached_property
    def bm25(self) -> np.ndarray:
        index = FirstStage(self._texts)
        return np.array([index.all_scores(question.text) for question in self.questions])

    def peer(self, peer: str) -> np.ndarray:
        texts = [question.text for question in self.questions], self._texts
        asked, passages = (peer_vectors(peer, each, self._study.peer_folder) for each in texts)
        return asked @ passages.T

    def reranked(
        self,
        found: Sequence[Ranking],
        encoder: str = DEFAULT_ENCODER,
        blend: float | None = None,
        weight: float = FIRST_STAGE_WEIGHT,
    ) -> list[Ranking]:
        """As `Reranker.rerank` orders them. No pair is scored twice."""
        asked, passages = self._thickets(encoder)
        rankings = []
        for number, (positions, first_stage) in enumerate(found):
            own = self._own[encoder, number]
            if new := [position for position in positions.tolist() if position not in own]:
                model = Model(asked[number], default_weights(encoder))
                own.update(zip(new, model.scores([passages[position] for position in new]), strict=True))
            scores = blended(np.array([own[p] for p in positions.tolist()]), first_stage, blend, weight)
            order = np.argsort(-scores, kind="stable")
            rankings.append(Ranking(positions[order], scores[order]))
        return rankings

    def served(self, encoder: str = DEFAULT_ENCODER) -> list[Ranking]:
        """What `thicket search` gives for an indexed corpus."""
        return self.reranked(hybrids(self.bm25, self.cosines(encoder)), encoder)

    def values(self, rankings: Sequence[Ranking], measure: str = "nDCG@10") -> np.ndarray:
        listed = [
            question._replace(candidates={self.ids[position]: "" for position in ranking.positions[:10]})
            for question, ranking in zip(self.questions, rankings, strict=True)
        ]
        return measured(listed, [-np.arange(len(question.candidates)) for question in listed], measure)

    @cached_property
    def relevant(self) -> np.ndarray:
        return np.array([[q.judgments.get(id_, 0) > 0 for id_ in self.ids] for q in self.questions])

    def _cosines(self, encoder: str) -> np.ndarray:
        asked, passages = self._thickets(encoder)
        return np.array(list(map(VectorIndex.of(passages).cosines, asked)))

    def _analysed(self, encoder: str) -> tuple[list[Thicket], list[Thicket]]:
        if encoder == "none":
            asked, passages = self._thickets(DEFAULT_ENCODER)
            return list(map(without_encoder, asked)), list(map(without_encoder, passages))
        texts, every = (
            [asked_text(q.text) for q in self.questions],
            dict(zip(self.ids, self._texts, strict=True)),
        )
        listed = [Question("", text, every, {}, np.zeros(0)) for text in texts]
        thickets = Judged.of(self.name, listed, self._study.analyser).thickets
        return [thickets[text] for text in texts], [thickets[text] for text in self._texts]


@cache
def searched(study: Study, name: str) -> Searched:
    """A dev set with every question, whether or not BM25 finds its answer; or `PAGES`, or `ARTICLES`."""
    if name == PAGES:
        return Searched(study, name, *_pages(study))
    if name == ARTICLES:
        return Searched(study, name, *_articles(study))
    return Searched(
        study, name, corpus(study.data, name), questions(study.data, name, "dev", mixed_only=False)
    )


def _pages(study: Study) -> tuple[dict[str, str], list[Question]]:
    """The passages of one title are one page, in the file's order, which is not the original's."""
    sections, page_of = defaultdict[str, list[str]](list), {}
    for row in records(study.data / "doc2dial" / "corpus.jsonl"):
        sections[row["title"]].append(row["text"])
        page_of[row["_id"]] = row["title"]
    asked = [
        _asking(q.id, q.text, [page_of[id_] for id_, grade in q.judgments.items() if grade > 0])
        for q in questions(study.data, "doc2dial", "dev", mixed_only=False)
    ]
    return {title: "\n\n".join([title, *texts]) for title, texts in sections.items()}, asked


def _articles(study: Study) -> tuple[dict[str, str], list[Question]]:
    """Every article of the contrast items in one corpus, so that each has a near twin there."""
    items = study.contrast["helpdesk"]
    ids = {text: str(n) for n, text in enumerate(dict.fromkeys(p for item in items for p in item.passages))}
    pairs = (pair for item in items for pair in zip(item.questions, item.passages, strict=True))
    asked = [_asking(str(number), text, [ids[passage]]) for number, (text, passage) in enumerate(pairs)]
    return {id_: text for text, id_ in ids.items()}, asked


def _asking(id_: str, text: str, relevant: Collection[str]) -> Question:
    return Question(id_, text, {}, dict.fromkeys(relevant, 1), np.zeros(0))
