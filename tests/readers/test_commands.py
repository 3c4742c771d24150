import json
import sys
from unicodedata import normalize

import pytest

from thicket.cli import main

SHEET = "id,text,notes\na,The café opens at nine.,Ask the duty manager\nb,The café sells crème brûlée.,\n"


@pytest.fixture
def thicket(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THICKET_ENCODER", "none")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["thicket", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        assert not ended.value.code
        return capsys.readouterr()

    return run


def test_every_command_says_once_what_it_read(thicket, file):
    file("faq.csv", SHEET)
    file("q.tsv", "1\tWhen does it open?\n")
    file("in.run", "1 Q0 a 1 2 x\n")
    said = "Read 2 passages from faq.csv: id from 'id', text from 'text'. Text left out: 'notes'.\n"
    for line in (
        "search faq.csv opens",
        "index faq.csv --store store --workers 1",
        "search faq.csv opens --store store",
        "rerank --corpus faq.csv --queries q.tsv --run in.run",
    ):
        out, err = thicket(*line.split())
        assert err.count(said) == 1 and "Read " not in out


def test_decomposed_accents_rank_alike(thicket, file):
    found = []
    for form in ("NFC", "NFD"):
        path, question = file(f"{form}.csv", normalize(form, SHEET)), normalize(form, "café crème brûlée")
        found.append(json.loads(thicket("search", str(path), question, "--json").out))
    assert found[0] == found[1]
    assert {hit["id"]: hit["bm25_rank"] for hit in found[0]} == {"b": 1, "a": 2}
