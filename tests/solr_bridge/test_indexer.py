"""`thicket-solr index` fills the local store or a companion, and never changes the operator's collection."""

import base64
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
import requests

from solr_bridge.client import Solr
from solr_bridge.companion import HANDLER, Companion
from solr_bridge.indexing import destinations, indexer
from thicket import InputError, Reranker
from thicket.limits import PASSAGE_CHARACTERS

from .conftest import DEPTH, DOCUMENTS, analyses, ids, index
from .servers import SolrServer, new_name, wait_until

FEW = DOCUMENTS[-10:]


@pytest.fixture
def collection(solr, scratch):
    solr.empty(scratch)
    solr.add(scratch, FEW)
    return scratch


def state(solr, collection):
    """Every document with its `_version_`, and the schema."""
    documents = solr.ask(f"{collection}/select", q="*:*", rows=10_000, sort="id asc")["response"]["docs"]
    assert all(document["_version_"] for document in documents)
    return documents, solr.ask(f"{collection}/schema")["schema"]


def entries(solr, companion, source):
    found = solr.ask(f"{companion}/{HANDLER}", q=f"source:{source}", rows=10_000)["response"]["docs"]
    return {entry["key"]: entry for entry in found}


def cold_site(new_site, solr, collection, companion):
    return new_site(solr, collection, Reranker(encoder="none"), companion=companion)


def test_the_default_changes_nothing_in_solr_and_warms_the_sidecar(solr, collection, new_site, tmp_path):
    solr.add(collection, [{"id": "huge", "text": "x " * PASSAGE_CHARACTERS}, {"id": "bare"}])
    before = state(solr, collection)
    told = index(solr, collection, "--store", tmp_path)
    assert f"({len(FEW) + 1} newly analysed)" in told
    assert "'huge'" in told
    assert "1 of them have no text" in told
    assert "(0 newly analysed)" in index(solr, collection, "--store", tmp_path)
    assert state(solr, collection) == before

    site = new_site(solr, collection, Reranker(encoder="none", store=tmp_path))
    assert site.search().headers["X-Thicket-Order"] == "thicket"
    assert analyses(site).keys() == {"hit"}


def test_the_store_drops_what_the_collection_no_longer_holds(solr, collection, tmp_path):
    gone, changed, kept = (document["text"] for document in FEW[-3:])
    index(solr, collection, "--store", tmp_path)
    solr.ask(f"{collection}/update", {"delete": FEW[-3]["id"]})
    solr.add(collection, [{"id": FEW[-2]["id"], "text": "It is new."}])
    assert "(1 newly analysed, 2 dropped)" in index(solr, collection, "--store", tmp_path)
    assert Reranker(encoder="none", store=tmp_path).analyser.missing([gone, changed, kept]) == [gone, changed]


def test_sidecars_share_the_companion(solr, companion, new_site):
    before = state(solr, solr.faq), entries(solr, companion, solr.faq)
    assert before[1].keys() == {document["id"] for document in DOCUMENTS}
    assert "(0 newly analysed)" in index(solr, solr.faq, "--companion", companion)
    assert (state(solr, solr.faq), entries(solr, companion, solr.faq)) == before
    site = cold_site(new_site, solr, solr.faq, companion)
    assert ids(site.search()) == site.expected()[:10]
    assert analyses(site) == {"field": DEPTH}


def test_copies_of_one_text_do_not_crowd_out_the_analysis_of_another(solr, collection, companion):
    texts = ["It is warm.", "It is cold."]
    solr.add(collection, [{"id": f"copy{n}", "text": texts[n == 15]} for n in range(30)])
    index(solr, collection, "--companion", companion)
    version = Reranker(encoder="none").analyser.version
    assert Companion(Solr(solr.url), companion).analyses(version, texts).keys() == set(texts)


def test_an_update_chain_that_rewrites_documents_never_runs(standalone):
    def rewriting(conf):
        chain = """<updateRequestProcessorChain name="rewriting" default="true">
            <processor class="solr.processor.SignatureUpdateProcessorFactory">
              <str name="signatureField">signature_s</str><bool name="overwriteDupes">true</bool>
              <str name="fields">text</str>
            </processor>
            <processor class="solr.TimestampUpdateProcessorFactory">
              <str name="fieldName">at_dt</str>
            </processor>
            <processor class="solr.RunUpdateProcessorFactory"/>
          </updateRequestProcessorChain></config>"""
        config = conf / "solrconfig.xml"
        text = config.read_text().replace("update.autoCreateFields:true", "update.autoCreateFields:false")
        config.write_text(text.replace("</config>", chain))

    documents = [{**document, "_text_": "unstored"} for document in FEW]
    collection = standalone.create(documents, edit=rewriting)
    before = state(standalone, collection)
    index(standalone, collection, "--companion", new_name())
    assert state(standalone, collection) == before
    assert standalone.ask(f"{collection}/select", q="unstored")["response"]["numFound"] == len(FEW)


def test_the_companion_follows_changes_and_deletions(solr, collection, companion):
    index(solr, collection, "--companion", companion)
    before, others = entries(solr, companion, collection), entries(solr, companion, solr.faq)
    deleted, changed, grown, *kept = (document["id"] for document in reversed(FEW))
    solr.ask(f"{collection}/update", {"delete": deleted})
    texts = {changed: "It is new.", grown: "x " * PASSAGE_CHARACTERS, "added": "So is this."}
    solr.add(collection, [{"id": id_, "text": text} for id_, text in texts.items()])
    theirs = state(solr, collection)
    assert "(2 newly analysed, 2 dropped)" in index(solr, collection, "--companion", companion)
    after = entries(solr, companion, collection)
    assert after.keys() == {changed, "added", *kept}
    assert {id_ for id_ in after if after[id_] == before.get(id_)} == set(kept)
    assert (state(solr, collection), entries(solr, companion, solr.faq)) == (theirs, others)


def test_no_byte_stays_of_what_the_companion_drops(solr, collection, companion):
    solr.add(collection, [{"id": f"flat{n}", "text": f"Flat {n} is warm."} for n in range(60)])
    index(solr, collection, "--companion", companion)
    before = entries(solr, companion, collection)
    marks = [base64.b64decode(before[key]["analysis"])[:16] for key in ("flat1", "flat2")]

    def cores():
        return [
            core for name, core in solr.ask("admin/cores")["status"].items() if name.startswith(companion)
        ]

    def traces():
        found = set()
        for path in (path for core in cores() for path in Path(core["dataDir"]).rglob("*")):
            with suppress(OSError):  # A folder, or a file that Solr has just removed.
                found.update(filter(path.read_bytes().__contains__, marks))
        return found

    assert traces() == set(marks)
    solr.ask(f"{collection}/update", {"delete": "flat1"})
    solr.add(collection, [{"id": "flat2", "text": "It is new."}])
    index(solr, collection, "--companion", companion)
    assert {core["index"]["deletedDocs"] for core in cores()} == {0}
    wait_until(lambda: not traces(), 20)


def test_a_stale_or_damaged_analysis_is_recomputed(solr, collection, companion, new_site, reranker):
    texts = {name: f"The contractor came to the {name} flat." for name in ("sound", "stale", "damaged")}
    solr.empty(collection)
    solr.add(collection, [{"id": id_, "text": text} for id_, text in texts.items()])
    index(solr, collection, "--companion", companion)
    entry = entries(solr, companion, collection)["damaged"]
    blob = bytearray(base64.b64decode(entry["analysis"]))
    blob[-9] ^= 1
    solr.ask(f"{companion}/update", [{**entry, "analysis": base64.b64encode(blob).decode()}], commit="true")
    solr.add(collection, [{"id": "stale", "text": "I lost a day of work."}])
    site = cold_site(new_site, solr, collection, companion)
    response = site.search()
    assert analyses(site) == {"field": 1, "stale": 1, "missing": 1}
    site.reranker = reranker
    assert ids(response) == site.expected()


def test_an_interrupted_run_resumes(solr, collection, companion, monkeypatch):
    solr.add(collection, [{"id": each["id"], "text": f"Flat {n} is cold."} for n, each in enumerate(FEW)])
    written, part_values = count(), destinations.part_values

    def interrupting(thicket):
        if next(written) == 6:
            raise KeyboardInterrupt
        return part_values(thicket)

    monkeypatch.setattr(indexer, "_ENTRIES_AT_ONCE", 4)
    monkeypatch.setattr(destinations, "part_values", interrupting)
    assert "Indexed" not in index(solr, collection, "--companion", companion)
    assert f"({len(FEW) - 4} newly analysed" in index(solr, collection, "--companion", companion)


def test_a_long_page_is_found_by_its_last_part_until_it_loses_it(solr, collection, companion, reranker):
    ending = "Astronomers photograph distant galaxies and comets through telescopes. " * 25
    vector = reranker.analyse("Which telescope shows a comet?").tables.vector.tolist()
    near = "The telescope lens in the loft is dusty, so the landlord sends a cleaner."
    for text, nearest in [
        ("Tulips bloom beside quiet ponds in spring. " * 40 + ending, "page"),
        ("Tulips.", "near"),
    ]:
        solr.add(collection, [{"id": "page", "text": text}, {"id": "near", "text": near}])
        index(solr, collection, "--companion", companion)
        assert Companion(Solr(solr.url), companion).nearest([collection], vector, 1) == [nearest]


def test_an_alias_over_two_collections_one_with_a_router_field(cloud, new_site):
    routed = cloud.create(
        [{**each, "shelf_s": str(n)} for n, each in enumerate(FEW)], **{"router.field": "shelf_s"}
    )
    plain, alias, companion = cloud.create(DOCUMENTS[:10], numShards=1), new_name(), new_name()
    cloud.ask("admin/collections", action="CREATEALIAS", name=alias, collections=f"{plain},{routed}")
    before = state(cloud, plain), state(cloud, routed)
    with pytest.raises(InputError, match="not a companion"):
        index(cloud, plain, "--companion", alias)
    assert "(20 newly analysed)" in index(cloud, alias, "--companion", companion)
    assert (state(cloud, plain), state(cloud, routed)) == before
    site = cold_site(new_site, cloud, alias, companion)
    assert ids(site.search()) == site.expected()[:10]
    assert analyses(site).keys() == {"field"}
    assert FEW[-1]["id"] in ids(site.search(q="repair a flat", thicket_require="context"))

    cloud.ask("admin/collections", action="CREATEALIAS", name=alias, collections=companion)
    assert site.search(q="*:*").status_code == 404, "An alias does not lead to the companion."


def test_no_sidecar_serves_a_companion(solr, companion, new_site):
    for settings, status in [({"companion": companion}, 403), ({}, 404)]:
        address = new_site(solr, **settings).address
        for handler in ("select", "query"):
            assert requests.get(f"{address}/solr/{companion}/{handler}?q=*:*").status_code == status


def test_a_name_that_is_not_ours_is_refused(solr, collection):
    before = state(solr, collection)
    with pytest.raises(InputError, match="not a companion"):
        index(solr, solr.faq, "--companion", collection)
    assert state(solr, collection) == before


def test_on_dask(standalone):
    distributed = pytest.importorskip("distributed")
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    collection, companion = standalone.create(FEW), new_name()
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        told = index(
            standalone, collection, "--companion", companion, "--scheduler", cluster.scheduler_address
        )
        assert cluster.scheduler.n_tasks
    assert f"({len(FEW)} newly analysed)" in told
    assert len(entries(standalone, companion, collection)) == len(FEW)


@pytest.mark.parametrize(
    ("more", "env", "cause"),
    [
        (["--analysis-field", "thicket"], {}, "--analysis-field is gone.*--companion"),
        (["--context-field", "contexts"], {}, "--context-field is gone"),
        ([], {"THICKET_SOLR_CONNECTED_FIELD": "parts"}, "--connected-field is gone"),
        (["--field", "nowhere"], {}, "no field nowhere"),
        (["--field", "_text_"], {}, "does not store"),
        (["--companion", "../faq"], {}, "not a collection name"),
    ],
)
def test_wrong_options_are_refused(standalone, more, env, cause):
    with pytest.raises(InputError, match=cause):
        index(standalone, standalone.faq, *more, env=env)


def test_fields_of_the_first_release_stay_blank_until_they_are_dropped(solr, collection, companion, new_site):
    kind, field = {"name": "thicket_analysis"}, {"name": "analysis"}
    added = {
        "add-field-type": {**kind, "class": "solr.BinaryField"},
        "add-field": {**field, "type": kind["name"]},
    }
    solr.ask(f"{collection}/schema", added, updateTimeoutSecs=120)
    solr.add(collection, [{**document, "analysis": "c2VjcmV0"} for document in FEW])
    index(solr, collection, "--companion", companion)
    site = new_site(solr, collection, companion=companion)
    asking_for_it = [
        {},
        {"fl": "*,score"},
        {"fl": "id ana*"},
        {"sort": "id asc"},
        {"json": "{fields: ['*']}"},
        {"json": "{params: {fl: 'id,a*'}}"},
    ]
    for parameters in asking_for_it:
        ours, theirs = (ask(**parameters).json()["response"]["docs"] for ask in (site.search, site.direct))
        assert {document["analysis"] for document in ours} == {""}, parameters
        assert {name for each in ours for name in each} == {name for each in theirs for name in each}
    assert site.search(fl="id").json()["response"]["docs"][0].keys() == {"id"}
    assert "c2VjcmV0" not in site.search(wt="xml").text + site.search(wt="csv").text

    solr.add(collection, FEW)  # The upgrade step of the changelog.
    solr.ask(
        f"{collection}/schema", {"delete-field": field, "delete-field-type": kind}, updateTimeoutSecs=120
    )
    assert "analysis" not in site.direct().text
    assert "(0 newly analysed)" in index(solr, collection, "--companion", companion)


def test_shards_and_replicas_on_two_nodes(cloud, new_site, tmp_path):
    second, companion = SolrServer("cloud", tmp_path), new_name()
    try:
        second.start(ZK_HOST=f"127.0.0.1:{cloud.port + 1000}")
        collection = cloud.create(DOCUMENTS, nodes=[second.node], replicationFactor=2)
        index(cloud, collection, "--companion", companion)
        cluster = cloud.ask("admin/collections", action="CLUSTERSTATUS")["cluster"]
        assert [len(shard["replicas"]) for shard in cluster["collections"][companion]["shards"].values()] == [
            2,
            2,
        ]
        site = cold_site(new_site, second, collection, companion)
        assert ids(site.search(rows=100)) == site.expected()
        assert analyses(site) == {"field": DEPTH}
        for name in (collection, companion):
            cloud.ask("admin/collections", action="DELETE", name=name)
    finally:
        second.stop()
