"""A raw question also matches its nearest passages: from the local store on Solr 9, and a companion on 10."""

from collections import Counter

import pytest
import requests

from thicket import Reranker

from .conftest import DEPTH, DOCUMENTS, HANDLERS, QUESTION, ids, index

UNWORDED = {"q": None, "thicket_q": "Furnace thermostat chilly?"}  # No document has one of these words.
MIXED = {"q": None, "thicket_q": "Furnace thermostat chilly in the flat, contractor?"}
TOPICS = {document["id"]: document.get("topic_s") for document in DOCUMENTS}
FACET = {"facet": "true", "facet_mincount": 1, "json_nl": "map"}


@pytest.fixture(scope="module")
def indexed(solr, request, tmp_path_factory):
    """The settings of a sidecar that has the FAQ's vectors."""
    if solr.mode == "cloud":
        return {"companion": request.getfixturevalue("companion")}
    index(solr, solr.faq, "--store", store := tmp_path_factory.mktemp("store"))
    return {"reranker": Reranker(encoder="none", store=store)}


@pytest.fixture
def start(solr, indexed, new_site):
    return lambda **more: new_site(solr, handlers=("select", *HANDLERS), **indexed, **more)


@pytest.fixture
def site(start):
    return start()


def count(response):
    return response.json()["response"]["numFound"]


def topics(response):
    return response.json()["facet_counts"]["facet_fields"]["topic_s"]


@pytest.mark.parametrize("handler", ["select", "edismax", "dismax"])
def test_a_passage_that_shares_no_word_is_found(site, handler):
    response = site.search(handler, **UNWORDED, thicket_span="true", mm="100%", q_op="AND")
    assert response.headers["X-Thicket"] == f"reranked; window={DEPTH // 2}; nearest={DEPTH // 2}"
    assert any("boiler" in document["text"] for document in response.json()["response"]["docs"][:3])
    assert {each["solr_rank"] for each in response.json()["thicket"]["results"].values()} == {None}
    assert ids(site.search(handler, **UNWORDED, thicket_off="true")) == []


def test_a_plain_q_keeps_its_own_matches(site):
    assert site.search(q=UNWORDED["thicket_q"]).headers["X-Thicket"] == "bypassed; reason=no-hits"
    assert set(ids(site.search(**MIXED | {"q": "text:rent"}, rows=100))) == set(
        ids(site.direct(q="text:rent", rows=100))
    )


@pytest.mark.parametrize("depth", [4, DEPTH])
def test_pages_counts_and_facets_agree_in_every_order(site, start, depth):
    asked = {**MIXED, **FACET, "facet_field": "topic_s", "thicket_depth": depth}
    whole = site.search(**asked, rows=100, fl="id,score")
    everything, scores = ids(whole), [document["score"] for document in whole.json()["response"]["docs"]]
    assert set(everything) > set(ids(site.search(**asked, rows=100, thicket_off="true")))
    assert (count(whole), scores) == (len(set(everything)), sorted(scores, reverse=True))
    assert topics(whole) == Counter(filter(None, map(TOPICS.get, everything)))
    other = start()  # It has not seen the first page.
    pages = [other.search(**asked, start=n, rows=7) for n in reversed(range(0, len(everything), 7))]
    assert [id_ for page in reversed(pages) for id_ in ids(page)] == everything
    by_id = {"sort": "id asc", "rows": 100}
    for more in ({"rows": 0}, by_id, {**by_id, "cursorMark": "*"}, {**by_id, "thicket_order": "solr"}):
        response = site.search(**asked, **more)
        assert (count(response), topics(response)) == (count(whole), topics(whole))
        assert ids(response) == sorted(everything)[: more["rows"]]
    assert count(site.search("by_number", **asked)) == count(whole)


def test_narrowing_by_a_facet_gives_the_count_that_it_showed(site):
    shown = topics(site.search(**UNWORDED, **FACET, facet_field="topic_s"))
    rarest = min(shown, key=shown.get)
    narrowed = site.search(**UNWORDED, **FACET, facet_field="topic_s", fq=f"topic_s:{rarest}")
    several = site.search(**UNWORDED, **FACET, facet_field="{!ex=t}topic_s", fq=f"{{!tag=t}}topic_s:{rarest}")
    assert count(narrowed) == count(several) == shown[rarest]
    assert topics(several) == shown


@pytest.mark.parametrize("deeper", [2000, 3])
def test_a_narrow_filter_still_gets_its_own_nearest(site, monkeypatch, deeper):
    near = ids(site.search(**UNWORDED))
    others = " ".join(f'-id:"{id_}"' for id_ in ids(site.search(**UNWORDED, thicket_depth=2)))
    monkeypatch.setattr("solr_bridge.proxy.hybrid._DEEPER", deeper)
    (found,) = ids(site.search(**UNWORDED, fq=others, thicket_depth=2))
    assert found in near and f'"{found}"' not in others


@pytest.mark.parametrize(
    ("handler", "narrowed"),
    [
        ("tenant", {}),
        ("usually_rent", {"json": "{filter: 'n_i:*'}"}),
        ("select", {"fq": "{!tag=access}topic_s:rent", **FACET, "facet_field": "{!ex=other}n_i"}),
    ],
)
def test_no_key_that_the_filters_hide_is_in_the_reply(site, handler, narrowed):
    response = site.search(
        handler, **UNWORDED, **narrowed, echoParams="all", debug="true", thicket_span="true"
    )
    assert {TOPICS[id_] for id_ in ids(response)} == {"rent"}
    hidden = [id_ for id_ in ids(site.search(**UNWORDED)) if TOPICS[id_] != "rent" and "-" in id_]
    assert hidden and not any(id_ in response.text for id_ in hidden)


def test_an_error_does_not_quote_the_hidden_keys(site):
    quoting = {"q_alt": "1", "fq": ["topic_s:rent", "{!frange l=0 v=$q.alt}"]}
    response = site.search(**UNWORDED, **quoting, thicket_order="thicket")
    assert response.status_code == 503 and "boiler" not in response.text


def test_boosts_reach_a_passage_that_was_found_by_its_vector(site):
    first, *_, last = ids(site.search(**UNWORDED))
    for rule in ({"boost": f"if(termfreq(id,'{last}'),1000,1)"}, {"bq": f'id:"{last}"^=1000'}):
        assert ids(site.search(**UNWORDED, **rule))[0] == last
    assert ids(site.search(**UNWORDED, boost=f"if(termfreq(id,'{first}'),0.001,1)"))[-1] == first


@pytest.mark.parametrize(("handler", "more"), [("by_topic", []), ("select", ["{!collapse field=topic_s}"])])
def test_a_collapse_shows_the_best_of_the_near_sections(site, whole_groups, handler, more):
    asked = {**UNWORDED, "thicket_blend": 0}
    heads = {TOPICS[id_]: id_ for id_ in reversed(ids(site.search(**asked, fq=whole_groups)))}
    heads.pop(None, None)
    assert set(ids(site.search(handler, **asked, fq=[whole_groups, *more]))) == set(heads.values())


def test_only_the_words_are_highlighted(site):
    reply = site.search(**MIXED, hl="true", hl_fl="id,text", rows=DEPTH).json()["highlighting"]
    assert "<em>contractor</em>" in str(reply) and not any("id" in fields for fields in reply.values())


def test_without_vectors_the_words_still_serve_and_the_header_says_why(solr, site, new_site):
    assert new_site(solr).search(**MIXED).headers["X-Thicket"].endswith("no-vectors=not-indexed")
    assert site.search("locked", **MIXED).headers["X-Thicket"].endswith("no-vectors=invariants")
    lost = new_site(solr, companion="nowhere")
    assert lost.search(**MIXED).headers["X-Thicket"].endswith("no-vectors=solr-error")
    assert lost.search(**MIXED, thicket_order="thicket").status_code == 503


def test_raw_q_reads_q_as_the_question(site, start):
    raw = start(raw_q=True)
    for ticket in ("Error: {!foo} ${bar} in title:boiler -flat", "boiler", UNWORDED["thicket_q"]):
        expected = ids(site.search(q=None, thicket_q=ticket))
        assert ids(raw.search(q=ticket)) == expected != []
        assert (
            ids(requests.post(raw.url(), json={"query": ticket, "params": {"qf": "title text"}})) == expected
        )
    assert raw.search(q="*:*").headers["X-Thicket"] == "bypassed; reason=match-all"
    assert ids(raw.search(q="text:rent", thicket_off="true")) == ids(raw.direct(q="text:rent"))
    assert ids(raw.search(q="text:repair", thicket_q=QUESTION)) == site.expected(q="text:repair")[:10]


def test_the_playground_shows_the_hybrid_window(site):
    asked = {"question": MIXED["thicket_q"], "collection": site.collection}
    rows = requests.post(f"{site.address}/playground/compare", json=asked).json()["rows"]
    assert [row["id"] for row in rows] == ids(site.search(**MIXED, rows=DEPTH))[: len(rows)] != []
