"""Train the mention ranker: `python -m thicket_eval.training.coreference DATA_FOLDER`.

It reads the entity model, so run that recipe first.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from thicket.discourse.coreference.chains import choices
from thicket.discourse.coreference.features import PAIR_FEATURES, PAIR_VALUES, Features
from thicket.discourse.coreference.mentions import Kind, Mention, find_mentions
from thicket.discourse.entities.marks import entity_marks
from thicket.graph import Parse
from thicket.settings import MODELS
from thicket.syntax.parser import Parser, load_parser

from ..benchmarks.components.gold_spans import characters
from ..benchmarks.components.reference_gold import Chained, GapCase, Span, everyday, gap, ontogum
from .entities import packed

WIDTH, EPOCHS, BATCH, MIN_COUNT = 96, 12, 128, 6
EVERYDAY_COPIES = 3

# Whether a mention refers to an earlier one, given their numbers; None where the data do not say.
Judge = Callable[[int, int], bool | None]


class Example(NamedTuple):
    """The first row of each list stands for having no antecedent, and its mention is the anaphor."""

    mentions: list[tuple[str, ...]]
    pairs: list[tuple[int, ...]]
    right: list[bool]


def _mention_at(parse: Parse, mentions: Sequence[Mention], span: Span) -> int | None:
    """The mention with this span, or else the widest whose head lies within it."""
    inside = [n for n, mention in enumerate(mentions) if span[0] <= parse.starts[mention.head] < span[1]]

    def misfit(number: int) -> tuple[bool, int]:
        mention = mentions[number]
        start, end = characters(parse, mention.start, mention.end)
        governor = parse.heads[mention.head]
        return governor >= 0 and span[0] <= parse.starts[governor] < span[1], abs(start - span[0]) + abs(
            end - span[1]
        )

    return min(inside, key=misfit, default=None)


def _examples(
    parse: Parse, mentions: Sequence[Mention], judge: Judge, *, may_be_new: bool
) -> Iterator[Example]:
    features = Features(parse, mentions)
    for number, candidates, (alone, *pairs) in choices(parse, mentions, features):
        judged = [
            (other, pair, judge(number, other)) for (other, _), pair in zip(candidates, pairs, strict=True)
        ]
        known = [(other, pair, bool(right)) for other, pair, right in judged if right is not None]
        linked = any(right for _, _, right in known)
        if known and (linked or may_be_new):
            others, kept, rights = zip((number, alone, not linked), *known, strict=True)
            yield Example([features.of_mention(other) for other in others], list(kept), list(rights))


def _chain_examples(parser: Parser, document: Chained, unlabelled: Kind) -> Iterator[Example]:
    parse = parser.parse(document.text)
    mentions = find_mentions(parse, entity_marks(parse))
    chain_of = {
        _mention_at(parse, mentions, span): n for n, chain in enumerate(document.chains) for span in chain
    }
    for number, mention in enumerate(mentions):
        if mention.renames in chain_of:
            chain_of.setdefault(number, chain_of[mention.renames])

    def judge(number: int, other: int) -> bool | None:
        if mentions[number].kind == unlabelled:
            return None
        return chain_of.get(number, -1) == chain_of.get(other)

    return _examples(parse, mentions, judge, may_be_new=True)


def _gap_examples(parser: Parser, case: GapCase) -> Iterator[Example]:
    """GAP labels one pronoun against two names. Other phrases are wrong unless they repeat the right one."""
    parse = parser.parse(case.text)
    mentions = find_mentions(parse, entity_marks(parse))
    pronoun = _mention_at(parse, mentions, case.pronoun)
    labels = {_mention_at(parse, mentions, span): refers for span, refers in case.names.items()}
    name = {
        word
        for span, refers in case.names.items()
        if refers
        for word in case.text[slice(*span)].lower().split()
    }
    named = {
        n
        for n, m in enumerate(mentions)
        if labels.get(n, m.kind == Kind.NAME and not name.isdisjoint(m.words))
    }
    named |= {n for n, m in enumerate(mentions) if m.renames in named} | {
        mentions[n].renames for n in named
    } - {-1}

    def judge(number: int, other: int) -> bool | None:
        if number != pronoun or not named or (mentions[other].kind == Kind.PRONOUN and other > min(named)):
            return None
        return other in named

    return _examples(parse, mentions, judge, may_be_new=False)


def training_examples(data: Path, parser: Parser) -> list[Example]:
    # OntoNotes' scheme never links "one", and the everyday texts leave "I" and "you" unmarked.
    examples = [e for document in ontogum(data, "train") for e in _chain_examples(parser, document, Kind.ONE)]
    examples += [e for case in gap(data, "train") for e in _gap_examples(parser, case)]
    return examples + EVERYDAY_COPIES * [
        e for text in everyday("train") for e in _chain_examples(parser, text, Kind.SPEAKER)
    ]


class Network(nn.Module):
    """The twin of `coreference.chains._Ranker`."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.anaphor, self.antecedent = (
            nn.EmbeddingBag(features + 1, WIDTH, mode="sum", padding_idx=0) for _ in "ab"
        )
        self.pair = nn.EmbeddingBag(PAIR_FEATURES * PAIR_VALUES, WIDTH, mode="sum")
        self.hidden, self.output = nn.Linear(WIDTH, WIDTH // 2), nn.Linear(WIDTH // 2, 1, bias=False)
        for table in (self.anaphor, self.antecedent, self.pair):
            table.weight.data *= 0.05

    def forward(self, rows: torch.Tensor, pairs: torch.Tensor, sizes: torch.Tensor) -> torch.Tensor:
        firsts = sizes.cumsum(0) - sizes
        rows = rows * (torch.rand(rows.shape) > 0.1)
        hidden = self.antecedent(rows.index_fill(0, firsts, 0)) + self.pair(pairs)
        hidden = hidden + self.anaphor(rows[firsts]).repeat_interleave(sizes, dim=0)
        return self.output(self.hidden(nn.functional.dropout(hidden.relu(), 0.2)).relu())[:, 0]


def fit(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    """Maximise the summed probability of the right antecedents, and average the later weights."""
    torch.manual_seed(0)
    counts = Counter(feature for example in examples for feature in example.mentions[0])
    names = sorted(feature for feature, count in counts.items() if count >= MIN_COUNT)
    row = {feature: number for number, feature in enumerate(names, 1)}
    rows = torch.tensor(
        [[row.get(f, 0) for f in mention] for example in examples for mention in example.mentions]
    )
    pairs = (
        torch.tensor([pair for example in examples for pair in example.pairs])
        + torch.arange(PAIR_FEATURES) * PAIR_VALUES
    )
    right = torch.tensor([right for example in examples for right in example.right])
    sizes = torch.tensor([len(example.right) for example in examples])
    firsts, columns = sizes.cumsum(0) - sizes, torch.arange(int(sizes.max()))
    network = Network(len(names))
    average = torch.optim.swa_utils.AveragedModel(network)
    optimiser = torch.optim.AdamW(network.parameters(), lr=3e-3, weight_decay=0.3, fused=True)
    for epoch in range(EPOCHS):
        for step, batch in enumerate(torch.randperm(len(examples)).split(BATCH)):
            real = columns < sizes[batch, None]
            chosen = (firsts[batch, None] + columns)[real]
            scores = torch.full(real.shape, -1e4).masked_scatter(
                real, network(rows[chosen], pairs[chosen], sizes[batch])
            )
            wanted = scores.masked_fill(~real.masked_scatter(real, right[chosen]), -1e4)
            optimiser.zero_grad()
            (scores.logsumexp(1) - wanted.logsumexp(1)).mean().backward()
            optimiser.step()
            if epoch >= EPOCHS // 2 and step % 10 == 0:
                average.update_parameters(network)
    weights = {name: value.numpy().astype(np.float16) for name, value in average.module.state_dict().items()}
    arrays = {name: weights[f"{name}.weight"] for name in ("anaphor", "antecedent", "pair")}
    arrays["anaphor"][0] = arrays["antecedent"][0] = 0
    layers = {
        "hidden": weights["hidden.weight"].T,
        "bias": weights["hidden.bias"],
        "output": weights["output.weight"][0],
    }
    return {"features": packed(names), **arrays, **layers}


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the folder that holds linguistic/")
    model = fit(training_examples(arguments.parse_args().data / "linguistic", load_parser()))
    np.savez_compressed(MODELS / "discourse" / "coreference.npz", allow_pickle=False, **model)
