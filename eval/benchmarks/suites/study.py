"""The dev sets with everything that the published tables share: scores by system, and the peers'."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from thicket.analysis import Analyser
from thicket.analysis.pipeline import Pipeline
from thicket.analysis.static_conditions import without_encoder
from thicket.blending import min_max
from thicket.retrieval.bm25 import FirstStage
from thicket.scoring.weights import default_weights
from thicket.settings import DEFAULT_ENCODER

from ...bootstrap import Difference, stratified_bootstrap
from .contrast import contrast_sets
from .judged import Judged, as_questions
from .peer_scores import peer_scores
from .sets import SUITES, Question, clusters, corpus, measured, questions

Row = Sequence[str]
Scores = dict[str, list[np.ndarray]]  # By set: one array for each question.
OURS = {"Default": DEFAULT_ENCODER, "`--encoder none`": "none"}
FUSION_WEIGHTS = (0.1, 0.2, 0.3, 0.4, 0.5)


def fused(scores: Scores, bm25: Scores, weight: float, *, scale: bool = True) -> Scores:
    """A weighted sum with min-max scaled BM25. Unless `scale` is false, the other scores are scaled too."""
    return {
        name: [
            (1 - weight) * (min_max(a) if scale else a) + weight * min_max(b)
            for a, b in zip(rows, bm25[name], strict=True)
        ]
        for name, rows in scores.items()
    }


def difference_cells(difference: Difference) -> Row:
    return (
        f"{difference.mean:+.3f}",
        f"{difference.low:+.3f} to {difference.high:+.3f}",
        f"{difference.p:.4f}",
    )


class Study:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.peer_folder, self.contrast = data / "ranking", folder / "peers", contrast_sets(data)
        self.analyser = Analyser(Pipeline(), folder / DEFAULT_ENCODER)
        self.questions, self.judged = cache(self._questions), cache(self._judged)
        self._ours = cache(lambda name, encoder: self.judged(name, encoder).scores(default_weights(encoder)))

    def _questions(self, name: str) -> list[Question]:
        return (
            as_questions(self.contrast[name]) if name in self.contrast else questions(self.data, name, "dev")
        )

    def _judged(self, name: str, encoder: str) -> Judged:
        if encoder == "none":
            return self.judged(name, DEFAULT_ENCODER).changed(without_encoder)
        return Judged.of(name, self.questions(name), self.analyser)

    def ours(self, names: Iterable[str], encoder: str = DEFAULT_ENCODER) -> Scores:
        return {name: self._ours(name, encoder) for name in names}

    def by(self, score: Callable[[Judged], list[np.ndarray]], names: Iterable[str], encoder: str) -> Scores:
        return {name: score(self.judged(name, encoder)) for name in names}

    def bm25(self, names: Iterable[str]) -> Scores:
        """With each collection's own statistics."""
        return {name: self._bm25(name) for name in names}

    def _bm25(self, name: str) -> list[np.ndarray]:
        listed = self.questions(name)
        if name in SUITES["transfer"]:
            return [question.first_stage for question in listed]
        if name in self.contrast:
            passages = list(
                dict.fromkeys(text for question in listed for text in question.candidates.values())
            )
        else:
            passages = list(corpus(self.data, name).values())
        first_stage, places = FirstStage(passages), {text: place for place, text in enumerate(passages)}
        return [
            np.array(first_stage.scores(q.text, [places[t] for t in q.candidates.values()])) for q in listed
        ]

    def peer(self, peer: str, names: Iterable[str]) -> Scores:
        jobs = {name: [(q.text, [*q.candidates.values()]) for q in self.questions(name)] for name in names}
        return {name: peer_scores(peer, name, jobs[name], self.peer_folder) for name in jobs}

    def values(self, scores: Scores) -> dict[str, np.ndarray]:
        return {name: measured(self.questions(name), rows) for name, rows in scores.items()}

    def mean(self, scores: Scores) -> float:
        return float(np.mean([values.mean() for values in self.values(scores).values()]))

    def best_fusion(self, scores: Scores) -> tuple[float, Scores]:
        """A peer gets the fusion weight that is best for it on these very sets."""
        bm25 = self.bm25(scores)
        return max(((w, fused(scores, bm25, w)) for w in FUSION_WEIGHTS), key=lambda pair: self.mean(pair[1]))

    def difference(self, ours: Scores, theirs: Scores) -> Difference:
        first, second = self.values(ours), self.values(theirs)
        return stratified_bootstrap(
            [(first[name] - second[name], clusters(self.questions(name))) for name in first]
        )
