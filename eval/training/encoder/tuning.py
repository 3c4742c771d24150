"""Tuning the word tower by late interaction (Khattab and Zaharia 2020), with the batch as the negatives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from thicket.cli.console import tell

from ...benchmarks.suites.contrast import Item, all_right, read_items
from ..scenarios import Scenario
from .examples import Batch, batch_of
from .network import TAUGHT, Text, Words, late_interaction, padded, words_of

# Chosen on the contrast sets' dev splits.
RATES = 4e-4, 1e-4, 1e-3  # For the layers' matrices, their vectors, and the head.
WARM_UP, DECAY = 0.04, 0.05
TOPIC, MEANING, CONDITION = 20, 10, 0.6  # The slopes of the three measures in a logit.
# Between a scenario's sides, shared words mislead, as they will in the ranker. Between scenarios, meaning
# and condition count too, so that they do no harm there.
TOPIC_WITHIN, DECIDING_BETWEEN = 0.3, 0.5
RELEVANCE, QUIET, CUES, LABELS = 0.5, 0.01, 0.15, 0.05  # The weights of the further losses.

Tower = Any  # A module like `WordTower`, with `layers` and a `head`.


def _label_loss(words: Words, texts: Sequence[Text]) -> Tensor:
    real = words.keys >= 0
    truth = padded([text.status for text in texts])[real][:, None] >> torch.arange(TAUGHT) & 1
    return functional.binary_cross_entropy_with_logits(words.labels[real], truth.float()) * TAUGHT


def _cue_loss(logits: Tensor, texts: Sequence[Text]) -> Tensor:
    cues = padded([text.cues for text in texts])
    return -(logits.softmax(1) * cues).sum(1)[cues.any(1)].log().sum() / len(cues)


def _encoded(tower: Tower, batch: Batch) -> tuple[Words, Words]:
    outputs, count = tower([*batch.questions, *batch.passages]), len(batch.questions)
    return words_of(batch.questions, outputs[:count]), words_of(batch.passages, outputs[count:])


def _loss(tower: Tower, batch: Batch) -> Tensor:
    """Topics tell scenarios apart. Conditions tell the sides of one apart, and keep near 0 elsewhere."""
    questions, passages = _encoded(tower, batch)
    topic, meaning, condition = late_interaction(questions, passages)
    right, wrong = torch.from_numpy(batch.right), torch.from_numpy(batch.wrong)
    deciding, elsewhere = MEANING * meaning + CONDITION * condition, ~(right | wrong)
    within = deciding + TOPIC_WITHIN * TOPIC * topic.detach()
    margins = (within[:, :, None] - within[:, None])[right[:, :, None] & wrong[:, None]]
    loss = functional.softplus(-margins).sum() / max(len(margins), 1)
    logits = TOPIC * topic + DECIDING_BETWEEN * deciding
    rivals = logits.masked_fill(~elsewhere, -1e4).logsumexp(1, keepdim=True)
    loss = loss + RELEVANCE * functional.softplus(rivals - logits)[right].mean()
    loss = loss + QUIET * ((CONDITION * condition).square() * elsewhere).mean()
    cues = _cue_loss(questions.priors + questions.weights, batch.questions)
    cues = cues + _cue_loss(passages.weights, batch.passages)
    labels = _label_loss(questions, batch.questions) + _label_loss(passages, batch.passages)
    return loss + CUES * cues + LABELS * labels


def tune(
    tower: Tower,
    batches_of: Callable[[int], Sequence[Batch]],
    epochs: int,
    checkpoint: Path,
    report: Callable[[Tower], None],
    rates: tuple[float, float, float] = RATES,
) -> None:
    """Saves after each epoch, and goes on from the `checkpoint` if there is one."""
    matrices, vectors = ([p for p in tower.layers.parameters() if p.dim() == dim] for dim in (2, 1))
    groups: list[dict[str, object]] = [
        {"params": matrices},
        {"params": vectors, "weight_decay": 0},
        {"params": tower.head.parameters()},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        tower.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    for epoch in range(done, epochs):
        batches = batches_of(epoch)
        tower.train()
        for number, batch in enumerate(batches):
            progress = (epoch + (number + 0.5) / len(batches)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, 1 - progress)
            optimizer.zero_grad()
            _loss(tower, batch).backward()
            for module in (tower.layers, tower.head):
                if parameters := list(module.parameters()):
                    torch.nn.utils.clip_grad_norm_(parameters, 1, foreach=True)
            optimizer.step()
        partial = checkpoint.with_suffix(".partial")
        torch.save([epoch + 1, tower.state_dict(), optimizer.state_dict()], partial)
        partial.replace(checkpoint)
        report(tower.eval())
    tower.eval()


@torch.no_grad()
def item_scores(tower: Tower, items: Sequence[Item]) -> list[np.ndarray]:
    """By the tower alone: for each item, a row for each question."""
    scores = []
    for start in range(0, len(items), 6):
        batch = batch_of([Scenario.of(item) for item in items[start : start + 6]])
        _, meaning, condition = late_interaction(*_encoded(tower, batch))
        own = (MEANING * meaning + CONDITION * condition).numpy()[batch.right | batch.wrong]
        scores += list(own.reshape(len(batch.passages) // 2, -1, 2))
    return scores


def dev_report(data: Path) -> Callable[[Tower], None]:
    def report(tower: Tower) -> None:
        for name in ("helpdesk", "nevir"):
            items = read_items(data / "contrast" / name / "dev.jsonl")
            right = np.array(list(map(all_right, item_scores(tower, items))))
            kinds = np.array([item.kind for item in items])
            by_kind = ", ".join(f"{kind} {right[kinds == kind].mean():.0%}" for kind in dict.fromkeys(kinds))
            tell(f"{name} dev, by the tower alone: {right.mean():.1%} ({by_kind})")

    return report
