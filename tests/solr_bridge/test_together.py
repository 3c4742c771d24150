"""`thicket.require` and `thicket.prefer`, through the companion."""

import pytest

from solr_bridge.proxy import together
from thicket.limits import PASSAGE_CHARACTERS

from .conftest import AWKWARD_IDS, HANDLERS, ids, index

TEXTS = {
    "one clause": "Maria painted the fence.",
    "one sentence": "Maria bought a ladder, but Tom painted the fence.",
    "pronoun": "Maria lives next door. She painted the fence.",
    "apart": "Maria likes tea. Trains are slow. Volunteers painted the fence.",
}
ASKED = {"q": None, "thicket_q": "Did Maria paint the fence?"}
REPAIRS = {"q": None, "thicket_q": "repair a flat", "rows": 100}


@pytest.fixture
def fences(solr, scratch, companion, new_site):
    solr.empty(scratch)
    solr.add(scratch, [{"id": id_, "text": text, "kind_s": id_.split()[0]} for id_, text in TEXTS.items()])
    index(solr, scratch, "--companion", companion)
    return new_site(solr, scratch, companion=companion)


@pytest.fixture
def faq(solr, companion, new_site):
    return new_site(solr, companion=companion, handlers=("select", *HANDLERS))


def test_require(fences, companion):
    assert set(ids(fences.search(**ASKED))) == set(TEXTS)
    assert set(ids(fences.search(**ASKED, thicket_require="context"))) == {"one clause", "pronoun"}
    assert set(ids(fences.search(**ASKED, thicket_require="connected"))) == set(TEXTS) - {"apart"}
    assert ids(fences.search(q="Maria buys", thicket_require="context")) == ["one sentence"]
    assert ids(fences.search(q="Maria trains", thicket_require="context")) == []
    by_name = fences.search(**ASKED, thicket_require="context", sort="id desc", cursorMark="*", rows=1)
    assert (ids(by_name), by_name.json()["response"]["numFound"]) == (["pronoun"], 2)

    fences.solr.add(fences.collection, [{"id": "apart", "text": "Maria painted our fence too."}])
    index(fences.solr, fences.collection, "--companion", companion)
    assert "apart" in ids(fences.search(**ASKED, thicket_require="context"))


@pytest.mark.parametrize("deepest", [1000, 1])
def test_require_reads_a_document_that_was_edited_since_it_was_indexed(fences, monkeypatch, deepest):
    monkeypatch.setattr(together, "MAX_DEPTH", deepest)
    edits = {
        "one clause": "Maria likes Maria. Trains are slow. Volunteers painted the fence and painted a fence.",
        "one sentence": "Maria painted the fence. " * (PASSAGE_CHARACTERS // 20),
        "pronoun": "It rained all week, and the shops in town were shut. Maria painted the new fence.",
    }
    fences.solr.add(fences.collection, [{"id": id_, "text": text} for id_, text in edits.items()])
    for more in ({}, {"sort": "id asc"}, {"thicket_off": "true"}):
        response = fences.search(**ASKED, thicket_require="connected", **more)
        assert (ids(response), response.json()["response"]["numFound"]) == (["pronoun"], 1)


def test_require_leaves_facets_and_expand_what_they_look_behind(fences):
    asked = {**ASKED, "thicket_require": "connected", "json_nl": "map"}
    facet = {"facet": "true", "facet_field": "{!ex=k}kind_s", "facet_mincount": 1}
    for narrowed in ({"fq": "{!tag=k}kind_s:pronoun"}, {"json": "{filter: {'#k': 'kind_s:pronoun'}}"}):
        response = fences.search(**asked, **facet, **narrowed)
        assert ids(response) == ["pronoun"]
        assert response.json()["facet_counts"]["facet_fields"]["kind_s"] == {"one": 2, "pronoun": 1}
    collapsed = fences.search(**asked, fq="{!collapse field=kind_s}", expand="true").json()
    assert collapsed["response"]["numFound"] + sum(g["numFound"] for g in collapsed["expanded"].values()) == 3


def test_prefer(fences, new_site):
    for more in ({}, {"thicket_order": "solr"}, {"thicket_depth": 2}):
        preferred = ids(fences.search(**ASKED, thicket_prefer="context", **more))
        assert (set(preferred[:2]), set(preferred)) == ({"one clause", "pronoun"}, set(TEXTS))
    assert set(ids(fences.search(**ASKED, thicket_order="solr"))[:2]) != {"one clause", "pronoun"}
    alone = new_site(fences.solr, fences.collection)
    assert ids(alone.search(**ASKED, thicket_prefer="connected"))[-1] == "apart"


@pytest.mark.parametrize("wish", ["thicket_require", "thicket_prefer"])
@pytest.mark.parametrize(
    ("handler", "narrowed"),
    [
        ("tenant", {}),
        ("usually_rent", {}),
        ("usually_rent", {"json": "{filter: 'n_i:*'}"}),
        ("select", {"fq": "{!tag=access}topic_s:rent"}),
    ],
)
def test_no_key_that_the_filters_hide_is_in_the_reply(faq, wish, handler, narrowed):
    asked = {**REPAIRS, wish: "context", "echoParams": "all", "debug": "query"}
    assert set(AWKWARD_IDS) <= set(ids(faq.search(**asked)))
    response = faq.search(handler, **asked, **narrowed)
    assert all(id_.startswith("rent") for id_ in ids(response))
    assert "a b:c" not in response.text


def test_a_filter_that_cannot_be_applied_is_never_left_out(solr, faq, new_site, monkeypatch):
    def refusal(site, handler="select"):
        return site.search(handler, **REPAIRS, thicket_require="context").json()["error"]["msg"]

    assert "fixes fl, start or rows" in refusal(faq, "ten_rows")
    assert "--companion" in refusal(new_site(solr))
    assert "no companion nowhere" in refusal(new_site(solr, companion="nowhere"))
    fixed = faq.search("only_rent", q="rent repair", thicket_require="context")
    assert "fixes fq" in fixed.text if solr.mode == "cloud" else ids(fixed) == []
    assert faq.search(**REPAIRS, thicket_require="context", fq="nowhere:1").status_code == 400
    monkeypatch.setattr(together, "MOST_REQUIRED", 3)
    assert "Over 3 documents" in refusal(faq)


def test_require_needs_the_collection_indexed_and_prefer_says_when_it_could_not_boost(standalone, new_site):
    index(standalone, standalone.faq, "--companion", companion := f"{standalone.faq}_notes")
    collection = standalone.create([{"id": "a", "text": "We repair a flat."}])
    refused = new_site(standalone, collection, companion=companion).search(
        **REPAIRS, thicket_require="context"
    )
    assert f"index --collection {collection}" in refused.json()["error"]["msg"]
    response = new_site(standalone, collection, companion="nowhere").search(
        **REPAIRS, thicket_prefer="context"
    )
    assert (ids(response), "unboosted=solr-error" in response.headers["X-Thicket"]) == (["a"], True)
