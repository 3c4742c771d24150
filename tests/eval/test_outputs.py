import sys
from pathlib import Path

import pytest

from thicket import Reranker
from thicket.cli import main

from .conftest import PASSAGES, QUESTIONS, write_run

QRELS = "desk/qrels/dev.tsv"
RERANK = "rerank --corpus desk --queries desk --run a.run"


@pytest.fixture(autouse=True)
def _files(command, desk):
    for name in "abc":
        write_run(Path(f"{name}.run"), dict.fromkeys(QUESTIONS, PASSAGES))
    Path("link.csv").symlink_to(QRELS)
    Path("kb").mkdir()
    Path("kb/boiler.html").write_text("<!doctype html><p>Boilers")
    Path("w.json").write_text(Reranker(encoder="none").weights.to_json())
    Path("mine/runs").mkdir(parents=True)
    write_run(Path("mine/runs/bm25.run"), {"1": ["pets"]})


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"run desk --csv {QRELS}", "is an input"),
        ("run desk --csv link.csv", "is an input"),
        ("run desk --html desk/corpus.jsonl", "is an input"),
        ("run desk --corpus kb --html kb/boiler.html", "is an input"),
        ("run desk --csv same --html same", "would both write"),
        ("run desk --output mine", "which thicket-eval did not write"),
        (f"compare --qrels {QRELS} --html a.run b.run c.run", "a.run, which is not an HTML page"),
        (f"compare --qrels {QRELS} --csv a.run b.run", "a.run, which is not a table"),
        (f"compare --qrels {QRELS} a.run b.run --csv ./b.run", "is an input"),
        ("train desk --output desk/queries.jsonl", "is an input"),
        ("train desk --weights w.json --output w.json", "is an input"),
        ("train desk --output a.run", "not a weights file"),
    ],
)
def test_an_evaluation_destroys_no_file(command, line, message):
    before = everything()
    assert message in command(line).status
    assert everything() == before


@pytest.mark.parametrize(
    "line",
    [
        f"{RERANK} -o a.run",
        f"{RERANK} -o desk/corpus.jsonl",
        f"{RERANK} -o desk/queries.jsonl",
        f"{RERANK} -o {QRELS}",
        "explain why because --html a.run",
    ],
)
def test_nor_does_the_main_command(monkeypatch, line):
    before = everything()
    monkeypatch.setattr(sys, "argv", ["thicket", *line.split()])
    with pytest.raises(SystemExit, match="would overwrite"):
        main()
    assert everything() == before


def test_a_reused_folder_loses_its_stale_runs_and_nothing_else(command):
    def runs():
        return {path.stem for path in Path("out/runs").iterdir()}

    reports = "--output out --csv each.csv --html page.html"
    assert command(f"run desk --method thicket --method bm25 {reports}").status == 0
    write_run(Path("out/runs/production.run"), {"1": ["pets"]})
    assert "is an input" in command("run desk --run out/runs/thicket.run --output out").status
    assert command(f"run desk --run out/runs/bm25.run {reports}").status == 0
    assert runs() == {"bm25", "first-stage", "thicket", "production"}
    assert command("run desk --run a.run --output out").status == 0
    assert runs() == {"first-stage", "thicket", "production"}
    Path("out/report-unjudged.csv").write_text("question_id,passage_id,question,passage,grade\n1,pets,,,0\n")
    assert "would overwrite" in command("run desk --output out").status
