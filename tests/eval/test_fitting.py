import json
import random
import sys

import numpy as np
import pytest
import torch
from scipy.optimize import check_grad
from thicket_eval.benchmarks.suites.contrast import Item, all_right
from thicket_eval.training import ranker
from thicket_eval.training.fitting import Lists, fit_coefficients
from thicket_eval.training.word_fitting import Matched

from thicket import Reranker, Weights
from thicket.scoring.features import FEATURES


def random_lists(rng):
    grades = [rng.integers(0, 3, rng.integers(1, 7)) for _ in range(30)]
    return Lists.of(grades, rng.random(30)), np.concatenate(grades)


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_is_that_of_the_loss(seed):
    rng = np.random.default_rng(seed)
    lists, grades = random_lists(rng)
    assert (
        check_grad(lambda z: lists.loss(z)[0], lambda z: lists.loss(z)[1], rng.normal(size=len(grades)))
        < 1e-5
    )


def test_a_coefficient_never_takes_a_forbidden_sign():
    lists, grades = random_lists(np.random.default_rng(0))
    useful, forbidden = fit_coefficients(
        np.column_stack([grades, -grades]), lists, np.zeros(2), 1.0, [(0, None)] * 2
    )
    assert useful > 0 == forbidden


THINGS = ["kettle", "ladder", "radio", "lamp", "drill", "sofa", "oven", "desk", "fan", "sink", "bed", "tap"]


def write_data(data):
    for name in (*ranker.SEARCHES, "paws"):
        folder = data / "ranking" / name
        (folder / "qrels").mkdir(parents=True)
        (folder / "candidates").mkdir()
        passages = [{"_id": t, "text": f"The {t} stands in a shed. It is broken."} for t in THINGS]
        questions = [{"_id": t, "text": f"Is the {t} broken?"} for t in THINGS]
        for file, rows in (("corpus.jsonl", passages), ("queries.jsonl", questions)):
            (folder / file).write_text("\n".join(map(json.dumps, rows)))
        (folder / "qrels/train.tsv").write_text(
            "query-id\tcorpus-id\tscore\n" + "".join(f"{t}\t{t}\t1\n" for t in THINGS)
        )
        lines = [f"{q} Q0 {t} 1 1 x\n" for q in THINGS for t in random.Random(0).sample(THINGS, len(THINGS))]
        (folder / "candidates/train.run").write_text("".join(lines))


def cancelled(thing):
    questions = f"I cancelled the {thing}.", f"You cancelled the {thing}."
    passages = f"If you cancel the {thing}, there is a fee.", f"If we cancel the {thing}, there is a refund."
    return Item("role", thing, questions, passages, ("I cancelled", "You cancelled"))


def test_the_recipe_learns_that_the_askers_i_is_the_passages_you(tmp_path, monkeypatch):
    write_data(tmp_path)
    things = [f"{kind} {thing}" for kind in ("old", "new", "big") for thing in THINGS]
    monkeypatch.setattr(
        ranker, "contrast_items", lambda data, held_out: list(map(cancelled, things[held_out::2]))
    )
    monkeypatch.setattr(
        sys, "argv", ["ranker", str(tmp_path), str(tmp_path / "cache"), "--output", str(tmp_path)]
    )
    ranker.main()
    assert Weights.load(tmp_path / "default.json").encoder == "compact"
    reranker, item = Reranker(encoder="none", weights=tmp_path / "no-encoder.json"), cancelled("boat")
    assert all_right([reranker.score(question, item.passages) for question in item.questions])
    signs = np.array([feature.sign for feature in FEATURES.values()])
    assert (reranker.weights.coefficients * signs >= 0).all()


def test_the_fit_sees_the_logits_that_the_scorer_gives(reranker):
    weights, item = reranker.weights, cancelled("2 kg parcel")
    jobs = [
        (reranker.analyse(question), list(map(reranker.analyse, item.passages)))
        for question in item.questions
    ]
    fields = (weights.coefficients, weights.topic, weights.condition, weights.status)
    logits = Matched.of(jobs, weights).logits(*(torch.tensor(field, dtype=torch.float32) for field in fields))
    assert logits.sigmoid().tolist() == pytest.approx(
        [s for job in jobs for s in reranker.score(*job)], abs=1e-4
    )
