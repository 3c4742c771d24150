from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from thicket_eval.relevance.commands.train import DEFAULT_STRENGTH
from thicket_eval.relevance.measures import per_question
from thicket_eval.relevance.task import Candidates, Task
from thicket_eval.relevance.training import folds, ranking, train_weights

from thicket import Reranker, Weights
from thicket.scoring.features import FEATURES
from thicket.scoring.weights import default_weights


def taste_for(feature):
    return np.array([name == feature for name in FEATURES], float)


PRIOR = replace(default_weights("none"), coefficients=taste_for("meaning"))


def invented(taste, questions):
    """Random features, judged by a user whose weights are `taste`, or at random."""
    generator = np.random.default_rng(0)
    features = {f"q{n}": generator.normal(0, 1, (10, len(FEATURES))) for n in range(questions)}
    run = {q: {f"{q}-{n}": 0.0 for n in range(10)} for q in features}
    best = {
        q: generator.integers(10) if taste is None else (rows @ taste).argmax()
        for q, rows in features.items()
    }
    qrels = {q: {f"{q}-{n}": 1} for q, n in best.items()}
    return Task("", dict.fromkeys(run, "?"), qrels, Candidates("", "", run, {}), []), features


def trained(task, features, strength):
    return train_weights(task, features, PRIOR, strength, seed=0, rank=partial(ranking, task, features))


def mrr(task, run):
    return per_question("MRR", task.qrels, run).mean()


def test_fifty_questions_teach_another_taste():
    task, features = invented(taste_for("stem"), 50)
    held_out = trained(task, features, DEFAULT_STRENGTH).held_out
    assert mrr(task, held_out) > mrr(task, ranking(task, features, PRIOR, list(features))) + 0.1


def test_a_questions_own_judgments_never_shape_its_held_out_ranking():
    task, features = invented(None, 12)
    first = trained(task, features, 0.01)
    task.qrels["q0"] = {list(first.held_out["q0"])[-1]: 3}
    second = trained(task, features, 0.01)
    assert list(second.held_out["q0"]) == list(first.held_out["q0"])
    assert second.weights.to_json() != first.weights.to_json()


def test_questions_with_one_answer_share_a_fold():
    task, _ = invented(None, 20)
    task.qrels.update({question: {"shared": 1} for question in ("q1", "q7", "q12")})
    parts = folds(task, list(task.questions), seed=0)
    assert sorted(question for part in parts for question in part) == sorted(task.questions)
    assert any({"q1", "q7", "q12"} <= part for part in parts)


def test_trained_weights_are_small_repeatable_and_taken_everywhere(command):
    line = "train example --depth 10 --store store"
    ended = command(f"{line} --rarity --json")
    assert list(ended.json["systems"]) == ["untrained", "trained"]
    written = Path("weights.json").read_text()
    assert len(written) < 30_000
    assert "weights.json exists" in command(line).status
    assert command(f"{line} --rarity --output again.json").status == 0
    assert Path("again.json").read_text() == written
    idf = Weights.load("weights.json").idf
    rent, mattress = idf.of(Reranker(encoder="none").analyse("rent mattress"))
    assert rent < mattress == 1
    seen = command("run example --depth 10 --store store --weights weights.json")
    assert seen.status == 0 and "No verdict on thicket: its weights were fitted to these" in seen.out
    untrained = command("run example --depth 10 --store store --json").json["systems"]["thicket"]["measures"]
    assert untrained["MAP"]["mean"] == pytest.approx(
        ended.json["systems"]["untrained"]["measures"]["MAP"]["mean"]
    )


def test_no_gain_is_said_plainly(command):
    assert "no gain" in command("train example --depth 3 --strength 1000000").out


def test_too_few_questions_are_refused(command, desk):
    assert "training needs 10" in command("train desk").status
    assert not Path("weights.json").exists()
