"""The dev sets with everything that the published tables share: scores by system, peers, refits."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from thicket import Reranker, Weights
from thicket.retrieval.bm25 import FirstStage
from thicket.scorer import min_max
from thicket.scoring.weights import default_weights

from ...bootstrap import Difference, stratified_bootstrap
from ...peers import BiEncoderPeer, CrossEncoderPeer
from ...training.ranker import TRAINING_SETS, Training
from ..speed.systems import BI_ENCODER, CROSS_ENCODER
from .judged import Judged
from .sets import SETS, clusters, corpus, measured

Scores = dict[str, list[np.ndarray]]  # By set: one array for each question.
LONG = [name for name, judged in SETS.items() if judged.suite == "long"]
FUSION_WEIGHTS = (0.1, 0.25, 0.5)


def fused(scores: Scores, bm25: Scores, weight: float, *, scale: bool = True) -> Scores:
    """A weighted sum with min-max scaled BM25. Unless `scale` is false, the other scores are scaled too."""
    return {
        name: [
            (1 - weight) * (min_max(a) if scale else a) + weight * min_max(b)
            for a, b in zip(rows, bm25[name], strict=True)
        ]
        for name, rows in scores.items()
    }


class Study:
    def __init__(self, data: Path, cache: Path) -> None:
        self.data, self.cache = data, cache
        self.reranker = Reranker(store=cache / "store")

    @cached_property
    def dev(self) -> dict[str, Judged]:
        return {name: Judged.load(self.data, name, "dev", self.reranker) for name in SETS}

    @cached_property
    def train(self) -> list[Judged]:
        return [Judged.load(self.data, name, "train", self.reranker) for name in TRAINING_SETS]

    def by(self, score: Callable[[Judged], list[np.ndarray]], names: Iterable[str] = SETS) -> Scores:
        return {name: score(self.dev[name]) for name in names}

    def under(self, weights: Weights, names: Iterable[str] = SETS) -> Scores:
        return self.by(lambda judged: judged.scores(weights), names)

    def refitted(
        self, keep: Callable[[str], bool] = bool, *, encoder: bool = True, arcs: bool = True
    ) -> Weights:
        """The recipe on the training sets that `keep` accepts, with the shipped compatibilities."""
        training = Training([judged for judged in self.train if keep(judged.name)], self.reranker)
        return training.fit(encoder=encoder, arcs=arcs, compatibility=default_weights().compatibility)

    @cached_property
    def default(self) -> Scores:
        return self.under(default_weights())

    @cached_property
    def no_encoder(self) -> Scores:
        return self.under(default_weights(encoder=False))

    @cached_property
    def bm25(self) -> Scores:
        """With each collection's own statistics."""

        def score(judged: Judged) -> list[np.ndarray]:
            passages = corpus(self.data, judged.name)
            first_stage, places = FirstStage(passages.values()), {key: i for i, key in enumerate(passages)}
            return [
                np.array(first_stage.scores(q.text, [places[key] for key in q.candidates]))
                for q in judged.questions
            ]

        return self.by(score)

    def peer(self, kind: str) -> Scores:
        """`cross-encoder` or `bi-encoder`. The scores take half an hour, so they are kept in the cache."""

        def score(judged: Judged) -> list[np.ndarray]:
            path = self.cache / f"{kind}.{judged.name}.dev.json"
            if not path.exists():
                model = (
                    CrossEncoderPeer(CROSS_ENCODER) if kind == "cross-encoder" else BiEncoderPeer(BI_ENCODER)
                )
                run = {
                    q.id: dict(zip(q.candidates, model.score(q.text, [*q.candidates.values()]), strict=True))
                    for q in judged.questions
                }
                path.write_text(json.dumps(run))
            run = json.loads(path.read_text())
            return [np.array([run[q.id][key] for key in q.candidates]) for q in judged.questions]

        return self.by(score)

    def values(self, scores: Scores, names: Iterable[str]) -> dict[str, np.ndarray]:
        return {name: measured(self.dev[name].questions, scores[name]) for name in names}

    def mean(self, scores: Scores, names: Sequence[str] = LONG) -> float:
        return float(np.mean([values.mean() for values in self.values(scores, names).values()]))

    def best_fusion(self, scores: Scores) -> tuple[float, Scores]:
        """A peer gets the fusion weight that is best for it on the long suite."""
        weight = max(FUSION_WEIGHTS, key=lambda weight: self.mean(fused(scores, self.bm25, weight)))
        return weight, fused(scores, self.bm25, weight)

    def difference(self, ours: Scores, theirs: Scores, names: Sequence[str] = LONG) -> Difference:
        first, second = self.values(ours, names), self.values(theirs, names)
        return stratified_bootstrap(
            [(first[name] - second[name], clusters(self.dev[name].questions)) for name in names]
        )
