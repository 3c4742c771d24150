import json
import subprocess
import sys
from xml.etree import ElementTree

import networkx as nx
import pytest
from typer.testing import CliRunner

from thicket import InputError, LimitError
from thicket.cli import app
from thicket.explain.render import thicket_dict
from thicket.syntax.conllu import from_conllu

from .examples import CONTROLS, MARKUP

TEXT = (
    "Hello! Maria bought a kettle in Paris, but it does not whistle. She asked the shop. Who can repair it?"
)
EXPLAIN = "explain", "--encoder", "none"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False).stdout


def test_parse_shows_every_layer(reranker):
    layers = json.loads(run("parse", TEXT))
    assert layers == thicket_dict(reranker.analyse(TEXT))
    for name in ("sentences", "words", "clauses", "units"):
        assert layers[name] and all(
            TEXT[part["start"] : part["end"]] == part["text"] for part in layers[name]
        )
    marks = {word["text"]: word["marks"] for word in layers["words"]}
    assert "negated" in marks["whistle"] and "modal" in marks["repair"] and "place" in marks["Paris"]
    assert {"coreference", "rhetoric"} <= {arc["kind"] for arc in layers["arcs"]}
    assert {"greets", "states", "asks"} == {unit["function"] for unit in layers["units"]}
    assert "ask" in [action["verb"] for action in layers["actions"]]
    assert any("Maria asked the shop" in context["text"] for context in layers["contexts"])
    assert layers["answer_type"] == "person"


def test_parse_shows_status_labels_quantities_and_parts():
    text = "If the parcel weighs over 2 kg, we cannot send it."
    layers = json.loads(run("parse", text))
    status = {word["text"]: word["status"] for word in layers["words"]}
    assert "condition" in status["weighs"] and "denied" in status["send"] and "above" in status["2"]
    (quantity,) = layers["quantities"]
    assert quantity["text"] == "2" and quantity["low"] > 0 and quantity["high"] is None
    assert [part["text"] for part in layers["parts"]] == [text]
    node = nx.parse_graphml(run("parse", text, "--format", "graphml")).nodes[str(quantity["word"])]
    assert (node["status"].split(), node["part"], node["low"]) == (status["2"], 0, quantity["low"])
    assert "high" not in node


def test_other_formats_read_back(reranker):
    analysed = reranker.analyse(TEXT)
    assert from_conllu(run("parse", "-", "--format", "conllu", stdin=TEXT)).heads == analysed.parse.heads
    graph = nx.parse_graphml(run("parse", TEXT, "--format", "graphml"))
    assert [form for _, form in graph.nodes(data="form")] == list(analysed.parse.forms)
    assert graph.number_of_edges() == analysed.to_networkx().number_of_edges()
    assert ElementTree.fromstring(run("parse", TEXT, "--format", "svg")).tag.endswith("svg")


@pytest.mark.parametrize("text", ["", f"A {MARKUP} and {CONTROLS} b."], ids=["empty", "markup"])
def test_odd_text_keeps_every_format_valid(text):
    assert json.loads(run("parse", text))["text"] == text
    assert "\x1b" not in run("parse", text, "--format", "conllu")
    for name in ("graphml", "svg"):
        assert ElementTree.fromstring(run("parse", text, "--format", name)).tag.endswith(name)


def test_parse_leaves_the_encoder_alone(monkeypatch):
    monkeypatch.setattr(
        "thicket.analysis.pipeline.load_encoder", lambda *_: pytest.fail("The encoder was used.")
    )
    assert json.loads(run("parse", "It works."))["words"]


def test_explain_prints_what_the_api_gives(reranker, tmp_path):
    explanation, page = reranker.explain("Who bought a kettle?", TEXT), tmp_path / "why.html"
    assert run(*EXPLAIN, "Who bought a kettle?", "-", stdin=TEXT) == f"{explanation}\n"
    told = run(*EXPLAIN, "Who bought a kettle?", TEXT, "--json", "--html", page)
    assert json.loads(told) == explanation.to_dict()
    assert explanation._repr_html_() in page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "stdin", "error", "message"),
    [
        ((" ", "A passage."), None, InputError, "question is empty"),
        (("-", "-"), "text", InputError, "holds one text"),
        (("Why?", "-"), b"caf\xe9", InputError, "not UTF-8"),
        (("Why?", "-"), "x" * 300_001, LimitError, "limit is 300,000"),
    ],
    ids=["empty", "two dashes", "encoding", "limit"],
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, arguments, stdin, error, message):
    with pytest.raises(error, match=message):
        run(*EXPLAIN, *arguments, "--html", tmp_path / "why.html", stdin=stdin)
    assert not list(tmp_path.iterdir())


def test_help_imports_nothing_heavy():
    code = "import sys, thicket.cli.explain, thicket.cli.parse; print({'numpy', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
