"""Tuning the word tower by late interaction (Khattab and Zaharia 2020), with the batch as the negatives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ...benchmarks.suites.contrast import Item, all_right
from .examples import ITEMS, Batch, item_batch
from .network import TAUGHT, Text, Words, WordTower, late_interaction, padded

# Chosen on the contrast sets' dev splits.
LEARNING_RATE, HEAD_RATE, WARM_UP = 4e-4, 1e-3, 0.05
SHARPNESS = 30
REVERSE, CUES, LABELS = 0.5, 0.2, 0.1  # The weights of the further losses.


def _label_loss(words: Words, texts: Sequence[Text]) -> Tensor:
    real = words.keys >= 0
    truth = padded([text.status for text in texts])[real][:, None] >> torch.arange(TAUGHT) & 1
    return functional.binary_cross_entropy_with_logits(words.labels[real], truth.float()) * TAUGHT


def _loss(tower: WordTower, batch: Batch) -> Tensor:
    questions, passages = tower(batch.questions), tower(batch.passages)
    logits, own = SHARPNESS * late_interaction(questions, passages), torch.arange(len(batch.questions))
    loss = functional.cross_entropy(logits, own) + REVERSE * functional.cross_entropy(logits.T[own], own)
    cues = padded([text.cues for text in batch.questions])
    on_cues = (questions.logits.softmax(1) * cues).sum(1)[cues.any(1)]
    labels = _label_loss(questions, batch.questions) + _label_loss(passages, batch.passages)
    return loss - CUES * on_cues.log().sum() / len(own) + LABELS * labels


def tune(
    epochs: Sequence[Sequence[Batch]], checkpoint: Path, report: Callable[[WordTower], None]
) -> WordTower:
    """Saves after each epoch, and goes on from the `checkpoint` if there is one."""
    torch.manual_seed(0)
    tower, steps = WordTower(), sum(map(len, epochs))
    groups = [{"params": tower.layers.parameters()}, {"params": tower.head.parameters(), "lr": HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda n: min((n + 1) / WARM_UP, steps - n) / steps
    )
    parts: list[Any] = [tower, optimizer, schedule]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    for number, batches in enumerate(epochs[done:], done + 1):
        for batch in batches:
            optimizer.zero_grad()
            _loss(tower, batch).backward()
            for module in (tower.layers, tower.head):
                torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
            optimizer.step()
            schedule.step()
        torch.save(
            [number, *(part.state_dict() for part in parts)], partial := checkpoint.with_suffix(".partial")
        )
        partial.replace(checkpoint)
        report(tower)
    return tower


@torch.no_grad()
def paired_right(tower: WordTower, items: Sequence[Item]) -> list[bool]:
    """By the tower alone, for items of two questions."""
    right = []
    for start in range(0, len(items), ITEMS):
        scores = late_interaction(*map(tower, item_batch(items[start : start + ITEMS]))).numpy()
        right += [all_right(scores[own : own + 2, own : own + 2]) for own in range(0, len(scores), 2)]
    return right
