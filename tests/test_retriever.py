from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from thicket import InputError, Reranker, Retriever
from thicket.graph.vectors import unit_length
from thicket.retrieval.hybrid import hybrid_search
from thicket.retrieval.vectors import VectorIndex, part_vectors

FAQ = {
    "seal": "If the kettle leaks, replace its rubber seal.",
    "money": "We refund purchases within thirty days.",
    "hours": "Our shops open at nine.",
    "copy": "Our shops open at nine.",
    "blank": "",
}
NO_SHARED_WORD = "Can I get my money back?"


@pytest.fixture(scope="module")
def hybrid():
    return Retriever(FAQ, first_stage="hybrid")


def test_hybrid_finds_what_shares_no_word(hybrid):
    plain = Retriever(FAQ, hybrid.reranker)
    assert (plain.first_stage, plain.search(NO_SHARED_WORD)) == ("bm25", [])
    hits = hybrid.search(NO_SHARED_WORD)
    assert (hits[0].candidate.id, hits[0].candidate.bm25_rank) == ("money", None)
    assert {hit.candidate.id for hit in hits} == set(FAQ) - {"blank"}
    assert hybrid.search(NO_SHARED_WORD, min_score=hits[0].result.score) == hits[:1]


def test_bm25s_ranks_and_scores_are_the_same_in_a_hybrid(hybrid):
    question = "Which shops open early, and sell a seal?"
    plain = Retriever(FAQ, hybrid.reranker).candidates(question)
    assert [candidate.bm25_rank for candidate in plain] == [1, 2, 3]
    found = {(c.id, c.bm25_rank, c.bm25_score) for c in hybrid.candidates(question) if c.bm25_rank}
    assert found == {(c.id, c.bm25_rank, c.score) for c in plain}


def test_threads_agree(hybrid):
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(hybrid.candidates, [NO_SHARED_WORD] * 4)) == [hybrid.candidates(NO_SHARED_WORD)] * 4
        )


def test_cosines_are_centred_and_a_page_is_as_near_as_its_nearest_part(reranker):
    texts = [FAQ["hours"], "", "The shop sells bread and cheese. " * 90 + FAQ["seal"], FAQ["money"]]
    thickets, asked = list(map(reranker.analyse, texts)), reranker.analyse("Why does it leak?")
    parts = [unit_length(part_vectors(thicket).astype(float)) for thicket in thickets if len(thicket)]
    assert list(map(len, parts)) == [1, 2, 1]
    mean = np.concatenate(parts).sum(0) / (4 + 10)
    own = unit_length(unit_length(asked.tables.vector.astype(float)) - mean)
    expected = [(unit_length(rows - mean) @ own).max() for rows in parts]
    assert VectorIndex.of(thickets).cosines(asked) == pytest.approx(np.insert(expected, 1, -np.inf), abs=1e-3)


def test_bm25s_best_is_a_candidate_however_far_its_vector():
    bm25, cosines = np.zeros(200), np.linspace(1, 0, 200)
    bm25[-1] = 5
    positions, scores = hybrid_search(bm25, cosines, 10)
    assert positions.tolist() == [*range(9), 199] and (np.diff(scores) < 0).all()


@pytest.mark.parametrize("texts", [[], [""], ["?"], ["kettle"]])
@pytest.mark.parametrize("question", ["kettle", "😀"])
def test_tiny_corpora_and_wordless_questions(reranker, texts, question):
    hits = Retriever(texts, reranker, first_stage="hybrid").search(question)
    assert all(0 <= hit.result.score <= 1 for hit in hits) and len(hits) <= len(texts)
    assert bool(hits) or texts != [question]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Retriever(FAQ, first_stage="dense"), "bm25 or hybrid"),
        (lambda: Retriever(["a", None]), "Passage 1 must be a string"),
        (lambda: Retriever(7), "a path or a list"),
        (lambda: Retriever(FAQ, Reranker()).candidates("kettle", 0), "1 or more"),
        (lambda: Retriever(FAQ).search(" "), "question is empty"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
