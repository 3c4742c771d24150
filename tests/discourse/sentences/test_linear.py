import random
import zlib

import numpy as np
import pytest
from thicket_eval.training.linear import fit_binary, fit_classifier, fit_ranker

from thicket.errors import ModelError
from thicket.syntax.linear import Linear, feature_keys

EXAMPLES = [["bias", "red"], ["bias", "green"], ["bias", "blue"]] * 5


def test_feature_hashes_are_the_same_in_every_process():
    assert feature_keys([["123456789"]]).tolist() == [0xCBF43926]  # The check value of CRC-32.


def test_scores_agree_with_zlib_and_a_dictionary():
    rng = random.Random(0)
    features = ["".join(rng.choices("ab é中😀", k=rng.randint(0, 4))) for _ in range(300)]
    known = {zlib.crc32(each.encode()): rng.randint(-127, 127) for each in features[::3]}
    keys, weights = zip(*sorted(known.items()), strict=True)
    model = Linear(np.array(keys, np.uint32), np.array(weights, np.int8)[:, None], 0.5)
    examples = [rng.choices(features, k=rng.randint(0, 20)) for _ in range(100)]
    expected = [sum(known.get(zlib.crc32(each.encode()), 0) for each in row) / 2 for row in examples]
    assert model.scores(examples)[:, 0].tolist() == expected


def test_binary_scores_agree_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    table = rng.random((300, 8)) < 0.4
    answers = table @ rng.normal(size=8) + rng.logistic(size=300) > 0
    examples = [[str(column) for column in np.flatnonzero(row)] for row in table]
    expected = LogisticRegression(fit_intercept=False).fit(table, answers).decision_function(table)
    assert fit_binary(examples, answers).scores(examples)[:, 0] == pytest.approx(expected, abs=0.05)


def test_a_saved_classifier_predicts_its_labels(tmp_path):
    fit_classifier(EXAMPLES, ["stop", "go", "swim"] * 5).save(tmp_path / "model.npz")
    assert Linear.load(tmp_path / "model.npz").predict([["blue", "new"], ["red"]]) == ["swim", "stop"]


def test_a_ranker_prefers_the_right_candidate():
    red, green, blue = fit_ranker([(EXAMPLES[:3], {1})] * 5).scores(EXAMPLES[:3])[:, 0]
    assert green > max(red, blue)


def test_unknown_features_and_empty_examples_score_nothing():
    model = fit_binary(EXAMPLES, [True, False, False] * 5)
    red = model.scores([["red"]]).item()
    assert red and model.scores([[], ["red"], ["\udce9"], []])[:, 0].tolist() == [0, red, 0, 0]
    assert not len(model.scores([]))


def test_a_damaged_model_is_a_one_line_error(tmp_path):
    (tmp_path / "model.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(ModelError, match="Reinstall"):
        Linear.load(tmp_path / "model.npz")
