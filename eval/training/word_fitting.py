"""Fitting what lies inside the features: the words' two weights, and the prices of the status labels.

Every candidate is matched once. With its word pairs held fixed, the score is then smooth in all the weights.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from thicket import Thicket, Weights
from thicket.graph.labels import LABELS
from thicket.graph.tables import labels_of
from thicket.matching import Kinship, Measure, match_parts
from thicket.scoring.features import GATE_OF, MEASURE_OF, measured
from thicket.scoring.model import Model, best_parts
from thicket.scoring.salience import salience_features

from .fitting import BOUNDS, Lists

_BY_TOPIC = [Measure.TOPIC, Measure.STEM, Measure.OPENING, Measure.ORDER]


class Matched(NamedTuple):
    """The words of all questions are numbered in one run, and so are all candidates."""

    salience: Tensor  # [word, name]
    labels: Tensor
    counts: Tensor  # Whether a word is not punctuation.
    question_of: Tensor
    pair_words: Tensor  # For each word pair.
    pair_candidates: Tensor
    pair_amounts: Tensor  # For each of `_BY_TOPIC`, before the word's weight.
    kin_cells: Tensor  # For each label of a kindred partner, its place in a table of [word, label].
    kin_candidates: Tensor
    totals: Tensor  # [candidate, measure]: what depends on no fitted weight, or too little to matter.
    gates: Tensor

    @classmethod
    def of(cls, jobs: Sequence[tuple[Thicket, list[Thicket]]], weights: Weights) -> "Matched":
        rows, word, candidate = [], 0, 0
        for number, (question, passages) in enumerate(jobs):
            query, own = Model(question, weights).query, question.tables.words
            parts = measured(query, question, passages)
            best = best_parts(parts, weights.coefficients)
            pairs, kin = [], []
            for passage, part in zip(passages, best - (np.cumsum(parts.counts) - parts.counts), strict=True):
                found = match_parts(query, question, passage, [int(part)])[0].found.words
                found = found[found["kinship"] != Kinship.ANSWER]
                words, alike = found["question"].astype(int), found["kinship"] > Kinship.FAINT
                scales = query.topic[words, None]
                pairs.append(
                    (words + word, np.full(len(words), candidate), found["amounts"][:, _BY_TOPIC] / scales)
                )
                pair, label = labels_of(passage.tables.words[found["passage"][alike]]).nonzero()
                kin.append(((words[alike][pair] + word) * len(LABELS) + label, np.full(len(pair), candidate)))
                candidate += 1
            totals = parts.totals[best]
            totals[:, [*_BY_TOPIC, Measure.STATUS]] = 0
            asked = (
                salience_features(question, weights.idf),
                labels_of(own),
                own["kind"] > 0,
                np.full(len(own), number),
            )
            rows.append([*asked, *_joined(pairs), *_joined(kin), totals, parts.gates[best]])
            word += len(own)
        return cls(*(torch.from_numpy(c if c.dtype.kind == "i" else c.astype("f4")) for c in _joined(rows)))

    def word_weights(self, salience: Tensor) -> Tensor:
        odds = (self.salience @ salience).clamp(-30, 30).exp() * self.counts
        return odds / torch.zeros(len(odds)).index_add(0, self.question_of, odds)[self.question_of].clamp(
            min=1e-30
        )

    def logits(self, coefficients: Tensor, topic: Tensor, condition: Tensor, status: Tensor) -> Tensor:
        prices = torch.zeros(len(self.gates), len(Measure) + 1).index_add(
            1, torch.from_numpy(MEASURE_OF), self.gates[:, GATE_OF] * coefficients
        )
        amounts = self.pair_amounts * self.word_weights(topic).index_select(0, self.pair_words)[:, None]
        weighted = torch.zeros(len(prices), len(_BY_TOPIC)).index_add(0, self.pair_candidates, amounts)
        cells = self.labels @ status * self.word_weights(condition)[:, None]
        cells = cells.flatten().index_select(0, self.kin_cells)
        met = torch.zeros(len(prices)).index_add(0, self.kin_candidates, cells)
        fixed = (prices[:, :-1] * self.totals).sum(1) + prices[:, -1]
        return fixed + (prices[:, _BY_TOPIC] * weighted).sum(1) + prices[:, Measure.STATUS] * met


def _joined(rows: Sequence[Sequence[np.ndarray]]) -> list[np.ndarray]:
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def fit_words(
    matched: Matched,
    lists: Lists,
    start: Weights,
    prior: Weights,
    penalties: dict[str, float | np.ndarray],
    *,
    steps: int,
    further_loss: Callable[[dict[str, Tensor]], Tensor] | None = None,
) -> Weights:
    """Fit the fields that `penalties` names, each with a ridge towards the `prior`."""
    values = {name: getattr(start, name) for name in ("coefficients", "topic", "condition", "status")}
    ends = np.cumsum([values[name].size for name in penalties])

    def joined(weights: Weights) -> np.ndarray:
        return np.concatenate([getattr(weights, name).ravel() for name in penalties])

    def split(x: np.ndarray) -> dict[str, np.ndarray]:
        parts = zip(penalties, np.split(x, ends[:-1]), strict=True)
        return {name: part.reshape(values[name].shape) for name, part in parts}

    centre = joined(prior)
    ridge = np.concatenate(
        [np.broadcast_to(penalty, values[name].size) for name, penalty in penalties.items()]
    )
    unit = 1 / np.sqrt(ridge)  # In these units the problem is well conditioned.

    def objective(y: np.ndarray) -> tuple[float, np.ndarray]:
        fields = {
            name: torch.tensor(value, dtype=torch.float32, requires_grad=name in penalties)
            for name, value in (values | split(y * unit)).items()
        }
        logits = matched.logits(**fields)
        loss, slopes = lists.loss(logits.detach().double().numpy())
        further = further_loss(fields) if further_loss else torch.zeros(())
        (logits @ torch.from_numpy(slopes).float() + further).backward()
        gradient, shift = (
            np.concatenate([np.asarray(fields[name].grad).ravel() for name in penalties]),
            y - centre / unit,
        )
        return loss + further.item() + shift @ shift / 2, gradient * unit + shift

    bounds = [
        b
        for name in penalties
        for b in (BOUNDS if name == "coefficients" else [(None, None)] * values[name].size)
    ]
    bounds = [(low and low / u, high and high / u) for (low, high), u in zip(bounds, unit, strict=True)]
    found = minimize(
        objective, joined(start) / unit, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxfun": steps}
    )
    return replace(start, **split(found.x * unit))  # type: ignore[arg-type]
