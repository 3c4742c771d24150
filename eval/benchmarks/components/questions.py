"""Question reading from raw text: GUM's sentence types, and named entities on UNER and WNUT 2017."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from thicket.discourse.entities.marks import entity_marks
from thicket.discourse.questions.forms import Form, asks_in
from thicket.graph import Mark, Parse
from thicket.syntax.parser import Parser

from .gold_spans import Tally, characters
from .reference_gold import gum_documents, tagged_names

_SENTENCE_TYPES = {Form.POLAR: "q", Form.WH: "wh"}
_TAGS = {Mark.PERSON.value: "PER", Mark.ORGANIZATION.value: "ORG", Mark.PLACE.value: "LOC"}
_WNUT_TAGS = {"person": "PER", "corporation": "ORG", "group": "ORG", "location": "LOC"}


def _sentence_types(data: Path, parser: Parser, split: str) -> dict[str, float]:
    """Each gold sentence is parsed alone: as written, and in lower case without its punctuation.

    GUM types a sentence by its form, so indirect questions and requests are left out of the prediction.
    Sentences of the type "multiple" may hold a question or not, and are skipped.
    """
    tallies = {name: Tally() for name in ("question", "polar_or_wh", "unpunctuated_question")}
    for document, gold in gum_documents(data, split):
        for words, kind in zip(gold.sentences, re.findall(r"# s_type = (\w+)", document), strict=True):
            if kind != "multiple":
                text, wanted = gold.quote(words.start, words.stop), {kind} & {"q", "wh"}
                found, hurried = (_type(parser.parse(t)) for t in (text, re.sub(r"[?.,!]", "", text.lower())))
                tallies["polar_or_wh"].add(found, wanted)
                tallies["question"].add(map(bool, found), map(bool, wanted))
                tallies["unpunctuated_question"].add(map(bool, hurried), map(bool, wanted))
    scores = {key: value for name, tally in tallies.items() for key, value in tally.scores(name).items()}
    return scores | {"questions": tallies["question"].gold}


def _type(parse: Parse) -> list[str]:
    forms = [ask.form for sentence in parse.sentences for ask in asks_in(parse, sentence)]
    return [_SENTENCE_TYPES[form] for form in forms if form in _SENTENCE_TYPES][:1]


def _names(parse: Parse) -> Iterator[tuple[tuple[int, int], str]]:
    for mark, run in groupby(enumerate(entity_marks(parse)), key=lambda marked: marked[1]):
        if mark in _TAGS:
            words = [word for word, _ in run]
            yield characters(parse, words[0], words[-1] + 1), _TAGS[mark]


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    scores = _sentence_types(data, parser, split)
    sets = {
        "uner_ewt": (data / "uner" / f"ewt-{split}.iob2", 1),
        "wnut": (data / "wnut17" / f"{split}.conll", 0),
    }
    if split == "test":
        sets["uner_pud"] = data / "uner" / "pud-test.iob2", 1
    for name, (path, column) in sets.items():
        tally = Tally()
        for text, entities in tagged_names(path, column):
            gold = [(span, _WNUT_TAGS.get(tag, tag)) for span, tag in entities.items()]
            tally.add(_names(parser.parse(text)), (entity for entity in gold if entity[1] in _TAGS.values()))
        scores |= tally.scores(name)
    return scores
