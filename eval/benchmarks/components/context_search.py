"""Two-word search on CaRB: within one context, against within one sentence.

Every pair of a sentence's content words is a query, and the sentence is relevant to it if one gold tuple
holds both words. Same-sentence search returns every pair, so its recall is 100 by construction.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from thicket.analysis.pipeline import thicket_from
from thicket.discourse.contexts.recombination import contexts
from thicket.syntax.clause_rules import Tree
from thicket.syntax.parser import Parser
from thicket.syntax.roles import is_content

from .contexts import IDENTIFIERS
from .gold_spans import Tally


def _pairs(groups: Iterable[Iterable[str]], words: set[str]) -> set[tuple[str, str]]:
    return {pair for group in groups for pair in combinations(sorted(words.intersection(group)), 2)}


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    tuples = defaultdict(list)
    for line in (data / "carb" / f"{split}.tsv").read_text(encoding="utf-8").splitlines():
        sentence, *fields = line.split("\t")
        tuples[sentence].append(" ".join(fields).lower().split())
    tallies = defaultdict[str, Tally](Tally)
    for sentence, gold in tuples.items():
        thicket = thicket_from(parser.parse(sentence))
        parse, forms = thicket.parse, [form.lower() for form in thicket.parse.forms]
        # A word that we tokenize otherwise than CaRB does could be in no tuple.
        words = {form for word, form in enumerate(forms) if is_content(parse, word)} & {
            *sentence.lower().split()
        }
        relevant = _pairs(gold, words)
        tallies["sentence"].add(_pairs([forms], words), relevant)
        for name, identify in IDENTIFIERS.items():
            found = contexts(parse, thicket.arcs, constituents=identify(Tree(parse)))
            tallies[name].add(_pairs(([forms[word] for word in c.words] for c in found), words), relevant)
    scores = {key: value for name, tally in tallies.items() for key, value in tally.scores(name).items()}
    for name in IDENTIFIERS:
        scores[f"{name}_relative_precision_gain"] = 100 * (
            scores[f"{name}_precision"] / scores["sentence_precision"] - 1
        )
    return scores | {"pairs": tallies["sentence"].found}
