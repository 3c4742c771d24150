"""Spans and explanations in replies, for a short passage and a very long one."""

from itertools import cycle

import pytest
import requests

from .conftest import ANSWER, QUESTION, buried, ids
from .servers import FAQ, sidecar

PAGE, NOTE = buried(ANSWER, 200), "The contractor came."
SPANS = [
    {"text": ANSWER, "start": PAGE.index(ANSWER), "end": PAGE.index(ANSWER) + len(ANSWER)},
    {"text": NOTE, "start": 0, "end": len(NOTE)},
]
ROUTES = ["/v1/rerank", "/v2/rerank", "/rerank"]


@pytest.fixture(scope="module")
def address(reranker):
    with sidecar(reranker) as address:
        yield address


@pytest.fixture(scope="module")
def manual():
    """11,000 words on the question's own subject, so that much of it matches."""
    entries, paragraphs = cycle(FAQ), []
    while sum(len(paragraph.split()) for paragraph in paragraphs) < 11_000:
        paragraphs.append(next(entries)["text"])
    return "\n\n".join(paragraphs)


@pytest.mark.parametrize("path", ROUTES)
def test_a_route_gives_spans_on_request(address, path):
    body = {"query": QUESTION, "documents": [PAGE, NOTE]}
    assert '"span"' not in requests.post(address + path, json=body).text
    results = requests.post(address + path, json=body | {"span": True}).json()["results"]
    assert {result["index"]: result["span"] for result in results} == dict(enumerate(SPANS))
    assert "explanation" not in results[0]


def test_a_search_gives_the_spans_of_its_page_on_request(solr, scratch, new_site):
    solr.empty(scratch)
    solr.add(scratch, [{"id": str(n), "text": text} for n, text in enumerate([PAGE, NOTE])])
    site = new_site(solr, scratch)
    assert "thicket" not in site.search().json()
    for start in (0, 1):
        response = site.search(thicket_span="true", start=start, rows=1)
        ((id_, result),) = response.json()["thicket"]["results"].items()
        assert ([id_], result["span"]) == (ids(response), SPANS[int(id_)])
        assert "explanation" not in result


@pytest.mark.parametrize("path", ROUTES)
def test_a_route_explains_a_long_page_in_under_10_kb(address, manual, path):
    asked = {"query": QUESTION, "documents": [manual], "return_documents": False}
    response = requests.post(address + path, json=asked | {"span": True, "explain": True})
    (result,) = response.json()["results"]
    assert result["explanation"]["phrases"] and len(response.content) < 10_000


def test_a_search_explains_a_long_page_in_under_10_kb(standalone, manual, new_site):
    site = new_site(standalone, standalone.create([{"id": "manual", "text": manual}]))
    response = site.search(thicket_span="true", thicket_explain="true", fl="id")
    assert response.json()["thicket"]["results"]["manual"]["explanation"]["phrases"]
    assert len(response.content) < 10_000
