import random

import pytest
from thicket_eval.benchmarks.suites.contrast import KINDS, WRITTEN
from thicket_eval.training.rewrites import exclusion, rewrites
from thicket_eval.training.scenarios import parse_scenario, read_scenarios
from thicket_eval.training.twin import windows_only

BLOCK = """# role | gym
p If {you|we} cancel, {there is a fee|it is free}.
q {I|You} called it off.
q1 I *cannot come*.
q2 The door *was locked*."""


def test_a_scenario_gives_each_side_its_texts_and_their_cues():
    first, second = parse_scenario(BLOCK).items()
    assert (
        first.passages == second.passages == ("If you cancel, there is a fee.", "If we cancel, it is free.")
    )
    assert (first.questions, first.cues) == (("I called it off.", "You called it off."), ("I", "You"))
    assert (second.questions, second.cues) == (
        ("I cannot come.", "The door was locked."),
        ("cannot come", "was locked"),
    )


@pytest.mark.parametrize(
    ("line", "fault"), [("q The same.", "of their own"), ("q {I|You left.", "stray mark")]
)
def test_a_faulty_scenario_is_refused(line, fault):
    with pytest.raises(ValueError, match=fault):
        parse_scenario(f"{BLOCK}\n{line}")


def test_every_written_scenario_reads():
    kinds = {scenario.kind for path in WRITTEN.glob("train-*.txt") for scenario in read_scenarios(path)}
    assert kinds == set(KINDS) - {"number"}


def test_a_rewrite_swaps_source_and_goal(reranker):
    parse = reranker.analyse("The clerk moved the files from the cellar to the attic.").parse
    (item,) = [item for item in rewrites(parse, random.Random(0)) if item.kind == "direction"]
    assert item.passages[1] == "The clerk moved the files from the attic to the cellar."
    assert item.cues == ("the attic", "the cellar")


def test_each_request_rules_out_the_other_page():
    item = exclusion(("Tea", "Coffee"), ("On tea.", "On coffee."), random.Random(0))
    assert "Coffee" in item.cues[0] and "Tea" in item.cues[1]
    assert all(cue in question for cue, question in zip(item.cues, item.questions, strict=True))


def test_the_twin_keeps_the_windows_and_loses_the_graph(reranker):
    thicket = reranker.analyse("I did not cancel the order. You cancelled it.")
    whole, twin = thicket.tables, windows_only(thicket).tables
    assert len(whole.edges) and whole.words["status"].any()
    assert not (len(twin.edges) or len(twin.arcs) or twin.words["status"].any() or twin.words["head"].any())
    assert twin.words["cues"].any() and (twin.word_vectors == whole.word_vectors).all()
