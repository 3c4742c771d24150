"""What a plain install says when a job needs an extra."""

import sys

import pytest
from thicket_eval.cli import app
from typer.testing import CliRunner

from thicket import InputError, ModelError, Reranker
from thicket.syntax.parser import COMPACT_MODELS


@pytest.mark.parametrize("parser", ["stanza:default", str(COMPACT_MODELS)])
def test_a_stanza_parser_names_its_extra(monkeypatch, parser):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(ModelError, match=r"pip install '\.\[stanza\]'"):
        Reranker(parser=parser, encoder="none").analyse("It leaks.")


def test_scoring_the_parser_names_its_extra(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "udtools", None)
    with pytest.raises(InputError, match=r"pip install '\.\[benchmarks\]'"):
        CliRunner().invoke(app, ["components", str(tmp_path), "--only", "parser"], catch_exceptions=False)
