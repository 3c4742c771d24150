"""The corpus readers, the baseline and the recipe, on files written here in the corpora's formats."""

import json

import numpy as np
import pytest
from thicket_eval.benchmarks.components.alignment import evaluate
from thicket_eval.benchmarks.components.alignment_corpora import ISTS_SETS, ists
from thicket_eval.training.alignment import fit

from thicket.syntax.parser import load_parser

GOLD = """<sentence id="1" status="">
<alignment>
1 2 <==> 1 2 // EQUI // 5 // The boy <==> the boy
3 <==> 3 // EQUI // 5 // rides <==> rode
4 5 6 <==> 4 5 // SPE1_FACT // 4 // a red bicycle <==> a bicycle
7 <==> 6 // OPPO // 4 // uphill <==> downhill
0 <==> 7 // NOALI // NIL // -not aligned- <==> .
</alignment>
</sentence>
"""


@pytest.fixture
def data(tmp_path):
    pair = {"source": "the boy rode home", "target": "the boy cycled home", "sureAlign": "0-0 1-1 2-2 3-3"}
    files = {"edinburgh/test.sure.json": json.dumps([pair])}
    for name in ISTS_SETS:
        stem = f"ists/test/STSint.testinput.{name}"
        files[f"{stem}.wa"] = GOLD
        files[f"{stem}.sent1.chunk.txt"] = "[ The boy ] [ rides ] [ a red bicycle ] [ uphill ]\n"
        files[f"{stem}.sent2.chunk.txt"] = "[ the boy ] [ rode ] [ a bicycle ] [ downhill ] [ . ]\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_ists_types_become_relations(data, analyse):
    pair = next(ists(data, "test", analyse))
    assert pair.links == {(0, 0): "equals", (1, 1): "restates", (2, 2): "specifies", (3, 3): "none"}


def test_baseline_figures_are_those_worked_by_hand(data):
    figures = evaluate(data, load_parser(), "test")
    assert (figures["greedy_words_precision"], figures["greedy_words_recall"]) == (100, 75)
    assert (figures["greedy_micro_f"], figures["greedy_macro_f"]) == (80, 40)
    assert figures["words_recall"] == figures["chunks_specifies_f"] == 100


def test_merged_networks_learn_from_unscaled_features():
    features = np.random.default_rng(0).random((1000, 2)) * (100, 1) + (50, 0)
    labels = (features[:, 0] > 100) ^ (features[:, 1] > 0.5)
    network = fit([(features, labels)], width=16, members=2, epochs=150, decay=0.001)
    assert np.mean((network.probability(features) > 0.5) == labels) > 0.9
