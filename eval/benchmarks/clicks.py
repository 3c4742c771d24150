"""Check the correction for position on simulated clicks: `python -m thicket_eval.benchmarks.clicks SET`.

Users see BM25's top ten of a judged set. They look at rank k with the chance 1/k^exponent, and click what
they look at far more often if it is relevant. The judgments then say what the clicks ought to show.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from thicket import Reranker, Weights
from thicket.readers import Qrels, Run
from thicket.readers.clicks import Clicks
from thicket.scoring.features import FEATURES

from ..bootstrap import paired_bootstrap
from ..markdown import print_table
from ..relevance.clicks import LOOKS, PositionBias, click_grades, position_bias, possible_grades
from ..relevance.commands.train import DEFAULT_STRENGTH
from ..relevance.comparison import ALPHA
from ..relevance.doubts import doubts
from ..relevance.inputs import Inputs
from ..relevance.measures import measured, ranked
from ..relevance.task import Task
from ..relevance.training import Features, fit_clicks, gather, ranking, train_weights

SHOWN = 10
CLICK_CHANCE = {True: 0.8, False: 0.05}  # By relevance, once a passage is looked at.
_MEASURE = "ClickDCG@10"
# Searches for each question, the true exponent, and how far results stray from their ranks between searches.
_LOGS = [(1, 1.0, 0.0), (20, 1.0, 0.0), (20, 0.5, 0.0), (20, 2.0, 0.0), (20, 0.5, 1.0), (20, 2.0, 1.0)]


def simulated(
    shown: Run, qrels: Qrels, searches: int, exponent: float, churn: float, generator: np.random.Generator
) -> dict[str, Clicks]:
    log = {}
    for question, scores in shown.items():
        passages, log[question] = list(scores), Clicks()
        ranks = np.arange(1, len(passages) + 1)
        chances = np.array([CLICK_CHANCE[qrels[question].get(passage, 0) > 0] for passage in passages])
        for _ in range(searches):
            order = np.argsort(ranks + generator.normal(0, churn, len(ranks)))
            clicks = generator.random(len(ranks)) < chances[order] * ranks**-exponent
            for rank, (number, click) in enumerate(zip(order.tolist(), clicks.tolist(), strict=True), 1):
                log[question].shown[passages[number], rank] += 1
                log[question].clicked[passages[number], rank] += click
    return log


def true_grades(shown: Run, qrels: Qrels) -> Qrels:
    """What endless clicks would give, if every rank were looked at."""
    return {
        question: {p: round(LOOKS * CLICK_CHANCE[qrels[question].get(p, 0) > 0]) for p in scores}
        for question, scores in shown.items()
    }


def gains(qrels: Qrels, before: Run, after: Run, measure: str = _MEASURE) -> np.ndarray:
    return measured([measure], qrels, after)[measure] - measured([measure], qrels, before)[measure]


def _estimates(task: Task, shown: Run, after: Run, repeats: int) -> Iterator[list[str]]:
    before = {question: ranked(scores) for question, scores in task.candidates.run.items()}
    truth = gains(true_grades(shown, task.qrels), before, after).mean()
    judged = gains(task.qrels, before, after, "nDCG@10").mean()
    print(f"{task.name}, {len(shown):,} questions. Re-ranking changes nDCG@10 by {judged:+.3f}.\n")
    yield [
        *("Searches a question", "True exponent", "Ranks vary", "Exponent used", "True change"),
        *("Raw clicks", "Corrected", "Its spread", "Better, worse: raw", "Better, worse: corrected"),
    ]
    for searches, exponent, churn in _LOGS:
        generator, used = np.random.default_rng(0), []
        means, verdicts = np.zeros((2, repeats)), np.zeros((2, repeats))
        for n in range(repeats):
            log = simulated(shown, task.qrels, searches, exponent, churn, generator)
            used.append(position_bias(log))
            for row, bias in enumerate((PositionBias(0), used[-1])):
                test = paired_bootstrap(gains(click_grades(log, bias), before, after), resamples=1000)
                means[row, n], verdicts[row, n] = test.mean, np.sign(test.mean) * (test.p < ALPHA)
            if doubts(possible_grades(log, used[-1]), {"bm25": before, "ours": after}, _MEASURE, 0).flaws:
                verdicts[1, n] = 0
        yield [
            *(str(searches), str(exponent), "yes" if churn else "no"),
            f"{np.mean([bias.exponent for bias in used]):.2f}",
            *(f"{change:+.3f}" for change in (truth, *means.mean(1))),
            f"{means[1].std():.3f}",
            *(f"{(row > 0).sum()}, {(row < 0).sum()}" for row in verdicts),
        ]


def _training(
    task: Task, shown: Run, features: Features, priors: Mapping[str, Weights]
) -> Iterator[list[str]]:
    """Held-out nDCG@10 by the real judgments, which training never sees."""
    yield ["Starting weights", "Searches a question", "Untrained", "Raw clicks", "Corrected"]
    rank = partial(ranking, task, features)
    for name, prior in priors.items():
        for searches in (1, 20):
            log = simulated(shown, task.qrels, searches, 1.0, 0.0, np.random.default_rng(0))
            runs = [rank(prior, list(features))]
            for bias in (PositionBias(0), position_bias(log)):
                clicked = replace(task, qrels=click_grades(log, bias))
                trained = train_weights(
                    clicked, features, prior, DEFAULT_STRENGTH, 0, rank=rank, fit=fit_clicks
                )
                runs.append(trained.held_out)
            means = (measured(["nDCG@10"], task.qrels, run)["nDCG@10"].mean() for run in runs)
            yield [name, str(searches), *(f"{mean:.3f}" for mean in means)]


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("dataset", help="a BEIR folder, or example")
    command.add_argument("--store", type=Path, help="folder that keeps analyses")
    command.add_argument("--questions", type=int, default=500)
    command.add_argument("--repeats", type=int, default=20, help="logs to simulate for each row")
    command.add_argument("--train", action="store_true", help="also train on the clicks")
    options = command.parse_args()
    whole = Inputs(options.dataset, usual_splits=("dev",)).load()
    asked = list(islice((q for q in whole.questions if whole.candidates.run[q]), options.questions))
    task = replace(
        whole, questions={q: whole.questions[q] for q in asked}, qrels={q: whole.qrels[q] for q in asked}
    )
    shown = {q: dict(islice(ranked(task.candidates.run[q]).items(), SHOWN)) for q in asked}
    reranker = Reranker(store=options.store)
    shipped = reranker.weights
    features, _ = gather(task, reranker, shipped, lambda steps: None)
    print_table(_estimates(task, shown, ranking(task, features, shipped, asked), options.repeats))
    if options.train:
        blank = replace(shipped, coefficients=np.zeros(len(FEATURES)))
        print_table(_training(task, shown, features, {"shipped": shipped, "all zero": blank}))


if __name__ == "__main__":
    main()
