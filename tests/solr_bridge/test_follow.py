"""`thicket-solr index --follow`, and the lag that the sidecar reports."""

import subprocess
import time
from functools import partial

import pytest

from solr_bridge.client import Solr
from solr_bridge.indexing.destinations import CompanionCollection, LocalStore
from solr_bridge.indexing.follower import Follower
from solr_bridge.indexing.indexer import Indexer
from solr_bridge.indexing.source import Source
from thicket import Reranker

from .conftest import DOCUMENTS, FIELDS, analyses, ids, metric
from .servers import COMMAND, ROOT, wait_until

FEW = [{"id": each["id"], "text": each["text"]} for each in DOCUMENTS[:5]]
ASKED = {"q": None, "thicket_q": "Furnace thermostat chilly?"}


def lag(site):
    return metric(site.address, f'thicket_index_lag_seconds{{collection="{site.collection}"}}')


@pytest.fixture
def following(solr, scratch, request, new_site, tmp_path):
    """A follower that a test steps by hand, and a sidecar that shares no memory with it."""
    solr.empty(scratch)
    solr.add(scratch, FEW)
    client, analyser = Solr(solr.url), Reranker(encoder="none", store=tmp_path).analyser
    companion = request.getfixturevalue("companion") if solr.mode == "cloud" else None
    kind = partial(CompanionCollection, name=companion) if companion else LocalStore
    follower = Follower(
        Indexer(Source(client, scratch, FIELDS), kind(client, scratch, analyser), analyser, workers=1)
    )
    follower.start(lambda steps: None)
    return follower, new_site(solr, scratch, Reranker(encoder="none", store=tmp_path), companion=companion)


def test_after_an_edit_to_every_page_the_sidecar_analyses_nothing(following):
    follower, site = following
    assert len(ids(site.search(**ASKED))) == len(FEW)
    assert follower.step().documents == 0, "An idle collection is not read."
    site.solr.ask(f"{site.collection}/update", {"delete": FEW[0]["id"]})
    edited = [{**each, "text": f"{each['text']} It was revised."} for each in FEW[1:]]
    site.solr.add(site.collection, [*edited, {"id": "new", "text": "Bleed a cold radiator."}])
    began = time.time()
    assert follower.step().written == len(FEW)
    assert 0 < lag(site) <= time.time() - began + 0.001
    expected = {"new", *(each["id"] for each in edited)}
    assert set().union(*follower.indexer.destination.held()) == expected
    wait_until(lambda: set(ids(site.search(**ASKED))) == expected, 20)
    assert not analyses(site).keys() & {"missing", "stale"}


def test_while_it_rests_from_a_whole_pass_it_still_takes_edits(following, monkeypatch):
    follower, site = following
    monkeypatch.setattr("solr_bridge.indexing.follower._REST", 10**6)
    monkeypatch.setattr("solr_bridge.indexing.follower._OVERLAP", -1)
    site.solr.ask(f"{site.collection}/update", {"delete": FEW[0]["id"]}, commit="true")
    assert follower.step().dropped == 1
    site.solr.add(site.collection, [{"id": FEW[1]["id"], "text": "It is new."}])
    tally = follower.step()
    assert (tally.documents, tally.written) == (1, 1)
    assert lag(site) < lag(site), "It grows while no follower runs."


def test_the_command_outlasts_a_lost_collection_and_ends_on_sigterm(standalone, tmp_path):
    name = standalone.create(FEW)
    settings = f'solr = "{standalone.url}"\ncollection = ["{name}"]\nfield = "text"\nstore = "store"\n'
    (config := tmp_path / "thicket.toml").write_text(f"{settings}[index]\nfollow = true\ninterval = 0.1")
    command = [*COMMAND, "index", "--config", config, "--encoder", "none", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=ROOT) as process:

        def tells(words):
            assert any(words in line for line in process.stderr)

        try:
            tells("Following changes")
            standalone.ask("admin/cores", action="UNLOAD", core=name)
            tells("falling behind")
            standalone.ask("admin/cores", action="CREATE", name=name)
            tells("up to date")
            standalone.add(name, [{"id": "new", "text": "It is new."}])
            tells("1 new or changed")
        finally:
            process.terminate()
        assert process.wait(60) == 0
    assert Reranker(encoder="none", store=tmp_path / "store").analyser.missing(["It is new."]) == []
