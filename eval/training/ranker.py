"""Fit the ranker's weights: `python -m thicket_eval.training.ranker DATA/ranking [--open-only]`."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from thicket import Reranker, Weights
from thicket.cli.console import tell
from thicket.matching.product import Compatibility
from thicket.scoring.catalogue import EVIDENCE, PARAGRAPH_VECTOR, SALIENCE
from thicket.scoring.comparison import Comparison
from thicket.scoring.weights import WEIGHTS_FILES

from ..benchmarks.suites.judged import Judged, stacked
from ..benchmarks.suites.sets import SETS
from .fitting import Lists, calibrated, fit_coefficients
from .hard_negatives import NAME as HARD_NEGATIVES
from .hard_negatives import hard_negatives

# How much each set counts. Small and noisy sets count less; these and the penalties were chosen on dev.
IMPORTANCE = {
    "stackexchange": 1.3,
    "orsharc": 1.0,
    "semeval2016-a": 0.9,
    "semeval2016-b": 0.3,
    "semeval2016-c": 0.5,
    "wikiqa": 0.7,
    "trecqa": 0.25,
    "paws": 0.5,
    HARD_NEGATIVES: 0.3,
}
TRAINING_SETS = [name for name in IMPORTANCE if name in SETS]
PENALTY = 0.05  # On a coefficient times the spread of its evidence among one question's candidates.
VECTOR_PENALTY = 0.3  # Times that: the paragraph vector carries over to new domains best.
SALIENCE_PENALTY = 0.01
SALIENCE_PRIOR = np.array([{"rarity": 1.0, "not common": 1.5}.get(name, 0.0) for name in SALIENCE])
IS_VECTOR = np.repeat([kind.part == PARAGRAPH_VECTOR for kind in EVIDENCE.values()], 2)
NEEDS_ARCS = np.repeat([kind.needs_arcs for kind in EVIDENCE.values()], 2)
_STEP = 0.05


class Training:
    """The training sets, and fits to them."""

    def __init__(self, sets: Sequence[Judged], reranker: Reranker) -> None:
        self.sets = [
            *sets,
            hard_negatives([judged for judged in sets if SETS[judged.name].commercial], reranker),
        ]
        importance = np.concatenate(
            [[IMPORTANCE[s.name] / len(s.questions)] * len(s.questions) for s in self.sets]
        )
        grades = [question.grades for judged in self.sets for question in judged.questions]
        self.lists = Lists.of(grades, importance / importance.sum())
        # Reworded copies are no sample of what a search finds, so they have no say in what a score means.
        searched = [s.name not in ("paws", HARD_NEGATIVES) for s in self.sets for _ in s.questions]
        self.searches = Lists.of(grades, importance * searched)

    def comparisons(self, weights: Weights) -> list[Comparison]:
        return [comparison for judged in self.sets for comparison in judged.comparisons(weights)]

    def coefficients(self, evidence: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        spread = self.lists.spread(evidence[:, ::2] + evidence[:, 1::2]).repeat(2) + 0.02
        penalty = PENALTY * spread**2 * np.where(IS_VECTOR, VECTOR_PENALTY, 1)
        return fit_coefficients(evidence * allowed, self.lists, np.zeros(len(allowed)), penalty)

    def salience(self, comparisons: list[Comparison], weights: Weights, allowed: np.ndarray) -> np.ndarray:
        """One Gauss-Newton step: the logits are taken as linear in the salience, near its present value."""

        def logits(salience: np.ndarray) -> np.ndarray:
            return stacked(comparisons, salience) @ weights.coefficients

        now, steps = logits(weights.salience), np.eye(len(allowed))[allowed] * _STEP
        slopes = np.column_stack([(logits(weights.salience + step) - now) / _STEP for step in steps])
        salience = weights.salience.copy()
        offset = now - slopes @ salience[allowed]
        signs = np.zeros(len(steps))
        salience[allowed] = fit_coefficients(
            slopes, self.lists, SALIENCE_PRIOR[allowed], SALIENCE_PENALTY, signs, offset
        )
        return salience

    def fit(self, *, encoder: bool, arcs: bool = True, compatibility: Compatibility | None = None) -> Weights:
        """Coefficients and salience in turn. Without `arcs`, nothing that needs one is used."""
        allowed = (encoder | ~IS_VECTOR) & (arcs | ~NEEDS_ARCS)
        weights = Weights(allowed * 1.0, SALIENCE_PRIOR, compatibility or Compatibility())
        comparisons = self.comparisons(weights)
        weights = replace(
            weights, coefficients=self.coefficients(stacked(comparisons, weights.salience), allowed)
        )
        weights = replace(
            weights, salience=self.salience(comparisons, weights, arcs | ~np.array([*SALIENCE.values()]))
        )
        evidence = stacked(self.comparisons(weights), weights.salience)
        return replace(
            weights, coefficients=calibrated(self.coefficients(evidence, allowed), evidence, self.searches)
        )

    def compatibility(self, weights: Weights) -> Compatibility:
        """Learned through the matching: each factor in turn is moved, and every subgraph is found again."""

        def loss(factors: Compatibility) -> float:
            evidence = stacked(self.comparisons(replace(weights, compatibility=factors)), weights.salience)
            return self.lists.loss(evidence @ self.coefficients(evidence, ~IS_VECTOR))[0]

        best, lowest = weights.compatibility, loss(weights.compatibility)
        for name, value in weights.compatibility._asdict().items():
            for tried in (value / 2, (1 + 2 * value) / 3):
                factors = best._replace(**{name: round(tried, 2)})
                if (result := loss(factors)) < lowest - 1e-4:
                    best, lowest = factors, result
                    break
        return best


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder of judged sets")
    command.add_argument("--store", type=Path, help="folder that keeps analyses between runs")
    command.add_argument("--open-only", action="store_true", help="use only sets that allow commercial use")
    command.add_argument(
        "--output", type=Path, default=WEIGHTS_FILES[True].parent, help="folder for the two files"
    )
    options = command.parse_args()
    reranker = Reranker(store=options.store)
    names = [name for name in TRAINING_SETS if SETS[name].commercial or not options.open_only]
    training = Training([Judged.load(options.data, name, "train", reranker) for name in names], reranker)
    compatibility = training.compatibility(training.fit(encoder=False))
    options.output.mkdir(parents=True, exist_ok=True)
    for encoder, shipped in WEIGHTS_FILES.items():
        path = options.output / shipped.name
        path.write_text(
            training.fit(encoder=encoder, compatibility=compatibility).to_json(), encoding="utf-8"
        )
        tell(f"Wrote {path}.")


if __name__ == "__main__":
    main()
