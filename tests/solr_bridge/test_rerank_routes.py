"""The Cohere, Jina and TEI routes, with no Solr."""

import html
import http.client
import json
import math
import re
import subprocess

import cohere
import httpx
import pytest
import requests

from thicket import limits

from .conftest import metric
from .servers import FAQ, sidecar

QUESTION = "My boiler stopped last night. Who will repair it?"
TEXTS = [
    "Rent is due on the first.",
    "",
    "An engineer will repair a boiler that has stopped.",
    "Dogs <b>bark</b>.",
]
MAX_BODY = 1_000_000


@pytest.fixture(scope="module")
def address(reranker):
    with sidecar(reranker, max_body=MAX_BODY) as address:
        yield address


@pytest.fixture(scope="module")
def expected(reranker):
    results = [(result.index, result.score) for result in reranker.rerank(QUESTION, TEXTS)]
    assert results[0][0] == 2
    return results


def test_coheres_own_clients(address, expected):
    reply = cohere.ClientV2("unused", base_url=address).rerank(
        model="any", query=QUESTION, documents=TEXTS, top_n=2
    )
    assert [(result.index, result.relevance_score) for result in reply.results] == expected[:2]
    documents = [{"body": text, "id": str(n)} for n, text in enumerate(TEXTS)]
    old = cohere.Client("unused", base_url=address).rerank(
        query=QUESTION, documents=documents, rank_fields=["body"]
    )
    assert [(result.index, result.relevance_score) for result in old.results] == expected
    with pytest.raises(cohere.BadRequestError, match="question is empty"):
        cohere.ClientV2("unused", base_url=address).rerank(model="any", query=" ", documents=TEXTS)


def test_jinas_shape(address, expected):
    body = {"model": "any", "query": QUESTION, "documents": [{"text": TEXTS[0]}, *TEXTS[1:]], "top_n": 99}
    reply = requests.post(f"{address}/v1/rerank", json=body).json()
    assert reply["results"] == [
        {"index": index, "relevance_score": score, "document": {"text": TEXTS[index]}}
        for index, score in expected
    ]
    assert reply["usage"]["total_tokens"] > 20
    bare = requests.post(f"{address}/v1/rerank", json=body | {"return_documents": False}).json()
    assert "document" not in bare["results"][0]


def test_teis_shape(address, expected):
    body = {"query": QUESTION, "texts": TEXTS, "truncate": True, "model": "unknown fields are ignored"}
    assert requests.post(f"{address}/rerank", json=body).json() == [
        {"index": i, "score": s} for i, s in expected
    ]
    assert requests.post(f"{address}/rerank", json=body | {"return_text": True}).json()[0]["text"] == TEXTS[2]
    assert requests.post(f"{address}/rerank", json=body | {"texts": []}).json() == []


@pytest.mark.parametrize(
    ("provider", "base"),
    [
        ("hosted_vllm", ""),
        ("hosted_vllm", "/v1"),
        ("infinity", ""),
        ("cohere", ""),
        ("jina_ai", ""),
        ("huggingface", ""),
    ],
)
def test_litellms_providers(address, expected, provider, base):
    import litellm

    reply = litellm.rerank(
        model=f"{provider}/any",
        query=QUESTION,
        documents=TEXTS,
        top_n=2,
        api_base=address + base,
        api_key="unused",
    )
    assert [(result["index"], result["relevance_score"]) for result in reply.results] == expected[:2]


def test_documents_get_the_matching_shape(address, expected):
    body = {"query": QUESTION, "documents": [{"text": text} for text in TEXTS], "return_documents": True}
    assert requests.post(f"{address}/rerank", json=body).json()["results"] == [
        {"index": index, "relevance_score": score, "text": TEXTS[index]} for index, score in expected
    ]
    neither = requests.post(f"{address}/rerank", json={"query": QUESTION})
    assert neither.status_code == 400 and "texts or as documents" in neither.json()["error"]


@pytest.mark.parametrize("path", ["/v1/rerank", "/v2/rerank", "/rerank"])
def test_top_n_of_zero_is_all_and_raw_scores_are_log_odds(address, expected, path):
    body = {"query": QUESTION, "documents": TEXTS, "top_n": 0, "raw_scores": True}
    reply = requests.post(address + path, json=body).json()
    assert reply["id"] and reply["meta"]["billed_units"] == {"search_units": 1}
    assert [result["index"] for result in reply["results"]] == [index for index, _ in expected]
    scores = [1 / (1 + math.exp(-result["relevance_score"])) for result in reply["results"]]
    assert scores == pytest.approx([score for _, score in expected], abs=1e-9)


@pytest.mark.parametrize("path", ["/v2/rerank", "/v1/rerank", "/rerank"])
def test_min_score_leaves_out_the_rest(address, expected, path):
    def found(**more):
        return requests.post(address + path, json={"query": QUESTION, "documents": TEXTS, **more})

    reply = found(min_score=expected[1][1], raw_scores=True).json()
    assert [result["index"] for result in reply["results"]] == [index for index, _ in expected[:2]]
    assert (found(min_score=1).json()["results"], found(min_score=2).status_code) == ([], 422)


def test_a_servers_min_score_is_a_default(reranker):
    with sidecar(reranker, min_score=1) as address:
        for more, count in (({}, 0), ({"min_score": 0}, len(TEXTS))):
            reply = requests.post(f"{address}/rerank", json={"query": QUESTION, "texts": TEXTS, **more})
            assert len(reply.json()) == count


def test_notes_do_not_score_a_passage_again(address, reranker, monkeypatch):
    scored, rerank = [], reranker.rerank
    monkeypatch.setattr(
        reranker, "rerank", lambda asked, texts, **more: scored.extend(texts) or rerank(asked, texts, **more)
    )
    reply = requests.post(f"{address}/rerank", json={"query": QUESTION, "texts": TEXTS, "span": True}).json()
    assert scored == TEXTS and all("span" in result for result in reply)


def test_the_model_is_described_as_tei_and_vllm_describe_theirs(address):
    info, models = (requests.get(address + path).json() for path in ("/info", "/v1/models"))
    assert list(info["model_type"]) == ["reranker"] and info["max_client_batch_size"] == limits.CANDIDATES
    assert models["object"] == "list" and [model["id"] for model in models["data"]] == [info["model_id"]]


def test_a_list_of_many_steps_is_ranked_as_one(address, reranker):
    texts = [
        f"{text} Note {n}." for n in range(3) for text in [*TEXTS, *(each["text"] for each in FAQ[:12])]
    ] * 2
    reply = requests.post(f"{address}/rerank", json={"query": QUESTION, "texts": texts}).json()
    assert reply == [{"index": r.index, "score": r.score} for r in reranker.rerank(QUESTION, texts)]


@pytest.mark.parametrize("path", ["/v1/rerank", "/v2/rerank", "/rerank"])
def test_explanations_on_request(address, reranker, path):
    body = {"query": QUESTION, "documents": TEXTS, "texts": TEXTS, "top_n": 1, "explain": True}
    reply = requests.post(address + path, json=body).json()
    (result,) = reply if path == "/rerank" else reply["results"]
    assert result["explanation"] == json.loads(json.dumps(reranker.explain(QUESTION, TEXTS[2]).to_dict()))


def test_half_a_surrogate_pair_is_no_server_error(address):
    body = {
        "query": "Who cut \ud83d it?",
        "documents": ["I cut \ud83d it.", {"text": "\udc00"}],
        "explain": True,
    }
    assert requests.post(f"{address}/v1/rerank", json=body).status_code == 200


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"query": None}, 422, "query"),
        ({"documents": "one text"}, 422, "documents"),
        ({"documents": [7]}, 422, "documents.0"),
        ({"documents": [{"body": "a"}]}, 400, "rank_fields"),
        ({"top_n": -1}, 422, "top_n"),
        ({"query": "a" * (limits.QUESTION_CHARACTERS + 1)}, 413, "question has"),
        ({"documents": ["new", "a" * (limits.PASSAGE_CHARACTERS + 1)]}, 413, "Passage 1 has"),
        ({"documents": ["new"] * (limits.CANDIDATES + 1)}, 413, "candidates"),
        ({"documents": ["a" * 100_000] * 200}, 413, "1,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_before_any_analysis(address, change, status, cause):
    analysed = metric(address, 'thicket_analyses_total{state="missing"}')
    response = requests.post(f"{address}/v2/rerank", json={"query": QUESTION, "documents": ["new"]} | change)
    assert response.status_code == status
    assert cause in response.json()["message"] == response.json()["detail"]
    assert metric(address, 'thicket_analyses_total{state="missing"}') == analysed


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff\xfe\x00", b"[" * 100_000, b""], ids=len)
def test_a_body_that_is_no_request_gets_teis_error(address, body):
    response = requests.post(f"{address}/rerank", body, headers={"Content-Type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["error_type"] == "Validation"


def test_json_sent_as_a_form_is_told_what_to_add(address):
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    body = json.dumps({"query": QUESTION, "texts": TEXTS})
    assert "application/json" in requests.post(f"{address}/rerank", body, headers=as_curl).json()["error"]


def test_a_declared_size_is_refused_without_waiting_for_the_body(address):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=30)
    connection.request("POST", "/rerank", headers={"Content-Length": str(10**10)})
    response = connection.getresponse()
    assert (response.status, json.load(response)["error_type"]) == (413, "Validation")


@pytest.mark.parametrize("http2", [False, True])
def test_an_undeclared_size_is_counted(address, http2):
    with httpx.Client(http1=not http2, http2=http2, timeout=60) as client:
        assert (
            client.post(f"{address}/rerank", content=(b" " * 100_000 for _ in range(30))).status_code == 413
        )
        assert client.get(f"{address}/health").status_code == 200


def test_the_routes_are_documented_without_outside_assets(address):
    assert {"/v1/rerank", "/v2/rerank", "/rerank"} <= requests.get(f"{address}/openapi.json").json()[
        "paths"
    ].keys()
    page = requests.get(f"{address}/docs").text
    assert all(word in page for word in ("POST /v2/rerank", "top_n", "relevance_score", "return_text"))
    assert "http" not in page.replace(address, "")
    assert all(word in page for word in ("thicket.q", "413", f"{MAX_BODY:,} bytes"))
    assert requests.get(f"{address}/solr/faq/select").status_code == 404


def _keys(value):
    if isinstance(value, list):
        return [_keys(item) for item in value]
    return {key: _keys(item) for key, item in value.items()} if isinstance(value, dict) else type(value)


def test_the_documented_commands_run_and_answer_as_their_samples_do(address):
    page = html.unescape(requests.get(f"{address}/docs").text)
    examples = re.findall(
        r'<pre class="command">(.*?)</pre>\s*(?:<pre class="reply".*?>(.*?)</pre>)?', page, re.S
    )
    assert sum(bool(sample) for _, sample in examples) == 3
    for command, sample in examples:
        reply = subprocess.check_output(f"{command} --silent --fail --noproxy '*'", shell=True)
        assert not sample or _keys(json.loads(reply)) == _keys(json.loads(sample))
