import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tests.test_reranker import PASSAGES, QUESTION
from thicket import InputError, Reranker, Weights
from thicket.meaning.idf import Idf
from thicket.scoring.features import FEATURES
from thicket.scoring.salience import SALIENCE


def test_weights_round_trip_with_their_own_idf(reranker, tmp_path):
    idf = Idf.from_thickets(map(reranker.analyse, PASSAGES))
    weights, path = reranker.weights.with_idf(idf), tmp_path / "weights.json"
    path.write_text(weights.to_json())
    scores = Reranker(encoder="none", weights=path).score(QUESTION, PASSAGES)
    assert scores == Reranker(encoder="none", weights=weights).score(QUESTION, PASSAGES)
    assert scores != reranker.score(QUESTION, PASSAGES)


@pytest.mark.parametrize(
    "change",
    [
        {"format": 99},
        {"features": {"luck": 1}},
        {"features": []},
        {"topic": {"idf": None}},
        {"status": {"labels": "luck", "step": 1, "prices": "AA=="}},
        {"idf": "?"},
    ],
)
def test_damaged_weights_are_refused(reranker, tmp_path, change):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps(json.loads(reranker.weights.to_json()) | change))
    with pytest.raises(InputError, match=r"weights\.json"):
        Weights.load(path)


@pytest.fixture
def released(tmp_path):
    """Written by `thicket-eval train --rarity` of release 0.1.0, on the example FAQ."""
    return Path(shutil.copy(Path(__file__).with_name("weights_format_1.json"), tmp_path))


def test_format_1_keeps_its_idf_table_and_each_surviving_weight(released):
    before = released.read_bytes()
    weights, old = Weights.load(released), json.loads(before)
    assert weights.idf.to_text() == old["rarity"]
    assert weights.compatibility._asdict() == old["compatibility"]
    assert weights.topic[SALIENCE.index("idf")] == old["salience"]["rarity"]
    assert weights.topic[SALIENCE.index("modifier")] == old["salience"]["modifier"]
    subgraph = weights.coefficients[list(FEATURES).index("subgraph")]
    assert subgraph == pytest.approx(np.mean(old["evidence"]["subgraph weight"]))
    assert released.read_bytes() == before


def test_format_1_ranks_and_says_once_what_is_gone_and_how_to_retrain(released, caplog):
    for _ in range(2):
        assert Reranker(weights=released).rerank(QUESTION, PASSAGES)[0].index == 1
    (record,) = caplog.records
    assert "brevity" in record.message and "thicket-eval train" in record.message


def test_format_1_without_vector_weights_is_for_no_encoder(released):
    content = json.loads(released.read_bytes())
    vectors = [name for name in content["evidence"] if "vector" in name or name == "close paragraph"]
    content["evidence"] |= {name: [0, 0] for name in vectors}
    released.write_text(json.dumps(content))
    assert Reranker(encoder="none", weights=released).rerank(QUESTION, PASSAGES)[0].index == 1
