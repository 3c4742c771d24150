"""Parses of training text that are as wrong as those of new text.

The parser was trained on the same treebanks, so a model that learnt from its output there would trust the
tree too much. Some words are therefore misspelt for the parser, and restored for the model.
"""

import random
from dataclasses import replace

from thicket.graph import Parse
from thicket.syntax.parser import Parser

# At this rate the parser's LAS on EWT's training split falls to about its LAS on the development split.
MISSPELT = 0.3


def misparse(gold: Parse, parser: Parser, rng: random.Random, rate: float = MISSPELT) -> Parse:
    letters, lemmas = list(gold.text), {}
    for word, form in enumerate(gold.forms):
        if len(form) > 3 and form.isalpha() and rng.random() < rate:
            letters[gold.starts[word] + 1] = rng.choice("aeioulnr")
            lemmas[gold.starts[word], gold.ends[word]] = gold.lemmas[word]
    parse = parser.parse("".join(letters))
    restored = map(lemmas.get, zip(parse.starts, parse.ends, strict=True), parse.lemmas)
    return replace(parse, text=gold.text, lemmas=tuple(restored))
