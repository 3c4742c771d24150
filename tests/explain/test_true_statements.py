"""Things that an explanation must not say, through the real parser and the real scorer."""

import re

import pytest

from thicket.explain.render import explanation_html


def conflicts(explanation):
    return [constraint for constraint in explanation.unmet if constraint.reason != "missing"]


def matched(explanation):
    return {pair.question.text for phrase in explanation.phrases for pair in phrase.pairs}


def test_a_wish_matches_the_rule_that_has_it_as_its_condition(reranker):
    explanation = reranker.explain(
        "I want to end the contract early.",
        "If the customer ends the contract early, the customer must pay the supplier a fee.",
    )
    assert not conflicts(explanation)
    assert any("end the contract" in phrase.text for phrase in explanation.phrases)


@pytest.mark.parametrize(
    ("question", "passage"),
    [
        ("I can't find the ticket. Can I travel?", "You can travel without a ticket."),
        ("I can't find the invoice. Can I exchange it?", "You can exchange a product without an invoice."),
        (
            "I do not want to restart the server. Is there another way?",
            "Never restart the server. Reload it.",
        ),
        (
            "I can't sign in to my mailbox. How do I change my code?",
            "To sign in to your mailbox, change your code.",
        ),
        (
            "The script stops with: cannot read setup.ini: No such file or directory. What do I copy?",
            "Copy the sample from the docs folder, and the file will be found.",
        ),
    ],
    ids=[
        "both lack it",
        "both lack it, with an object",
        "both rule it out",
        "the problem to solve",
        "a message",
    ],
)
def test_texts_that_agree_have_no_conflict(reranker, question, passage):
    explanation = reranker.explain(question, passage)
    assert explanation.phrases and not conflicts(explanation)
    assert explanation.shares["conflicts"] == 0


def test_a_contraction_is_quoted_whole(reranker):
    explanation = reranker.explain("I can't sign in to my mailbox.", "To sign in to your mailbox, call us.")
    assert "can't sign in" in explanation.phrases[0].text
    for shown in (str(explanation), explanation.to_json()):
        assert not re.search(r"\bn't|\bca\b", shown)


def test_a_verb_that_is_spelled_like_a_plural_matches(reranker):
    question = "Did the courier leave a note?"
    present, past = (reranker.explain(question, f"The courier {verb} a note.") for verb in ("leaves", "left"))
    assert "leave" in matched(present) and not present.unmet
    assert present.score == pytest.approx(past.score, rel=0.1)


def test_a_numeral_scores_as_its_word(reranker):
    passages = [f"This tent sleeps {number} people." for number in ("four", "4", "six")]
    word, numeral, other = reranker.score("Which tent sleeps four people?", passages)
    assert numeral == pytest.approx(word, abs=1e-3) and numeral > other
    assert "four" in matched(reranker.explain("Which tent sleeps four people?", passages[1]))


@pytest.mark.parametrize(
    ("question", "passage", "kind", "ours", "theirs"),
    [
        ("Which jug holds two pints?", "This jug holds five pints.", "number", "two pints", "five pints"),
        ("Did Anna sign the lease?", "Peter signed the lease.", "name", "Anna", "Peter"),
    ],
)
def test_a_conflict_that_is_shown_lowers_the_score(reranker, question, passage, kind, ours, theirs):
    explanation = reranker.explain(question, passage)
    (conflict,) = conflicts(explanation)
    assert (conflict.reason, conflict.kind) == ("contradicted", kind)
    assert conflict.share == pytest.approx(explanation.shares["conflicts"]) and conflict.share < 0
    assert f"“{ours}”, but the passage has “{theirs}”" in str(explanation)


def test_a_heading_is_in_the_questions_own_words(reranker):
    question = "The plumber cancelled my visit without notice. Did he send a bill?"
    explanation = reranker.explain(
        question, "Our plumbers book each visit with you. Sometimes they cancel it without notice."
    )
    assert all(run in question for phrase in explanation.phrases for run in phrase.text.split(" … "))
    assert "without notice" in explanation.phrases[0].text
    assert "without not " not in str(explanation) + explanation_html(explanation)
