import sys

import pytest

from thicket.cli import main

from . import fakes


@pytest.fixture(autouse=True)
def default_store(tmp_path, monkeypatch):
    """Redirected, so that no test meets the user's own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.delenv("THICKET_STORE", raising=False)
    return tmp_path / "data" / "parse-thicket"


@pytest.fixture
def analysed():
    fakes.ANALYSED.clear()
    return fakes.ANALYSED


@pytest.fixture
def thicket(tmp_path, monkeypatch, capsys):
    """Runs the command here, without an encoder, and returns its output or its error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("THICKET_ENCODER", "none")

    def call(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["thicket", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        out, call.messages = capsys.readouterr()
        if not fails:
            assert not ended.value.code
            return out
        assert out == "" and ended.value.code.startswith("Error: ") and "\n" not in ended.value.code
        return ended.value.code

    return call
