import json

import pytest
import typer
from thicket_eval.benchmarks.components.command import components
from thicket_eval.benchmarks.components.contexts import agreement
from typer.testing import CliRunner

from tests.written import written_parse
from thicket.errors import InputError
from thicket.syntax.conllu import to_conllu

TREE = to_conllu(
    written_parse(
        "If/IN/3/mark it/PRP/3/nsubj rains/VBZ/5/advcl ,/,/3/punct bring/VB/0/root boots/NNS/5/obj "
        "and/CC/8/cc coats/NNS/6/conj ././5/punct"
    )
)
CARB = "Ada grows beans and Bo sells fish ."
FILES = {
    "ud-ewt/test.conllu": TREE,
    "gum/open/test.conllu": TREE.replace(
        "start_char=0|", "Discourse=contingency-condition:1->2:0:_|"
    ).replace("start_char=14|", "Discourse=ROOT:2:0|"),
    "desse/test.complex": "We cooked and they washed the dishes.\n",
    "desse/test.simple": "We cooked. They washed the dishes.\n",
    "carb/test.tsv": f"{CARB}\tgrows\tAda\tbeans\n{CARB}\tsells\tBo\tfish\n",
}


@pytest.fixture
def run(tmp_path):
    for name, content in FILES.items():
        (path := tmp_path / "linguistic" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
    app = typer.Typer()
    app.command()(components)
    return lambda *options: CliRunner().invoke(app, [str(tmp_path), *options], catch_exceptions=False).stdout


def test_each_layer_is_scored_against_its_gold(run):
    names = "clauses", "contexts", "rhetoric", "context_search"
    clauses, contexts, rhetoric, search = json.loads(
        run("--json", *(f"--only={name}" for name in names))
    ).values()
    assert (clauses["gold_clauses"], clauses["span_f1"]) == (1, 100)
    assert (contexts["gold_constituents"], contexts["learned_f1"], contexts["desse_learned_agreement"]) == (
        2,
        100,
        100,
    )
    assert (rhetoric["gold_units"], rhetoric["relation_f1"], rhetoric["attachment_baseline_f1"]) == (
        2,
        100,
        0,
    )
    assert (search["pairs"], search["sentence_precision"], search["learned_precision"]) == (15, 40, 100)


def test_the_table_names_the_component_and_split(run):
    assert run("--only", "clauses").startswith("clauses (test)\n  span_precision")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "verbs"], "Choose from parser"),
        (["--split", "train"], "dev or test"),
        (["--only", "clauses", "--split", "dev"], r"needs .*dev\.conllu"),
    ],
)
def test_bad_input_names_the_way_out(run, options, message):
    with pytest.raises(InputError, match=message):
        run(*options)


def test_a_sentence_left_over_lowers_agreement():
    assert agreement(["it rains", "we stay"], ["We stay."]) == pytest.approx(2 / 3)
