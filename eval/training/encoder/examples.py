"""Training batches: the questions and the passages of a few scenarios."""

import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path
from typing import NamedTuple

import numpy as np

from thicket.analysis.embedding import text_parts
from thicket.discourse.status import scope_marks, status_labels
from thicket.graph import Parse
from thicket.meaning.encoder import COMPACT_LENGTH
from thicket.meaning.idf import default_idf
from thicket.meaning.numbers import word_key
from thicket.meaning.words import tokenizer
from thicket.syntax.parser import load_parser
from thicket.syntax.roles import content_edges

from ...benchmarks.suites.contrast import Item
from ...benchmarks.suites.sets import Question, questions
from ..data import FORUMS, contrast_scenarios, holds_out, holds_out_question, revision_items, wikipedia_pages
from ..rewrites import exclusion, rewrites
from ..scenarios import Scenario, Wording
from .network import Text

BATCH_CHARACTERS, FORUM_QUESTIONS = 6000, 10
# What one epoch draws, beside all the written scenarios. Each epoch takes new ones. Forums count in batches.
DRAWN = {"forums": 100, "revisions": 300, "rewordings": 200, "rewrites": 700, "exclusions": 300}
_QUESTION_CHARACTERS, _ANSWER_CHARACTERS = 500, 700  # Forum posts are cut, for time.
_SENTENCES = 20_000  # So many are parsed for rewriting.
_SAME_CUE = 4  # A few adjectives would otherwise make up most rewrites.
_SENTENCE_END, _PLAIN = re.compile(r"(?<=[.?!])\s+"), re.compile(r"[A-Z][\w ,'-]{40,170}\.")


class Batch(NamedTuple):
    questions: list[Text]
    passages: list[Text]
    right: np.ndarray  # [question, passage]
    wrong: np.ndarray  # On the question's topic, under the other condition.


@cache
def parsed(text: str) -> Parse:
    return load_parser().parse(text)


@cache
def prepared(text: str, cue: str = "") -> Text:
    """The text's first part as the pipeline cuts it into pieces and words, with the labels of its trees."""
    parse, part = parsed(text), next(text_parts(text))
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
        words,
        text,
    )


def batch_of(scenarios: Sequence[Scenario]) -> Batch:
    def flat(field: str) -> tuple[list[Text], np.ndarray, np.ndarray]:
        texts, numbers, sides = zip(
            *(
                (prepared(*wording), number, side)
                for number, scenario in enumerate(scenarios)
                for side, wordings in enumerate(getattr(scenario, field))
                for wording in wordings
            ),
            strict=True,
        )
        return list(texts), np.array(numbers), np.array(sides)

    (asked, numbers, sides), (passages, other_numbers, other_sides) = flat("questions"), flat("passages")
    together, same_side = numbers[:, None] == other_numbers, sides[:, None] == other_sides
    return Batch(asked, passages, together & same_side, together & ~same_side)


def _size(scenario: Scenario) -> int:
    return sum(len(wording.text) for side in (*scenario.questions, *scenario.passages) for wording in side)


def _batches(scenarios: list[Scenario], rng: random.Random) -> Iterator[list[Scenario]]:
    """Passages of about one length, so that little is padded. No passage is in a batch twice."""
    batch: list[Scenario] = []
    for scenario in sorted(scenarios, key=lambda s: len(s.passages[0][0].text) * rng.uniform(0.4, 1.6)):
        if all(set(scenario.passages).isdisjoint(other.passages) for other in batch):
            batch.append(scenario)
        if sum(map(_size, batch)) >= BATCH_CHARACTERS:
            yield batch
            batch = []


def _shortened(scenario: Scenario) -> Scenario:
    """Two long passages that differ in one sentence keep only that one and its neighbours."""
    first, second = (_SENTENCE_END.split(side[0].text) for side in scenario.passages)
    start, end = (max(sum(takewhile(bool, map(eq, first[::n], second[::n]))) - 1, 0) for n in (1, -1))
    passages = tuple((Wording(" ".join(own[start : len(own) - end])),) for own in (first, second))
    return scenario._replace(passages=passages) if len(scenario.passages[0][0].text) > 400 else scenario


def _best(question: Question) -> str:
    return max(question.candidates, key=lambda key: question.judgments.get(key, 0))


def _forum_batches(asked: list[Question], rng: random.Random) -> Iterator[list[Scenario]]:
    """Questions whose answers BM25 confuses, so that each answer is a hard negative for the others."""
    waiting = {_best(question): question for question in rng.sample(asked, len(asked))}
    while len(waiting) >= FORUM_QUESTIONS:
        batch: list[Question] = []
        while len(batch) < FORUM_QUESTIONS:
            near = (key for question in batch for key in question.candidates if key in waiting)
            batch.append(waiting.pop(next(near, None) or next(iter(waiting))))
        pairs = [(q.text[:_QUESTION_CHARACTERS], q.candidates[_best(q)][:_ANSWER_CHARACTERS]) for q in batch]
        yield [Scenario.of(Item("forum", "", (question,), (answer,))) for question, answer in pairs]


def _rewording(question: Question) -> Item:
    wrong = min(question.candidates, key=lambda key: question.judgments.get(key, -1) ** 2)
    passages = question.candidates[_best(question)], question.candidates[wrong]
    return Item("rewording", question.id, (question.text,), passages)


def _rewritten(data: Path, answers: Iterable[str], rng: random.Random) -> list[Item]:
    """From Wikipedia's sentences and the forums'. Each sentence gives one item, of its rarest kind."""
    pages = wikipedia_pages(data)
    sentences = [rng.choice(own) for own in pages.values() for _ in range(3)]
    sentences += [sentence for answer in answers for sentence in _SENTENCE_END.split(answer)]
    plain = sorted(sentence for sentence in set(sentences) if _PLAIN.fullmatch(sentence))
    items, used = [], Counter[str]()
    for sentence in rng.sample(plain, min(len(plain), _SENTENCES)):
        found = rewrites(load_parser().parse(sentence), rng)
        if fresh := [item for item in found if used[item.cues[0]] < _SAME_CUE]:
            items.append(max(fresh, key=lambda item: (item.kind != "negation", rng.random())))
            used[items[-1].cues[0]] += 1
    return items


def _exclusions(data: Path, rng: random.Random) -> list[Item]:
    """Where it can, a page is set against one that names it."""
    pages = wikipedia_pages(data)
    names, items = {page: page.split(" (")[0] for page in pages}, []
    for page, sentences in pages.items():
        text = " ".join(sentences)
        named = [other for other, name in names.items() if name in text and name not in page]
        other = rng.choice(named or list(pages))
        mention = min(sentences, key=lambda sentence: (names[other] not in sentence, len(sentence)))
        passages = f"{page}\n{mention[:250]}", f"{other}\n{rng.choice(pages[other])[:250]}"
        items += [exclusion((names[page], names[other]), passages, rng)] * (names[page] != names[other])
    return items


def epochs(data: Path, count: int) -> Callable[[int], list[Batch]]:
    """What gives the batches of each of so many epochs."""
    rng = random.Random(0)

    def tuned(name: str) -> list[Question]:
        return [q for q in questions(data / "ranking", name, "train") if not holds_out_question(q.id)]

    asked = [tuned(name) for name in FORUMS]
    forums = [batch for own in asked for batch in _forum_batches(own, rng)]
    rng.shuffle(forums)
    pools = {
        "revisions": revision_items(data),
        "rewordings": [_rewording(question) for question in tuned("paws")],
        "rewrites": _rewritten(data, (q.candidates[_best(q)] for own in asked for q in own), rng),
        "exclusions": _exclusions(data, rng),
    }
    for pool in pools.values():
        rng.shuffle(pool)

    def batches_of(epoch: int) -> list[Batch]:
        order = random.Random(epoch)
        written = [_shortened(s) for s in contrast_scenarios(data) if not holds_out(s.group)]
        more = [
            Scenario.of(item) for name, pool in pools.items() for item in pool[epoch::count][: DRAWN[name]]
        ]
        batches = [*_batches(written + more, order), *forums[epoch::count][: DRAWN["forums"]]]
        return [batch_of(batch) for batch in order.sample(batches, len(batches))]

    return batches_of
