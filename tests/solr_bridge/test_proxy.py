"""Solr renders the client's own request, in our order."""

import csv
import io
import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import httpx
import pysolr
import pytest
import requests

from .conftest import AWKWARD_IDS, DEPTH, DOCUMENTS, QUESTION, ids
from .servers import PREFIXES


def test_the_window_is_reordered_and_the_tail_is_solrs(site):
    response, plain = site.search(rows=100), ids(site.direct(rows=100))
    assert ids(response) == site.expected() != plain
    assert len(plain) > 2 * DEPTH
    assert set(AWKWARD_IDS) <= set(plain[:DEPTH])
    assert response.headers["X-Thicket"] == f"reranked; window={DEPTH}"
    assert response.headers["X-Thicket-Order"] == "thicket"


@pytest.mark.parametrize("rows", [7, 10, 30])
def test_pages_neither_repeat_nor_skip_across_the_windows_edge(site, rows):
    expected = site.expected()
    pages = [ids(site.search(start=start, rows=rows)) for start in range(0, len(expected), rows)]
    assert [id_ for page in pages for id_ in page] == expected


@pytest.mark.parametrize("boost", ["0.000001", "1", "100000", "100000000000"])
def test_scores_fall_strictly_at_any_scale_of_solrs(site, boost):
    response = site.search(rows=DEPTH + 1, fl="id,score", boost=boost)
    scores = [document["score"] for document in response.json()["response"]["docs"]]
    assert ids(response) == site.expected(boost=boost)[: DEPTH + 1]
    assert scores == sorted(set(scores), reverse=True)


@pytest.mark.parametrize(
    "parameters",
    [
        {"q_op": "AND", "q": "contractor repair morning"},
        {"sort": "score desc, n_i asc"},
        {"fq": "{!collapse field=topic_s min=n_i nullPolicy=expand}", "expand": "true"},
        {"fq": "n_i:[0 TO 30]", "omitHeader": "true", "echoParams": "none", "debug": "true"},
        {"defType": "lucene", "df": "text"},
        {"expandMacros": "false"},
        {"fq": "-when_dt:[NOW-1DAY TO *]", "NOW": "1700000000000"},
    ],
    ids=lambda parameters: next(iter(parameters)),
)
def test_other_parameters_keep_their_meaning(site, parameters):
    response = site.search(rows=100, **parameters)
    assert response.headers["X-Thicket-Order"] == "thicket"
    assert ids(response) == site.expected(parameters.get("q", QUESTION), **parameters)
    assert (
        response.json().get("expanded", {}).keys()
        == site.direct(rows=100, **parameters).json().get("expanded", {}).keys()
    )


def test_facets_highlights_and_counts_are_solrs(site):
    extras = {"facet": "true", "facet_field": "topic_s", "hl": "true", "hl_fl": "text", "json_nl": "map"}
    extras |= {"json_facet": "{top:{type:terms,field:topic_s}}", "rows": DEPTH}
    response, theirs = site.search(**extras), site.direct(**extras).json()
    assert ids(response) == site.expected()[:DEPTH]
    for part in ("facet_counts", "facets", "highlighting"):
        assert response.json()[part] == theirs[part]
    assert response.json()["response"]["numFound"] == theirs["response"]["numFound"]


def test_the_field_list_is_the_clients(site):
    documents = site.search(fl=["name:id", "n_*"]).json()["response"]["docs"]
    assert [document["name"] for document in documents] == site.expected()[:10]
    assert {field for document in documents for field in document} == {"name", "n_i"}


def test_an_alias_may_hide_the_key(standalone, new_site):
    site = new_site(standalone)
    numbers = {document["id"]: document["n_i"] for document in DOCUMENTS}
    assert ids(site.search(fl="id:n_i")) == [numbers[id_] for id_ in site.expected()[:10]]


def test_xml_csv_and_jsonp(site):
    expected = site.expected()[:10]
    xml = ElementTree.fromstring(site.search(wt="xml").content)
    assert [element.text for element in xml.iterfind("result/doc/str[@name='id']")] == expected
    table = csv.DictReader(io.StringIO(site.search(wt="csv", fl="id").content.decode()))
    assert [row["id"] for row in table] == expected
    wrapped = site.search(json_wrf="show", thicket_explain="true").content.decode().strip()
    reply = json.loads(wrapped.removeprefix("show(").removesuffix(")"))
    assert [document["id"] for document in reply["response"]["docs"]] == expected


@pytest.mark.parametrize("wt", ["javabin", "cbor", "smile", "xml", "csv", "python"])
def test_the_content_type_is_solrs(site, wt):
    response = site.search(wt=wt)
    assert response.headers["X-Thicket-Order"] == "thicket"
    assert response.headers["Content-Type"] == site.direct(wt=wt).headers["Content-Type"]


def test_get_and_every_search_path(site):
    urls = [site.url("select"), site.url("select/"), site.url("query"), site.url("x/../select")]
    urls += [f"{site.address}/api/{kind}/{site.collection}/select" for kind in ("c", "cores", "collections")]
    expected = site.expected()[:10]
    for url in urls:
        assert ids(requests.get(url, site.parameters())) == expected


def test_the_json_request_api(site):
    expected = site.expected(fq="n_i:[0 TO 40]")
    block = {"defType": "edismax", "qf": "title text"}
    body = {
        "query": QUESTION,
        "filter": ["n_i:[0 TO 40]"],
        "offset": 2,
        "limit": 5,
        "fields": ["id"],
        "params": block,
    }
    nested = {**body, "query": {"edismax": {"query": QUESTION, "qf": "title text"}}, "params": {}}
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    for response in (
        requests.post(site.url(), json=body),
        requests.get(site.url("query"), json=body),
        requests.post(site.url(), json=nested),
        requests.post(site.url(), json.dumps(body), headers=as_curl),
        requests.get(site.url(), {"json": json.dumps(body)}),
        requests.post(site.url(), json=body, params={"q": "ignored", "rows": 0, "start": 90}),
    ):
        assert response.json()["response"]["docs"] == [{"id": id_} for id_ in expected[2:7]]
    assert ids(requests.post(site.url(), json=body, params={"json.limit": 3})) == expected[2:5]
    shallow = {**body, "params": block | {"thicket.depth": 4}}
    assert requests.post(site.url(), json=shallow).headers["X-Thicket"] == "reranked; window=4"


@pytest.mark.parametrize(
    "parameters",
    [
        {"json": "{limit: 4, /* the best */ fields: 'id', // why\n filter: ['n_i:[0 TO 40]',], # so\n}"},
        {"json": '{"filter": "n_i:[0 TO 9]", "filter": "n_i:[5 TO 50]"}'},
        {"json": "{filter: 'n_i:[0 TO 30]'}", "json_filter": ["'n_i:[9 TO 50]'", ""]},
        {"json": r"{filter: '-id:\"\u00fcn\u00ef/c\u00f6d\u00e9\" ', facet: {n: 'max(n_i)'}}"},
        {"json": "{params: {fq: 'n_i:[0 TO 9]'}, params: {fq: 'n_i:[5 TO 50]'}}"},
        {"json": "{params: {n: 3}, limit: ${n}, filter: 'n_i:[${low:2} TO 40]'}"},
        {
            "q": "${words}",
            "words": "${first} " + QUESTION,
            "first": "",
            "fq": "n_i:[0 TO ${ high }]",
            "high": 40,
        },
        {"fq": r'-id:"${rows}" -id:"${1}" -id:"${"', "rows": 50, "expandMacros": "false"},
    ],
)
def test_lenient_json_and_macros_are_read_as_solr_reads_them(site, parameters):
    every = {**parameters, "thicket_blend": 1}  # Our order is then Solr's.
    response, theirs = site.search(**every), site.direct(**parameters)
    assert response.headers["X-Thicket-Order"] == "thicket"
    assert ids(response) == ids(theirs)
    assert response.json()["response"]["numFound"] == theirs.json()["response"]["numFound"]
    assert response.json().get("facets") == theirs.json().get("facets")


def test_macros_and_a_handlers_parameters_see_each_other(site):
    assert ids(site.search("templated", topic="repair")) == site.expected(fq="topic_s:repair")[:10] != []
    assert ids(site.search("templated", fq="topic_s:${topic}")) == site.expected(fq="topic_s:rent")[:10]


def test_the_url_beats_the_form_and_the_first_value_wins(site):
    response = requests.post(
        site.url(), site.parameters(rows=0, sort="n_i asc"), params="rows=3&rows=9&sort=score+desc"
    )
    assert ids(response) == site.expected()[:3]


def test_a_form_in_another_charset(site):
    headers = {"Content-Type": "application/x-www-form-urlencoded; charset=ISO-8859-1"}
    assert ids(requests.post(site.url(), "q=id:%FCn%EF*", headers=headers)) == ["ünï/cödé"]
    assert ids(requests.get(site.url() + "?ie=ISO-8859-1&q=id:%FCn%EF*")) == ["ünï/cödé"]


def test_pysolr(site):
    client = pysolr.Solr(f"{site.address}/solr/{site.collection}")
    for question in (QUESTION, QUESTION + " please" * 300):  # pysolr sends a long one as a form.
        found = client.search(question, defType="edismax", qf="title text")
        assert [document["id"] for document in found] == site.expected(question, q=question)[:10]


def test_cleartext_http2(site):
    with httpx.Client(http1=False, http2=True, timeout=120) as client:
        response = client.post(site.url(), data=site.parameters())
    assert response.http_version == "HTTP/2"
    assert ids(response) == site.expected()[:10]


def test_solrj_from_solrs_own_jars(site):
    prefix = PREFIXES[site.solr.mode]
    server = prefix / "libexec/apache-solr/server"
    jars = ":".join(f"{server}/{folder}/*" for folder in ("solr-webapp/webapp/WEB-INF/lib", "lib", "lib/ext"))
    source = Path(__file__).with_name("SolrjSearch.java")
    java = [
        prefix / "lib/jvm/bin/java",
        "-XX:TieredStopAtLevel=1",
        "-Dstdout.encoding=UTF-8",
        "-cp",
        jars,
        source,
    ]
    done = subprocess.run(
        [*java, f"{site.address}/solr", site.collection, QUESTION], capture_output=True, text=True
    )
    found = [line.removeprefix("id ") for line in done.stdout.splitlines() if line.startswith("id ")]
    assert found == site.expected()[:10] * 4, done.stderr


@pytest.mark.parametrize(
    ("reason", "parameters"),
    [
        ("sort", {"sort": "n_i desc, id asc"}),
        ("sort", {"json": '{"sort": "id asc"}'}),
        ("cursor", {"cursorMark": "*", "sort": "score desc, id asc"}),
        ("grouping", {"group": "true", "group_field": "topic_s", "group_main": "true"}),
        ("own-rq", {"rq": "{!rerank reRankQuery=$mine reRankDocs=50}", "mine": "text:rent"}),
        ("rows", {"rows": 0}),
        ("match-all", {"q": "*:*", "sort": "score desc, id asc"}),
        ("beyond-window", {"start": DEPTH}),
        ("short-query", {"q": "repair contractor"}),
        ("syntax", {"q": "text:repair text:contractor title:rent"}),
        ("syntax", {"q": "text: repair contractor morning"}),
        ("syntax", {"q": "{!dismax qf=text}repair contractor morning", "defType": "lucene"}),
        ("off", {"thicket_off": "true"}),
        ("pinned", {"thicket_order": "solr"}),
        ("no-hits", {"q": "xylophones yodel zealously"}),
    ],
)
def test_what_cannot_be_reranked_passes_through(site, reason, parameters):
    response, theirs = site.search(**parameters), site.direct(**parameters)
    assert response.headers["X-Thicket"] == f"bypassed; reason={reason}"
    assert response.headers["X-Thicket-Order"] == "solr"
    assert response.json()["response"] == theirs.json()["response"]
    assert "thicket" not in response.text


def test_prose_with_colons_is_not_field_syntax(site):
    question = "Note: the contractor at https://example.org was due at 10:30 for the repair"
    assert site.search(q=question).headers["X-Thicket-Order"] == "thicket"


@pytest.mark.parametrize(
    ("handler", "reason"), [("by_number", "sort"), ("number_first", "sort"), ("ten_rows", "invariants")]
)
def test_a_handlers_hidden_settings_are_respected(site, handler, reason):
    response = site.search(handler)
    assert response.headers["X-Thicket"] == f"bypassed; reason={reason}"
    assert ids(response) == ids(site.direct(handler))


def test_a_handlers_filter_holds_in_both_passes(site):
    assert ids(site.search("tenant")) == site.expected(fq="topic_s:rent")[:10]


@pytest.mark.parametrize("wt", ["json", "xml", "csv"])
@pytest.mark.parametrize("fault", [{"fq": "nowhere:1"}, {"facet": "true", "facet_field": "nowhere"}])
def test_solrs_errors_are_relayed(site, wt, fault):
    response, theirs = (ask(wt=wt, omitHeader="true", **fault) for ask in (site.search, site.direct))
    assert response.status_code == theirs.status_code == 400
    assert response.headers["Content-Type"] == theirs.headers["Content-Type"]
    either_shard = re.compile(rb"shard\d_replica_n\d+")
    assert either_shard.sub(b"", response.content) == either_shard.sub(b"", theirs.content)


def test_an_unknown_collection_is_solrs_404(site):
    response = requests.get(f"{site.address}/solr/nowhere/select", site.parameters())
    assert response.status_code == 404
    assert response.headers["X-Thicket"] == "fallback; reason=solr-error"


def test_a_long_reply_arrives_whole(site):
    padding = f"pad:[value v='{'x' * 100_000}']"
    response = site.search(rows=30, fl=f"id,{padding}")
    assert len(response.content) > 3_000_000
    assert ids(response) == site.expected()[:30]
