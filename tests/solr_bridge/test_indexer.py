"""`thicket-solr index` fills the local store or Solr's fields, and never loses an operator's data."""

import base64
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from solr_bridge.cli import app
from solr_bridge.client import Solr
from solr_bridge.indexing.indexer import Indexer
from solr_bridge.settings import WrittenFields
from thicket import InputError, Reranker
from thicket.limits import PASSAGE_CHARACTERS

from .conftest import DEPTH, DOCUMENTS, FIELDS, ids, metric
from .servers import COMMAND, ROOT, SolrServer, wait_until

TO_FIELD = ("--analysis-field", "analysis")
PARTS = ("--context-field", "ctx", "--connected-field", "joined")


@pytest.fixture(scope="module")
def own_collection(solr):
    return solr.create([])


@pytest.fixture
def collection(solr, own_collection):
    solr.empty(own_collection)
    solr.add(own_collection, DOCUMENTS)
    return own_collection


def arguments(solr, collection, *more):
    source = ["--solr", solr.url, "--collection", collection, "--field", "title", "--field", "text"]
    return ["index", *source, "--encoder", "none", "--workers", "1", *map(str, more)]


def index(solr, collection, *more):
    return CliRunner().invoke(app, arguments(solr, collection, *more), catch_exceptions=False).output


def everything(solr, collection):
    documents = solr.ask(f"{collection}/select", q="*:*", rows=10_000)["response"]["docs"]
    return {document["id"]: document for document in documents}


def operators_part(documents):
    ours = ("analysis", "ctx", "joined", "_version_")
    return {id_: {name: each[name] for name in each if name not in ours} for id_, each in documents.items()}


def analyses(site):
    states = ("hit", "field", "stale", "missing")
    counts = {state: metric(site.address, f'thicket_analyses_total{{state="{state}"}}') for state in states}
    return {state: count for state, count in counts.items() if count}


def test_the_default_changes_nothing_in_solr_and_warms_the_sidecar(solr, collection, new_site, tmp_path):
    solr.add(collection, [{"id": "huge", "text": "x " * PASSAGE_CHARACTERS}, {"id": "bare"}])
    before = everything(solr, collection), solr.ask(f"{collection}/schema")["schema"]
    told = index(solr, collection, "--store", tmp_path)
    assert f"({len(DOCUMENTS) + 1} newly analysed)" in told
    assert "'huge'" in told
    assert "1 of them have no text" in told
    assert "(0 newly analysed)" in index(solr, collection, "--store", tmp_path)
    assert (everything(solr, collection), solr.ask(f"{collection}/schema")["schema"]) == before

    site = new_site(solr, collection, Reranker(encoder="none", store=tmp_path))
    assert site.search().headers["X-Thicket-Order"] == "thicket"
    assert analyses(site) == {"hit": DEPTH}


def test_sidecars_share_the_stored_field_and_blank_it(solr, collection, new_site):
    before = everything(solr, collection)
    assert "fl=*" in index(solr, collection, *TO_FIELD)
    after = everything(solr, collection)
    assert operators_part(after) == operators_part(before)
    assert all(document["analysis"] for document in after.values())
    assert "(0 newly analysed, 0 updated in Solr)" in index(solr, collection, *TO_FIELD)
    assert everything(solr, collection) == after

    site = new_site(solr, collection, Reranker(encoder="none"), written=WrittenFields("analysis"))
    assert ids(site.search()) == site.expected()[:10]
    assert analyses(site) == {"field": DEPTH}
    asking_for_it = [
        {},
        {"fl": "*,score"},
        {"fl": "id ana*"},
        {"fl": "id,analysis"},
        {"sort": "id asc"},
        {"json": '{"fields": ["*"]}'},
        {"json": '{"params": {"fl": "id,a*"}}'},
        {"json": "{limit: 3}"},
        {"json": "{fields: '*'}"},
        {"json": "{params: {fl: '*'}}"},
    ]
    for parameters in asking_for_it:
        ours, theirs = (ask(**parameters).json()["response"]["docs"] for ask in (site.search, site.direct))
        assert {document["analysis"] for document in ours} == {""}, parameters
        assert {name for each in ours for name in each} == {name for each in theirs for name in each}, (
            parameters
        )
    assert site.search(fl="id").json()["response"]["docs"][0].keys() == {"id"}
    blob = after[site.expected()[0]]["analysis"]
    assert blob in site.direct(wt="xml", rows=100).text
    assert blob not in site.search(wt="xml").text + site.search(wt="csv").text


def test_a_stale_or_corrupt_analysis_is_recomputed(solr, collection, new_site, reranker):
    index(solr, collection, *TO_FIELD)
    site = new_site(solr, collection, Reranker(encoder="none"), written=WrittenFields("analysis"))
    stored = everything(solr, collection)
    changed, corrupt, swapped, dropped, other = ids(site.direct())[:5]
    damaged = bytearray(base64.b64decode(stored[corrupt]["analysis"]))
    damaged[-9] ^= 1
    updates = [
        {"id": changed, "text": {"set": "The contractor came in the morning, and I lost a day of work."}},
        {"id": corrupt, "analysis": {"set": base64.b64encode(damaged).decode()}},
        {"id": swapped, "analysis": {"set": stored[other]["analysis"]}},
        {"id": dropped, "analysis": {"set": None}},
    ]
    solr.add(collection, updates)
    response = site.search()
    assert analyses(site) == {"field": DEPTH - 4, "stale": 3, "missing": 1}
    site.reranker = reranker
    assert ids(response) == site.expected()[:10]
    assert "(4 newly analysed, 4 updated in Solr)" in index(solr, collection, *TO_FIELD)


def test_a_write_never_undoes_or_revives_someone_elses(solr, collection):
    index(solr, collection, *TO_FIELD)
    solr.add(collection, DOCUMENTS)
    analyser, meddled = Reranker(encoder="none").analyser, []

    def meddle(_):
        if not meddled:
            meddled.append(solr.ask(f"{collection}/update", [{"id": "rent-due", "text": "Pay on Fridays."}]))
            solr.ask(f"{collection}/update", {"delete": "rent-date"})

    with ThreadPoolExecutor(2) as executor:
        written = WrittenFields("analysis")
        Indexer(Solr(solr.url), collection, FIELDS, written, analyser, executor=executor).fill_fields(meddle)
    after = everything(solr, collection)
    assert after.keys() == {document["id"] for document in DOCUMENTS} - {"rent-date"}
    assert (after["rent-due"]["text"], "title" in after["rent-due"]) == ("Pay on Fridays.", False)
    assert "(0 newly analysed, 0 updated in Solr)" in index(solr, collection, *TO_FIELD)


def test_a_killed_run_loses_nothing_and_resumes(solr, collection):
    many = [
        {"id": f"m{n:04}", "text": f"Flat {n} has a boiler. " + "It works. " * 6, "n_i": n}
        for n in range(800)
    ]
    solr.add(collection, many)
    before = everything(solr, collection)

    def written(id_):
        return "analysis" in solr.ask(f"{collection}/get", id=id_)["doc"]

    with subprocess.Popen([*COMMAND, *arguments(solr, collection, *TO_FIELD)], cwd=ROOT) as process:
        wait_until(lambda: process.poll() is not None or written("m0050"))
        assert process.poll() is None
        process.kill()
    assert not written("m0799")
    solr.add(collection, [])
    assert operators_part(everything(solr, collection)) == operators_part(before)
    done = sum("analysis" in document for document in everything(solr, collection).values())
    assert f"({len(before) - done} newly analysed" in index(solr, collection, *TO_FIELD)
    after = everything(solr, collection)
    assert operators_part(after) == operators_part(before)
    assert all("analysis" in document for document in after.values())


UNSAFE = {
    "not stored": (
        {"add-field": {"name": "secret", "type": "text_en", "stored": False}},
        {"secret": "x"},
        "secret",
    ),
    "hidden doc values": (
        {"add-field": {"name": "rank", "type": "pint", "stored": False, "useDocValuesAsStored": False}},
        {"rank": 3},
        "rank",
    ),
    "dynamic": ({}, {"colour_str": "red"}, "colour_str"),
    "the catch-all, filled directly": ({}, {"_text_": "hidden words"}, "_text_"),
    "stored copy target": ({"add-copy-field": {"source": "title", "dest": "text"}}, {}, "straight into text"),
    "copy of everything": ({"add-copy-field": {"source": "*", "dest": "_text_"}}, {}, "would copy analysis"),
    "nested": ({}, {"_childDocuments_": [{"id": "child", "text": "A reply."}]}, "nested documents"),
}


@pytest.mark.parametrize("case", UNSAFE)
def test_a_schema_that_would_lose_data_is_refused(solr, own_collection, case):
    commands, more, cause = UNSAFE[case]
    solr.empty(own_collection)
    for command, what in commands.items():
        solr.ask(f"{own_collection}/schema", {command: what})
    try:
        solr.add(own_collection, [{"id": "only", "text": "The one document is on one shard.", **more}])
        before = everything(solr, own_collection)
        for _ in range(3):  # Whichever shard Solr asks first.
            with pytest.raises(InputError, match=cause):
                index(solr, own_collection, *TO_FIELD)
        assert everything(solr, own_collection) == before
    finally:
        solr.empty(own_collection)
        for command, what in commands.items():
            named = {key: what[key] for key in ("name", "source", "dest") if key in what}
            solr.ask(f"{own_collection}/schema", {command.replace("add", "delete"): named})


def test_copied_fields_are_rebuilt(solr, collection):
    solr.add(collection, [{"id": "guessed", "text": "A shed.", "colour": "green"}])  # Solr adds colour_str.
    index(solr, collection, *TO_FIELD)
    assert solr.ask(f"{collection}/select", q="colour_str:green")["response"]["numFound"] == 1


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (["--analysis-field", "topic_s"], "of its own"),
        (["--context-field", "id"], "of its own"),
        (["--analysis-field", "text"], "two uses"),
        (["--field", "nowhere"], "no field nowhere"),
        (["--field", "_text_"], "does not store"),
    ],
)
def test_wrong_fields_are_refused(standalone, more, cause):
    with pytest.raises(InputError, match=cause):
        index(standalone, standalone.faq, *more)


def test_search_by_context(solr, own_collection, new_site, tmp_path):
    texts = {
        "one clause": "Maria painted the fence.",
        "one sentence": "Maria bought a ladder, but Tom painted the fence.",
        "pronoun": "Maria lives next door. She painted the fence.",
        "apart": "Maria likes tea. Trains are slow. Volunteers painted the fence.",
    }
    solr.empty(own_collection)
    solr.add(own_collection, [{"id": id_, "text": text} for id_, text in texts.items()])
    assert "4 updated" in index(solr, own_collection, *PARTS, "--store", tmp_path)
    assert "0 updated" in index(solr, own_collection, *PARTS, "--store", tmp_path)
    site = new_site(solr, own_collection, written=WrittenFields(context="ctx", connected="joined"))
    asked = {"q": None, "thicket_q": "Did Maria paint the fence?"}

    assert set(ids(site.search(**asked))) == set(texts)
    assert set(ids(site.search(**asked, thicket_require="context"))) == {"one clause", "pronoun"}
    assert set(ids(site.search(**asked, thicket_require="connected"))) == set(texts) - {"apart"}
    assert set(ids(site.search(q="Maria paints", thicket_require="context"))) == {"one clause", "pronoun"}
    for more in ({}, {"thicket_order": "solr"}):
        preferred = ids(site.search(**asked, thicket_prefer="context", **more))
        assert (set(preferred[:2]), set(preferred)) == ({"one clause", "pronoun"}, set(texts))
    assert {document["ctx"] for document in site.search(**asked).json()["response"]["docs"]} == {""}

    without_fields = new_site(solr, own_collection)
    assert ids(without_fields.search(**asked, thicket_prefer="connected"))[-1] == "apart"
    assert (
        "--context-field" in without_fields.search(**asked, thicket_require="context").json()["error"]["msg"]
    )

    solr.add(own_collection, [{"id": "apart", "text": {"set": "Maria painted our fence too."}}])
    assert "1 updated" in index(solr, own_collection, *PARTS, "--store", tmp_path)
    assert "apart" in ids(site.search(**asked, thicket_require="context"))


def test_shards_on_two_nodes(cloud, new_site, tmp_path):
    second = SolrServer("cloud", tmp_path)
    try:
        second.start(ZK_HOST=f"127.0.0.1:{cloud.port + 1000}")
        collection = cloud.create(DOCUMENTS, nodes=[second.node])
        assert any(core.startswith(collection) for core in second.ask("admin/cores")["status"])
        index(cloud, collection, *TO_FIELD)
        site = new_site(second, collection, Reranker(encoder="none"), written=WrittenFields("analysis"))
        assert ids(site.search(rows=100)) == site.expected()
        assert analyses(site) == {"field": DEPTH}

        cloud.add(collection, [{"id": "rent-due", "colour_str": "red"}])
        for entry in (cloud, second):  # From one of them, that document is on the other node.
            with pytest.raises(InputError, match="colour_str"):
                index(entry, collection, *TO_FIELD)
        cloud.ask("admin/collections", action="DELETE", name=collection)
    finally:
        second.stop()
