import json
import random
import sys

import numpy as np
import pytest
from scipy.optimize import check_grad
from thicket_eval.training import ranker
from thicket_eval.training.fitting import SIGNS, Lists, fit_coefficients

from thicket import Reranker, Weights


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
        np.column_stack([grades, -grades]), lists, np.zeros(2), 1.0, np.ones(2)
    )
    assert useful > 0 == forbidden


def test_the_recipe_refits_on_the_open_sets_alone(tmp_path, monkeypatch):
    things = ["kettle", "ladder", "radio", "lamp", "drill", "sofa"]
    for name in ("stackexchange", "orsharc", "paws"):
        folder = tmp_path / name
        (folder / "qrels").mkdir(parents=True)
        (folder / "candidates").mkdir()
        passages = [{"_id": t, "text": f"The {t} stands in a shed. It is broken."} for t in things]
        questions = [{"_id": t, "text": f"Is the {t} broken?"} for t in things]
        for file, rows in (("corpus.jsonl", passages), ("queries.jsonl", questions)):
            (folder / file).write_text("\n".join(map(json.dumps, rows)))
        (folder / "qrels/train.tsv").write_text(
            "query-id\tcorpus-id\tscore\n" + "".join(f"{t}\t{t}\t1\n" for t in things)
        )
        lines = [f"{q} Q0 {t} 1 1 x\n" for q in things for t in random.Random(0).sample(things, 6)]
        (folder / "candidates/train.run").write_text("".join(lines))
    monkeypatch.setattr(
        sys, "argv", ["ranker", str(tmp_path), "--open-only", "--output", str(tmp_path / "out")]
    )
    ranker.main()
    weights = Weights.load(tmp_path / "out/no-encoder.json")
    assert not weights.uses_encoder and Weights.load(tmp_path / "out/default.json").uses_encoder
    assert (weights.coefficients * SIGNS >= 0).all()
    results = Reranker(encoder="none", weights=weights).rerank(
        "Is the oven broken?", ["A sofa.", "The oven is broken."]
    )
    assert results[0].index == 1
