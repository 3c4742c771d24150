import pytest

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
