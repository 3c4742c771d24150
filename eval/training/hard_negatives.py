"""Hard negatives made from training passages, by moving what is said of one entity to another.

From "The boiler feeds a tank. It leaks." come the question "The boiler leaks." and the negative
"The tank feeds a boiler. It leaks." The antecedent is our own resolver's, so the pairs are model-labelled.
"""

import random
from collections.abc import Iterator, Sequence

import numpy as np

from thicket import Thicket
from thicket.graph import ArcKind

from ..benchmarks.suites.judged import Judged
from ..benchmarks.suites.sets import Question
from .rewrites import rewritten

_LONGEST = 60  # Words in the two sentences.


def _triples(thicket: Thicket, rng: random.Random) -> Iterator[tuple[str, str, str]]:
    parse = thicket.parse
    for kind, pronoun, noun, _ in thicket.arcs:
        if kind != ArcKind.COREFERENCE or parse.xpos[pronoun] != "PRP" or parse.upos[noun] != "NOUN":
            continue
        first, second = (parse.sentences[parse.sentence_of[word]] for word in (noun, pronoun))
        both = range(first.start, second.stop)
        lemmas = [parse.lemmas[word] for word in both]
        others = [
            w for w in first if parse.xpos[w] == parse.xpos[noun] and lemmas.count(parse.lemmas[w]) == 1
        ]
        if first.stop == second.start and len(both) <= _LONGEST and noun in others and len(others) > 1:
            other = rng.choice([word for word in others if word != noun])
            yield (
                rewritten(parse, second, {pronoun: f"the {parse.forms[noun]}"}),
                rewritten(parse, both, {}),
                rewritten(parse, both, {noun: parse.forms[other], other: parse.forms[noun]}),
            )


def hard_negatives(sets: Sequence[Judged], count: int) -> list[Question]:
    rng = random.Random(0)
    triples = [
        triple for judged in sets for thicket in judged.thickets.values() for triple in _triples(thicket, rng)
    ]
    return [
        Question(str(number), question, {"kept": kept, "moved": moved}, {"kept": 1}, np.zeros(2))
        for number, (question, kept, moved) in enumerate(rng.sample(triples, min(count, len(triples))))
    ]
