import json
import sys
from typing import NamedTuple

import pytest
from thicket_eval.cli import main

PASSAGES = {
    "boiler": "The boiler heats the water. If it stops, an engineer will repair it today.",
    "keys": "Lost keys are replaced at the office. A locksmith opens the door at night.",
    "bins": "The bins are emptied on Monday. Old furniture is collected by a van.",
    "rent": "Rent is paid monthly. The office sends a reminder when it is late.",
    "pets": "A dog needs written permission. Cats and fish are always welcome.",
}
QUESTIONS = {
    "1": "My boiler has stopped and the water is cold. Can an engineer from the office repair it?",
    "2": "I lost my keys. Who opens the door at night?",
    "3": "When is the rent paid? I had a reminder from the office.",
}
ANSWERS = {"1": "boiler", "2": "keys", "3": "rent"}


class Ended(NamedTuple):
    status: int | str
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.status
        return json.loads(self.out)


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """thicket-eval in an empty folder. An error's status is its message."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THICKET_ENCODER", "none")

    def run(line, *more):
        monkeypatch.setattr(sys, "argv", ["thicket-eval", *line.split(), *map(str, more)])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ended(ended.value.code or 0, *capsys.readouterr())

    return run


def write_run(path, lists):
    lines = (
        f"{q} Q0 {p} {n} {-n} test\n" for q, passages in lists.items() for n, p in enumerate(passages, 1)
    )
    path.write_text("".join(lines))


def write_texts(path, texts):
    path.write_text("".join(json.dumps({"_id": key, "text": text}) + "\n" for key, text in texts.items()))


@pytest.fixture
def desk(tmp_path):
    """A BEIR folder named desk."""
    folder = tmp_path / "desk"
    (folder / "qrels").mkdir(parents=True)
    write_texts(folder / "corpus.jsonl", PASSAGES)
    write_texts(folder / "queries.jsonl", QUESTIONS)
    rows = "".join(f"{question}\t{passage}\t1\n" for question, passage in ANSWERS.items())
    (folder / "qrels" / "dev.tsv").write_text("query-id\tcorpus-id\tscore\n" + rows)
    return folder


def gaps(report):
    return {gap["kind"]: gap["ids"] for gap in report["gaps"]}


def mean(report, system, measure="MRR"):
    return report["systems"][system]["measures"][measure]["mean"]
