"""Training batches: questions and passages, in which each question's own passage stands at its place."""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thicket.analysis.embedding import text_parts
from thicket.discourse.status import scope_marks, status_labels
from thicket.meaning.encoder import COMPACT_LENGTH
from thicket.meaning.idf import default_idf
from thicket.meaning.numbers import word_key
from thicket.meaning.words import tokenizer
from thicket.syntax.parser import load_parser
from thicket.syntax.roles import content_edges

from ...benchmarks.suites.contrast import Item
from ...benchmarks.suites.sets import Question, questions
from ..data import FORUMS, contrast_items, holds_out_item, holds_out_question, revision_items
from .network import Text

ITEMS, FORUM_QUESTIONS = 8, 12  # In a batch.
# What one epoch draws, beside all the contrast items. Each epoch takes new ones.
FORUM_BATCHES, REVISIONS, REWORDINGS = 75, 400, 320
_QUESTION_CHARACTERS, _ANSWER_CHARACTERS = 600, 900  # Forum posts are cut, for time.


class Batch(NamedTuple):
    questions: list[Text]
    passages: list[Text]  # Any past the questions' own are wrong for all of them.


@cache
def prepared(text: str, cue: str = "") -> Text:
    """The text's first part as the pipeline cuts it into pieces and words, with the labels of its trees."""
    parse, part = load_parser().parse(text), next(text_parts(text))
    pieces = tokenizer().encode(part.text, add_special_tokens=False)
    pieces.truncate(COMPACT_LENGTH - 2)
    pieces, starts, ends = tokenizer().post_process(pieces), np.array(parse.starts), np.array(parse.ends)
    lasts = np.array(part.places)[[max(end - 1, 0) for _, end in pieces.offsets]]
    word_of = np.searchsorted(ends, lasts, "right").clip(max=len(parse) - 1)
    counts = (np.array(parse.upos)[word_of] != "PUNCT") & ~np.array(pieces.special_tokens_mask, bool)
    words = np.unique(word_of[counts])
    keys = np.array([word_key(lemma) for lemma in parse.lemmas], np.int64)[words]
    status = status_labels(parse, scope_marks(parse), content_edges(parse), [], [], [])
    start = text.find(cue)
    return Text(
        np.array(pieces.ids),
        np.where(counts, np.searchsorted(words, word_of), -1),
        keys,
        np.log(default_idf().of_keys(keys) + 0.1).astype(np.float32),
        ((ends > start) & (starts < start + len(cue)))[words],
        np.array(status, np.int64)[words],
    )


def item_batch(items: Sequence[Item]) -> Batch:
    asked = [prepared(*pair) for item in items for pair in zip(item.questions, item.cues, strict=False)]
    ordered = sorted((own >= len(i.questions), n, own) for n, i in enumerate(items) for own in range(2))
    return Batch(asked, [prepared(items[number].passages[own]) for _, number, own in ordered])


def _item_batches(items: list[Item], rng: random.Random) -> Iterator[list[Item]]:
    """Items of about one length, so that little is padded. No passage is in a batch twice."""
    items = sorted(items, key=lambda item: sum(map(len, item.passages)) * rng.uniform(0.7, 1.3))
    batch: list[Item] = []
    for item in items:
        if len(batch) == ITEMS:
            yield batch
            batch = []
        if all(set(item.passages).isdisjoint(other.passages) for other in batch):
            batch.append(item)


def _best(question: Question) -> str:
    return max(question.candidates, key=lambda key: question.judgments.get(key, 0))


def _forum_batches(asked: list[Question], rng: random.Random) -> Iterator[list[tuple[str, str]]]:
    """Questions whose answers BM25 confuses, so that each answer is a hard negative for the others."""
    waiting = {_best(question): question for question in rng.sample(asked, len(asked))}
    while len(waiting) >= FORUM_QUESTIONS:
        batch: list[Question] = []
        while len(batch) < FORUM_QUESTIONS:
            near = (key for question in batch for key in question.candidates if key in waiting)
            batch.append(waiting.pop(next(near, None) or next(iter(waiting))))
        yield [(q.text[:_QUESTION_CHARACTERS], q.candidates[_best(q)][:_ANSWER_CHARACTERS]) for q in batch]


def _rewording(question: Question) -> Item:
    wrong = min(question.candidates, key=lambda key: question.judgments.get(key, -1) ** 2)
    passages = question.candidates[_best(question)], question.candidates[wrong]
    return Item("rewording", question.id, (question.text,), passages)


def epochs(data: Path, count: int) -> list[list[Batch]]:
    rng = random.Random(0)

    def tuned(name: str) -> list[Question]:
        return [q for q in questions(data / "ranking", name, "train") if not holds_out_question(q.id)]

    items = [item for source in contrast_items(data).values() for item in source if not holds_out_item(item)]
    forums = [batch for name in FORUMS for batch in _forum_batches(tuned(name), rng)]
    revisions, rewordings = revision_items(data), [_rewording(question) for question in tuned("paws")]
    for pool in (forums, revisions, rewordings):
        rng.shuffle(pool)
    result = []
    for epoch in range(count):
        more = revisions[epoch::count][:REVISIONS] + rewordings[epoch::count][:REWORDINGS]
        batches = [item_batch(batch) for batch in _item_batches(items + more, rng)]
        for pairs in forums[epoch::count][:FORUM_BATCHES]:
            batches.append(Batch(*([prepared(text) for text in side] for side in zip(*pairs, strict=True))))
        result.append(rng.sample(batches, len(batches)))
    return result
