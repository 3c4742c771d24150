import pytest
from thicket_eval.benchmarks.components.coreference import conll_scores
from thicket_eval.benchmarks.components.reference_gold import everyday, tagged_names


def test_conll_scores_of_a_worked_example():
    scores = conll_scores([(["abc", "defg"], ["ab", "cd", "fghi"])])
    b_recall, b_precision = (5 / 3 + 5 / 4) / 7, (2 + 1 + 1) / 8
    assert scores["muc_f1"] == pytest.approx(40)
    assert scores["b_cubed_f1"] == pytest.approx(200 * b_recall * b_precision / (b_recall + b_precision))
    assert scores["ceaf_e_f1"] == pytest.approx(52)


def test_conll_score_runs_from_nothing_to_everything():
    assert conll_scores([(["ab", "cd"], [])])["conll_f1"] == 0
    assert conll_scores([(["ab", "cd"], ["cd", "ab"])])["conll_f1"] == pytest.approx(100)


def test_everyday_splits_are_disjoint_and_hold_no_labels():
    texts = [text for split in ("train", "dev", "test") for text, _ in everyday(split)]
    assert len(texts) == len(set(texts)) > 0
    assert not any("#" in text for text in texts)


def test_tags_become_spans_of_the_raw_text(tmp_path):
    file = tmp_path / "names.iob2"
    file.write_text(
        "# text = Ask Jo Lee, Leeds\n1\tAsk\tO\n2\tJo\tB-PER\n3\tLee\tI-PER\n4\t,\tO\n5\tLeeds\tB-LOC\n"
    )
    assert list(tagged_names(file, 1)) == [("Ask Jo Lee, Leeds", {(4, 10): "PER", (12, 17): "LOC"})]
