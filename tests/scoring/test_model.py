"""The score is the sum of a match's contributions, and the shipped model ranks well."""

import json
import random
from pathlib import Path
from statistics import mean, median

import pytest
from scipy.special import logit

from thicket import Reranker
from thicket.readers import read_corpus, read_qrels, read_queries
from thicket.scoring.features import BASELINE, CONFLICTS, SUBGRAPH, TEXT_VECTOR
from thicket.scoring.model import Model

EXAMPLES = Path(__file__).parents[2] / "examples"
FAQ = [json.loads(line)["text"] for line in (EXAMPLES / "faq.jsonl").read_text().splitlines()]
UNRELATED = [
    "The cat sat on the mat.",
    "Whisk the eggs with a little sugar, then fold in the flour.",
    "Jupiter has dozens of moons, and four are large enough to see with binoculars.",
    "The violins enter in the third bar, and the horns answer them.",
]


@pytest.fixture(scope="module", params=["none", "compact"])
def either(request):
    return Reranker(encoder=request.param)


def scored(reranker, question, passage):
    return Model(reranker.analyse(question), reranker.weights).scored(reranker.analyse(passage))


@pytest.mark.parametrize("seed", range(12))
def test_the_score_is_the_sum_of_the_contributions(either, seed):
    chance = random.Random(seed)
    question, passage = chance.choice(FAQ), " ".join(chance.sample(FAQ, chance.choice([1, 2, 30])))
    result = scored(either, question, passage)
    items = *result.match.words, *result.match.edges, *result.match.conflicts
    whole_texts = result.logits[BASELINE] + result.logits[TEXT_VECTOR]
    assert whole_texts + sum(item.contribution for item in items) == pytest.approx(
        logit(result.score), abs=1e-6
    )
    assert result.score == either.score(question, [passage])[0]
    assert all(edge.contribution > 0 for edge in result.match.edges)
    assert all(conflict.contribution < 0 for conflict in result.match.conflicts)


@pytest.mark.parametrize("question", ["Kettle leaks?", "My kettle leaks. " + " ".join(FAQ[:5])], ids=len)
def test_the_subgraph_counts_at_every_length_of_question(either, question):
    assert scored(either, question, "The kettle leaks.").logits[SUBGRAPH] > 0


def test_a_numeral_equals_its_word_and_another_number_costs(either):
    question, passage = "Which kettle holds two litres?", "This kettle holds {} litres."
    word, numeral, other = (scored(either, question, passage.format(n)) for n in ("two", "2", "three"))
    assert numeral.score == pytest.approx(word.score, abs=1e-3)
    assert other.logits[CONFLICTS] < 0 == word.logits[CONFLICTS]
    assert logit(other.score) < logit(word.score) - 1


def test_a_lemma_follows_its_tag(either):
    assert either.analyse("The contractor leaves a card.").parse.lemmas[2] == "leave"
    assert either.analyse("The leaves fell off the tree.").parse.lemmas[1] == "leaf"


@pytest.mark.parametrize("sentences", [1, 4, 150])
def test_unrelated_text_of_any_length_scores_near_zero(either, sentences):
    passages = [" ".join(random.Random(seed).choices(UNRELATED, k=sentences)) for seed in range(2)]
    for question in read_queries(EXAMPLES / "questions.csv").values():
        assert max(either.score(question, passages)) < 0.03


def test_a_long_page_scores_as_its_best_part(either):
    question, page = "My boiler has stopped. Who do I call?", " ".join(FAQ)
    result = scored(either, question, page)
    words = result.match.passage.parts[result.match.part]
    assert len(result.match.passage.parts) > 3
    assert "boiler" in result.match.passage.parse.lemmas[words.start : words.stop]
    assert either.score(question, [page + " " + " ".join(UNRELATED * 50)])[0] >= result.score - 1e-9


@pytest.mark.parametrize("before", [0, 5, 10])
def test_padding_an_answer_with_its_own_page_does_not_sink_it(either, before):
    """The padding is ten other answers. The model prefers a page's opening, so only that keeps its odds."""
    texts = {document.id: document.text for document in read_corpus(EXAMPLES / "faq.jsonl")}
    questions, ahead, changes = read_queries(EXAMPLES / "questions.csv"), [], []
    for number, grades in list(read_qrels(EXAMPLES / "judgments.csv").items())[::2]:
        others = random.Random(number).sample([text for key, text in texts.items() if key not in grades], 10)
        answer = texts[max(grades, key=grades.get)]
        pages = ["\n\n".join(page) for page in ([*others[:before], answer, *others[before:]], others)]
        alone, padded, padding = either.score(questions[number], [answer, *pages])
        ahead.append(padded > padding)
        changes.append(logit(padded) - logit(alone))
    assert mean(ahead) > 2 / 3
    assert before or median(changes) > -1


@pytest.mark.parametrize(("encoder", "least"), [("compact", 13), ("none", 11)])
def test_the_shipped_ranker_puts_the_best_passage_first_for_most_example_questions(encoder, least):
    documents, judgments = list(read_corpus(EXAMPLES / "faq.jsonl")), read_qrels(EXAMPLES / "judgments.csv")
    reranker, right = Reranker(encoder=encoder), 0
    for key, question in read_queries(EXAMPLES / "questions.csv").items():
        best = reranker.rerank(question, [document.text for document in documents])[0]
        right += judgments[key].get(documents[best.index].id) == max(judgments[key].values())
    assert right >= least  # Of 25.


def test_who_missed_the_appointment_decides():
    texts = {document.id: document.text for document in read_corpus(EXAMPLES / "faq.jsonl")}
    passages, reranker = [texts["missed-by-tenant"], texts["missed-by-contractor"]], Reranker()
    for best, who in enumerate(["I", "The contractor"]):
        results = reranker.rerank(f"I had a repair appointment. {who} missed it. What happens now?", passages)
        assert results[0].index == best
    assert [c.kind for c in results[1].explanation.unmet if c.reason == "contradicted"] == ["party"]


def test_synonyms_are_nodes_of_the_subgraph_and_mere_neighbours_are_not(either):
    assert len(scored(either, "I want to buy a car.", "You can purchase an automobile.").match.edges) == 1
    match = scored(either, "A kettle holds two litres.", "The toaster holds three slices.").match
    assert [pair.question for pair in match.words if pair.kinship] == [2]
