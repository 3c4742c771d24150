import json

import pytest
from thicket_eval.benchmarks.suites import study as studies
from thicket_eval.benchmarks.suites.corpora import PAGES, searched, top

from thicket import Reranker, Retriever

ROWS = [
    ("a", "Kettles", "Descale the kettle every month."),
    ("b", "Refunds", "We refund purchases within thirty days."),
    ("c", "Kettles", "If it leaks, replace the rubber seal."),
]
ASKED = {"q1": ("Why does my kettle leak?", "c"), "q2": ("Can I get my money back?", "b")}


@pytest.fixture
def study(tmp_path, monkeypatch):
    files = {
        "corpus.jsonl": [json.dumps({"_id": id_, "title": title, "text": text}) for id_, title, text in ROWS],
        "queries.jsonl": [json.dumps({"_id": id_, "text": text}) for id_, (text, _) in ASKED.items()],
        "qrels/dev.tsv": ["query-id\tcorpus-id\tscore", *(f"{q}\t{p}\t1" for q, (_, p) in ASKED.items())],
        "candidates/dev.run": [f"{q} Q0 a 1 2.0 bm25" for q in ASKED],
    }
    for name, lines in files.items():
        path = tmp_path / "ranking" / "doc2dial" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines))
    monkeypatch.setattr(studies, "contrast_sets", lambda data: {})
    return studies.Study(tmp_path, tmp_path / "cache")


def test_the_benchmarks_search_is_the_products(study):
    corpus = searched(study, "doc2dial")
    passages = {id_: f"{title}\n\n{text}" for id_, title, text in ROWS}
    retriever = Retriever(passages, Reranker(), first_stage="hybrid")
    for question, ranking in zip(corpus.questions, corpus.served(), strict=True):
        hits = retriever.search(question.text)
        assert [corpus.ids[at] for at in ranking.positions] == [hit.candidate.id for hit in hits]
        assert ranking.scores == pytest.approx([hit.result.score for hit in hits])


def test_a_page_is_relevant_if_a_passage_of_it_is_and_no_hit_counts_as_zero(study):
    pages = searched(study, PAGES)
    assert (pages.ids, pages.relevant.tolist()) == (["Kettles", "Refunds"], [[True, False], [False, True]])
    assert pages.values([top(scores, floor=0) for scores in pages.bm25]).tolist() == [1, 0]
