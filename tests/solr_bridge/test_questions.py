"""The `thicket.*` parameters, above all the raw question."""

import re

import pytest
import requests

from solr_bridge import SolrError, SolrRetriever
from thicket import InputError
from thicket.limits import PASSAGE_CHARACTERS, QUESTION_CHARACTERS

from .conftest import DEPTH, DOCUMENTS, FIELDS, QUESTION, ids, index

RAW = {"q": None, "defType": None, "qf": None}
TRAPS = [
    "what boiler?",
    "Note: is the boiler broken",
    "title:boiler",
    '5" boiler (pipe',
    "boiler AND",
    "rent -boiler",
    "rent NOT boiler",
    "{!lucene}boiler",
    'boiler _query_:"{!lucene}*:*"',
    "* boiler",
    "${rows} boiler ${",
    "boiler \\",
    "boiler^9 ~2 /x/ [1 TO 2] && || ! + 'zq \x00",
]


@pytest.mark.parametrize("question", TRAPS)
def test_a_raw_question_is_plain_words(site, question):
    words = " ".join(re.findall(r"\w+", question.lower()))
    response = site.search(**RAW, thicket_q=question, rows=100, q_op="AND")
    assert set(ids(response)) == set(ids(site.direct(q=words, rows=100))) != set()
    assert response.headers["X-Thicket-Order"] == "thicket"


def test_a_question_without_words_finds_nothing(site):
    assert ids(site.search(**RAW, thicket_q="* ???")) == []


@pytest.mark.parametrize("filler", ["x{}", "a{0}b.c{0}d", "水{}火土"])
def test_a_question_past_solrs_clause_limit_still_finds_and_says_so(site, filler):
    question = " ".join(map(filler.format, range(1500))) + " Is my neighbourhood contractor late?"
    response = requests.get(site.url(), {"thicket.q": question, "pf2": "text", "pf3": "text"})
    assert ids(response)
    assert re.fullmatch(r"reranked; dropped-words=\d+; window=\d+.*", response.headers["X-Thicket"])


def test_a_question_too_long_to_analyse_gets_solrs_order(site):
    response = site.search(**RAW, thicket_q="boiler " * QUESTION_CHARACTERS)
    assert response.headers["X-Thicket"] == "fallback; reason=long-question"
    assert ids(response) == ids(site.direct(q="boiler"))


def test_the_clients_query_finds_and_the_question_orders(site):
    response = site.search(q="text:repair", thicket_q=QUESTION, rows=100)
    assert ids(response) == site.expected(q="text:repair") != ids(site.direct(q="text:repair", rows=100))


def test_the_question_replaces_a_query_for_everything_in_any_order(site):
    found = set(ids(site.direct(q="boiler", rows=100)))
    for more in ({}, {"sort": "id asc"}, {"thicket_off": "true"}, {"json": "{limit: 100}"}):
        assert set(ids(site.search(q="*:*", thicket_q="boiler?", rows=100, **more))) == found


def test_the_question_searches_the_handlers_fields_for_any_word(site):
    response = site.search("titles", **RAW, thicket_q="rent xylophone", thicket_explain="true", rows=None)
    assert len(ids(response)) == 3
    assert set(ids(response)) <= set(ids(site.direct(q="title:rent", rows=100)))
    assert list(response.json()["thicket"]["results"]) == ids(response)


@pytest.mark.parametrize("parser", ["edismax", "dismax"])
def test_a_handler_that_fixes_its_parser_still_searches_for_the_question(site, parser):
    for question in [*TRAPS, "boiler and boiler or xylophone", "* ???"]:
        response = site.search(parser, **RAW, thicket_q=question, rows=100, q_op="AND", mm="100%")
        assert set(ids(response)) == set(ids(site.search(**RAW, thicket_q=question, rows=100))), question


def test_the_spelling_that_is_checked_is_the_questions(solr, scratch, new_site):
    solr.empty(scratch)
    solr.add(
        scratch, [{"id": str(n), "text": "A chimney leaks.", "_text_": "chimney leaks"} for n in range(4)]
    )
    checker = {"name": "default", "field": "_text_", "classname": "solr.DirectSolrSpellChecker"}
    commands = {
        "add-searchcomponent": {
            "name": "checker",
            "class": "solr.SpellCheckComponent",
            "spellchecker": checker,
        },
        "add-requesthandler": {
            "name": "/spelt",
            "class": "solr.SearchHandler",
            "last-components": ["checker"],
        },
    }
    solr.ask(f"{scratch}/config", commands)
    site = new_site(solr, scratch, handlers=("spelt",))
    options = {"spellcheck_collate": "true", "spellcheck_maxCollationTries": 2, "json_nl": "map"}
    response = site.search("spelt", **RAW, thicket_q="chimnee: leaks?", spellcheck="true", **options)
    checked = response.json()["spellcheck"]
    assert response.headers["X-Thicket-Order"] == "thicket"
    assert (list(checked["suggestions"]), checked["collations"]) == (
        ["chimnee"],
        {"collation": "chimney leaks"},
    )


def test_a_field_that_is_not_unique_is_not_taken_for_the_key(standalone, new_site):
    site = new_site(standalone, unique_key="n_i")
    assert site.search().headers["X-Thicket"] == "fallback; reason=unique-key"


def test_the_questions_words_are_highlighted(site):
    reply = site.search(**RAW, thicket_q="Is my boiler broken?", hl="true", hl_fl="text").json()
    assert "<em>boiler</em>" in str(reply["highlighting"])


def test_depth_blend_and_fields(site):
    assert ids(site.search(thicket_depth=5, rows=100)) == site.expected(depth=5)
    assert ids(site.search(thicket_depth=1000, rows=100)) == site.expected(depth=1000)
    assert ids(site.search(thicket_blend=0.5, rows=100)) == site.expected(blend=0.5)
    assert ids(site.search(thicket_blend=1, rows=100)) == ids(site.direct(rows=100))
    assert ids(site.search(thicket_fields="title", rows=100)) == site.expected(fields=["title"])


def test_a_field_that_holds_no_text_is_reported(site):
    assert site.search(thicket_fields="nowhere").headers["X-Thicket"] == "fallback; reason=no-text"


@pytest.mark.parametrize(
    "wish",
    [
        "depth=0",
        "depth=1001",
        "depth=x",
        "blend=2",
        "blend=nan",
        "min-score=1.5",
        "boosts=some",
        "order=best",
        "fields=a:b",
        "dept=5",
        "off=maybe",
    ],
)
def test_a_bad_wish_is_a_400_in_solrs_shape(standalone, new_site, wish):
    site = new_site(standalone)
    response = requests.get(f"{site.url()}?q=a&thicket.{wish}")
    assert response.status_code == response.json()["error"]["code"] == 400


def test_explanations_are_one_more_key_of_a_json_reply(site):
    response, plain = (
        site.search(thicket_explain="true", start=2, rows=3),
        site.search(start=2, rows=3).json(),
    )
    reply = response.json()
    assert reply.keys() - plain.keys() == {"thicket"}
    assert reply["response"] == plain["response"]
    assert list(reply["thicket"]["results"]) == ids(response)
    for document in reply["response"]["docs"]:
        told = reply["thicket"]["results"][document["id"]]
        text = "\n\n".join(document[field] for field in FIELDS if field in document)
        assert told["explanation"]["score"] == pytest.approx(told["score"])
        assert 0 < told["score"] <= site.reranker.score(QUESTION, [text])[0] + 1e-9
        assert ids(site.direct(rows=DEPTH))[told["solr_rank"] - 1] == document["id"]
    assert b"solr_rank" not in site.search(thicket_explain="true", wt="xml").content
    assert site.search(thicket_explain="true", sort="id asc").json()["thicket"]["reason"] == "sort"


def test_a_numeric_key_with_multi_valued_missing_and_oversized_text(standalone, new_site):
    def numeric_key(conf):
        path = conf / "managed-schema.xml"
        schema = re.sub(r'<field name="(id|_root_|_nest_path_)".*', "", path.read_text())
        key = (
            '<fieldType name="trie" class="solr.TrieLongField"/><field name="no" type="trie" stored="true"/>'
        )
        path.write_text(schema.replace("<uniqueKey>id</uniqueKey>", f"{key}<uniqueKey>no</uniqueKey>"))
        config = conf / "solrconfig.xml"
        config.write_text(
            config.read_text().replace("update.autoCreateFields:true", "update.autoCreateFields:false")
        )

    documents = [
        {"no": 2**60 - n if n % 2 else -n, "title": "repair", "notes_txt": entry["text"].split(". ")}
        for n, entry in enumerate(DOCUMENTS[:15])
    ]
    documents.append({"no": 77, "title": "contractor"})
    site = new_site(standalone, standalone.create(documents, edit=numeric_key), fields=("notes_txt",))
    query = {"qf": "title notes_txt", "rows": 100}
    expected = site.expected(fields=["notes_txt"], **query)
    assert ids(site.search(**query), "no") == expected != ids(site.direct(**query), "no")
    assert expected[-1] == 77

    standalone.add(site.collection, [{"no": 99, "notes_txt": "the flat " * (PASSAGE_CHARACTERS // 8)}])
    response, theirs = site.search(**query, fl="no"), ids(site.direct(**query, fl="no"), "no")
    assert response.headers["X-Thicket"] == "reranked; window=17; oversized=1"
    assert ids(response, "no").index(99) == theirs.index(99)
    assert set(ids(response, "no")) == set(theirs)


def test_a_window_of_a_thousand(standalone, new_site):
    collection = standalone.create(
        [{"id": str(n), "text": f"The repair of flat {n % 7}."} for n in range(1100)]
    )
    site = new_site(standalone, collection, depth=1000)
    question = "When is the repair of flat 3"
    assert ids(site.search(q=question, rows=1000)) == site.expected(question, 1000, q=question)[:1000]


def test_the_retriever(solr):
    retriever = SolrRetriever(solr.url, solr.faq, FIELDS)
    hits = retriever.search('Urgent: "boiler (is) -rent AND', 3)
    by_id = {document["id"]: document for document in DOCUMENTS}
    assert [hit.text for hit in hits] == [f"{by_id[h.id]['title']}\n\n{by_id[h.id]['text']}" for h in hits]
    assert any("boiler" in hit.text for hit in hits)
    assert hits[0].score >= hits[1].score >= hits[2].score > 0
    filtered = retriever.search(QUESTION, 100, filters=["topic_s:rent"])
    assert {by_id[hit.id]["topic_s"] for hit in filtered} == {"rent"}


def test_the_retriever_and_the_indexer_work_where_select_fixes_its_parser(standalone, tmp_path):
    collection = standalone.create(DOCUMENTS[-10:])
    expected = SolrRetriever(standalone.url, collection, FIELDS).search("Who repairs a flat?")
    for settings in ({"defType": "edismax"}, {"defType": "dismax"}):
        handler = {"name": "/select", "class": "solr.SearchHandler", "invariants": settings}
        standalone.ask(f"{collection}/config", {"update-requesthandler": handler})
        assert (
            SolrRetriever(standalone.url, collection, FIELDS).search("Who repairs a flat?") == expected != []
        )
        assert "Indexed 10 documents" in index(standalone, collection, "--store", tmp_path)

    handler["invariants"] = {"maxHitsAllowed": "1"}
    standalone.ask(f"{collection}/config", {"update-requesthandler": handler})
    with pytest.raises(SolrError, match="partial results"):
        SolrRetriever(standalone.url, collection, FIELDS).search("Who repairs a flat?", 1)


def test_the_retrievers_errors_name_the_cause(standalone):
    with pytest.raises(SolrError, match=r"404.*collection's name"):
        SolrRetriever(standalone.url, "nowhere", FIELDS).search(QUESTION, 3)
    with pytest.raises(SolrError, match="nowhere"):
        SolrRetriever(standalone.url, standalone.faq, "nowhere").search(QUESTION, 3)
    with pytest.raises(InputError, match="must be its base"):
        SolrRetriever("localhost:8983", standalone.faq, FIELDS)
