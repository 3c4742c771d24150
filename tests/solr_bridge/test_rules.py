"""A site's own rules hold in the new order: boosts, collapse and its kNN. So does a least score."""

import json

import pytest
import requests

from .conftest import DEPTH, DOCUMENTS, QUESTION, ids

TOPICS = {document["id"]: document.get("topic_s") for document in DOCUMENTS}
COLLAPSE = "{!collapse field=topic_s}"
RAW = {"q": None, "defType": None, "thicket_q": QUESTION}


def is_(id_):
    return f"termfreq(id,'{id_}')"


def window(site, **more):
    return [id_ for id_ in ids(site.search(rows=DEPTH, **more)) if TOPICS[id_]]


def test_a_promoted_document_stays_first_and_a_demoted_one_last(site):
    best, *_, worst = window(site)
    for asked in ({}, RAW):
        for rule in (
            {"boost": f"if({is_(worst)},1000,1)"},
            {"bq": f"id:{worst}^=99"},
            {"bf": f"{is_(worst)}^99"},
        ):
            assert window(site, **asked, **rule)[0] == worst, rule
        for rule in ({"boost": f"if({is_(best)},0.001,1)"}, {"bq": f"(*:* -id:{best})^=99"}):
            assert ids(site.search(**asked, **rule, rows=100, thicket_depth=100))[-1] == best, rule
    assert window(site, boost=f"if({is_(worst)},1000,1)", thicket_boosts="false")[0] == best


def test_a_boost_counts_wherever_solr_reads_one(site):
    worst = window(site)[-1]
    factor, lucene = (
        f"if({is_(worst)},1000,1)",
        {"defType": "lucene", "thicket_q": QUESTION, "words": QUESTION},
    )
    for asked in (
        {"defType": "dismax", "bq": f"id:{worst}^=99"},
        {"json": json.dumps({"query": {"edismax": {"query": QUESTION, "boost": factor}}})},
        {**lucene, "q": "{!edismax boost=$factor v=$words}", "factor": factor},
        {**lucene, "q": f'{{!boost b="{factor}"}}text:({QUESTION})'},
    ):
        assert window(site, **asked)[0] == worst, asked
    assert ids(site.search("tuned", defType=None))[0] == DOCUMENTS[7]["id"]
    for ignored in ({"defType": "lucene", "df": "text"}, {"defType": "dismax"}):
        assert window(site, boost=factor, **ignored) == window(site, **ignored)


def test_a_mild_boost_moves_a_document_about_as_far_as_in_solrs_order(site):
    ours, theirs = ids(site.search(rows=DEPTH)), ids(site.direct(rows=DEPTH))
    rank = next(n for n in range(12, DEPTH) if TOPICS[ours[n]] and TOPICS[theirs[n]])
    moved = ids(site.search(rows=DEPTH, boost=f"if({is_(ours[rank])},1.5,1)"))
    in_solr = ids(site.direct(rows=DEPTH, boost=f"if({is_(theirs[rank])},1.5,1)")).index(theirs[rank])
    assert 0 < in_solr == moved.index(ours[rank]) < rank
    assert [id_ for id_ in moved if id_ != ours[rank]] == ours[:rank] + ours[rank + 1 :]


@pytest.mark.parametrize(
    ("handler", "asked"),
    [
        ("select", {"fq": COLLAPSE}),
        ("select", {"fq": "{!collapse field=topic_s sort='score desc'}", "defType": "lucene", "df": "text"}),
        ("select", {"json": "{filter: {collapse: {field: topic_s}}}"}),
        ("by_topic", {}),
        ("by_topic", RAW),
    ],
)
def test_a_group_shows_its_best_section_by_our_score(site, whole_groups, handler, asked):
    asked = asked | {"fq": [whole_groups, asked.get("fq", "*:*")]}
    plain = {name: value for name, value in asked.items() if name in ("defType", "df") and value}
    sections = [id_ for id_ in site.expected(depth=100, blend=0, fq=whole_groups, **plain) if TOPICS[id_]]
    heads = [id_ for n, id_ in enumerate(sections) if TOPICS[id_] not in map(TOPICS.get, sections[:n])]
    more = {"thicket_blend": 0, "thicket_depth": 100, "rows": 100, "expand": "true", "expand_rows": 100}
    response = site.search(handler, **asked, **more, thicket_span="true")
    assert ids(response) == list(response.json()["thicket"]["results"]) == heads
    assert set(heads) != set(ids(site.direct(fq=[whole_groups, COLLAPSE], rows=100, **plain)))
    hidden = [each["id"] for group in response.json()["expanded"].values() for each in group["docs"]]
    assert sorted(heads + hidden) == sorted(sections)


def test_pages_of_groups_neither_repeat_nor_skip(site, whole_groups):
    asked = {
        "fq": [whole_groups, "{!collapse field=topic_s nullPolicy=expand}"],
        "thicket_depth": 4,
        "rows": 3,
    }
    groups = [TOPICS[id_] or id_ for id_ in ids(site.direct(fq=asked["fq"], rows=100))]
    paged = [id_ for start in range(0, len(groups), 3) for id_ in ids(site.search(**asked, start=start))]
    assert sorted(TOPICS[id_] or id_ for id_ in paged) == sorted(groups)


def test_a_group_keeps_a_section_that_the_site_chooses(site, whole_groups):
    newest = {"fq": "{!collapse field=topic_s max=n_i}", "rows": 100}
    assert ids(site.search(**newest)) == site.expected(**newest)
    asked = {"rows": 100, "thicket_blend": 0, "fq": whole_groups}
    locked, free = (ids(site.search(handler, **asked)) for handler in ("locked", "by_topic"))
    assert list(map(TOPICS.get, locked)) == list(map(TOPICS.get, free))


def test_a_least_score_decides_the_hits_counts_and_facets(site):
    results = site.search(rows=DEPTH, thicket_span="true").json()["thicket"]["results"]
    least = {"thicket_min-score": list(results.values())[5]["score"]}
    kept = [id_ for id_, result in results.items() if result["score"] >= least["thicket_min-score"]]
    response = site.search(**least, rows=100, json_facet="{n: 'unique(id)'}")
    assert (ids(response), response.json()["facets"]["n"]) == (kept, len(kept))
    assert response.headers["X-Thicket"].endswith(f"below-min-score={DEPTH - len(kept)}")
    assert ids(site.search(**least, sort="id asc", rows=100)) == sorted(kept)
    for more in ({"rows": 0}, {"start": DEPTH}):
        assert site.search(**least, **more).json()["response"]["numFound"] == len(kept)
    for asked in ({}, {"q": "contractor"}):
        assert ids(site.search(**asked, **{"thicket_min-score": 1})) == []


def test_the_sites_own_knn_finds_and_the_question_orders(solr, scratch, new_site):
    kind = {"name": "plane", "class": "solr.DenseVectorField", "vectorDimension": 2}
    field = {"name": "place", "type": "plane", "stored": False}
    solr.ask(f"{scratch}/schema", {"add-field-type": kind, "add-field": field}, updateTimeoutSecs=120)
    solr.empty(scratch)
    solr.add(scratch, [{**each, "place": [n, 1]} for n, each in enumerate(DOCUMENTS[:30])])
    site = new_site(solr, scratch)
    knn = {"q": "{!knn f=place topK=8}[9.2,1]", "defType": None, "fq": "-n_i:9", "rows": 100}
    response = site.search(**knn, thicket_q=QUESTION)
    assert ids(response) == site.expected(**knn) != ids(site.direct(**knn))
    assert response.headers["X-Thicket-Order"] == "thicket"


def test_a_signature_and_a_quoted_reply_are_not_searched_for(site):
    question = "Is my boiler broken?"
    quoted = "On 4 May 2026 at 10:15, Bob wrote:\n> Your deposit is due."
    mail = f"{question}\n\n-- \nAnn Lee, Rent Office\n\n{quoted}"
    found = [requests.post(site.url(), {"thicket.q": text, "rows": 100}) for text in (question, mail)]
    assert set(ids(found[0])) == set(ids(found[1])) != set()
