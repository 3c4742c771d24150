"""Coreference from raw text: OntoGUM by the CoNLL score, GAP by F1, and the arcs of everyday texts."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

from thicket.discourse.coreference.arcs import reference_arcs
from thicket.discourse.coreference.chains import resolve
from thicket.discourse.coreference.mentions import PRONOUNS, Mention, find_mentions
from thicket.discourse.entities.marks import entity_marks
from thicket.graph import ArcKind, Parse
from thicket.syntax.parser import Parser

from .gold_spans import characters
from .reference_gold import Chained, GapCase, Span, everyday, gap, ontogum

Chains = Sequence[Collection[Span]]


def _chains(parse: Parse) -> list[list[Mention]]:
    mentions = find_mentions(parse, entity_marks(parse))
    chains = dict.fromkeys(resolve(parse, mentions).chains)
    return [[mentions[number] for number in chain.members] for chain in chains if len(chain.members) > 1]


def recall_counts(key: Chains, response: Chains) -> np.ndarray:
    """Numerators and denominators of MUC, B-cubed and CEAF-e recall, as Pradhan et al. (2014) define them.

    With the arguments swapped they are those of precision.
    """
    shared = np.array([[len({*a} & {*b}) for b in response] for a in key]).reshape(len(key), len(response))
    sizes, others = (np.array([len(chain) for chain in chains]) for chains in (key, response))
    parts = (shared > 0).sum(axis=1) + sizes - shared.sum(axis=1)
    similarity = 2 * shared / (sizes[:, None] + others)
    return np.array(
        [
            [(sizes - parts).sum(), (sizes - 1).sum()],
            [((shared**2).sum(axis=1) / sizes).sum(), sizes.sum()],
            [similarity[linear_sum_assignment(similarity, maximize=True)].sum(), len(key)],
        ]
    )


def conll_scores(documents: Iterable[tuple[Chains, Chains]]) -> dict[str, float]:
    counts = np.sum(
        [(recall_counts(key, response), recall_counts(response, key)) for key, response in documents], axis=0
    )
    recall, precision = counts[..., 0] / np.maximum(counts[..., 1], 1)
    f1 = 200 * recall * precision / np.maximum(recall + precision, 1e-9)
    return dict(
        zip(("conll_f1", "muc_f1", "b_cubed_f1", "ceaf_e_f1"), map(float, (f1.mean(), *f1)), strict=True)
    )


def _ontogum(documents: Iterable[Chained], parser: Parser) -> dict[str, float]:
    pairs = []
    for text, gold in documents:
        parse = parser.parse(text)
        # In the OntoNotes scheme an apposition is part of the phrase before it, and no mention of its own.
        chains = [
            {characters(parse, m.start, m.end) for m in chain if m.renames < 0} for chain in _chains(parse)
        ]
        pairs.append((gold, [chain for chain in chains if len(chain) > 1]))
    return conll_scores(pairs)


def _gap_f1(cases: Iterable[GapCase], parser: Parser) -> float:
    """The resolver is not told the two names. One counts if it heads a mention in the pronoun's chain."""
    counts: Counter[tuple[bool, bool]] = Counter()
    for text, pronoun, names in cases:
        parse = parser.parse(text)
        chains = [[parse.starts[mention.head] for mention in chain] for chain in _chains(parse)]
        heads = next((chain for chain in chains if pronoun[0] in chain), [])
        counts.update(
            (refers, any(start <= head < end for head in heads)) for (start, end), refers in names.items()
        )
    return 200 * counts[True, True] / (2 * counts[True, True] + counts[True, False] + counts[False, True])


def _everyday(texts: Iterable[Chained], parser: Parser) -> dict[str, float]:
    """An arc is right if it stays within a chain. Arcs between "I" and "my" are left out."""
    right = predicted = wanted = 0
    for text, chains in texts:
        parse = parser.parse(text)
        chain_of = {start: number for number, chain in enumerate(chains) for start, _ in chain}
        for kind, source, target, _ in reference_arcs(parse, entity_marks(parse)):
            if kind != ArcKind.SUB_ENTITY and PRONOUNS.get(parse.forms[source].lower()) not in (
                "i",
                "we",
                "you",
            ):
                predicted += 1
                right += chain_of.get(parse.starts[source], -1) == chain_of.get(parse.starts[target])
        wanted += sum(len(chain) - 1 for chain in chains)
    return {
        "everyday_precision": 100 * right / predicted,
        "everyday_recall": 100 * right / wanted,
        "everyday_links": wanted,
    }


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    scores = {f"ontogum_{name}": value for name, value in _ontogum(ontogum(data, split), parser).items()}
    return scores | {"gap_f1": _gap_f1(gap(data, split), parser)} | _everyday(everyday(split), parser)
