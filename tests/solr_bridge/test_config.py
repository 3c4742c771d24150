"""`--config`: settings from a TOML file."""

import pytest

from solr_bridge.cli import configured
from thicket import InputError

from .servers import ROOT

FILE = """
# Caf\u00e9 help centre
solr = "http://127.0.0.1:8983/solr"
field = ["title", "text"]
collection = "faq"
store = "analyses"
depth = 30
follow = true

[serve]
depth = 40
raw-q = true
no_playground = true
deadline = 1

[index]
solr-timeout = 900
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_commands_table_adds_to_the_shared_settings(tmp_path, encoding, newline):
    (path := tmp_path / "thicket.toml").write_text(FILE, encoding, newline=newline)
    settings = configured(path)
    assert (settings.fields, settings.collections) == (("title", "text"), ("faq",))
    assert (settings.depth, settings.deadline, settings.solr_timeout) == (40, 1, 30)
    assert settings.raw_q and not settings.playground
    assert str(settings.model["store"]) == str(tmp_path / "analyses")


def test_the_shipped_file_is_read():
    assert configured(ROOT / "deploy/thicket-solr.toml").fields == ("title", "text")


def test_the_environment_beats_the_file(tmp_path, monkeypatch):
    (path := tmp_path / "thicket.toml").write_text(FILE)
    monkeypatch.setenv("THICKET_SOLR_DEPTH", "7")
    assert configured(path).depth == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"fields = ['text']", "unknown setting 'fields'. Did you mean field"),
        (b"[index]\nport = 1", "unknown setting 'port'"),
        (b"[server]\nport = 1", "unknown setting 'server'"),
        (b"config = 'other.toml'", "unknown setting 'config'"),
        (b"depth = 0", "wrong value for depth"),
        (b"depth = 1.5", "wrong value for depth"),
        (b"raw-q = 'maybe'", "wrong value for raw-q"),
        (b"port = [1, 2]", "one value"),
        (b"port = 1\nsolr: here", "not TOML.*line 2"),
        (b"# caf\xe9", "not UTF-8"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, cause):
    (path := tmp_path / "thicket.toml").write_bytes(text)
    with pytest.raises(InputError, match=rf"thicket\.toml .*{cause}"):
        configured(path)
