"""What the three trainings share: the optimiser loop, batches, word vectors and Stanza's checkpoint form."""

import random
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from .treebank import Sentence

Row = TypeVar("Row")
WORD_VECTORS = "google-bert/bert-base-uncased"  # Apache-2.0. Only its input embeddings are read.


def fit(
    network: nn.Module,
    losses: Callable[[], Iterable[tuple[float, Tensor]]],
    after_epoch: Callable[[], str],
    *,
    epochs: int,
    rate: float,
) -> None:
    """`losses` yields one epoch's batches as (share of the epoch done, loss). The rate falls to zero."""
    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.95), weight_decay=0.02, fused=True)
    for epoch in range(epochs):
        network.train()
        for done, loss in losses():
            progress = (epoch + done) / epochs
            optimizer.param_groups[0]["lr"] = rate * min(0.05 + 50 * progress, 1.0, 1.5 * (1 - progress))
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimizer.step()
        network.eval()
        with torch.no_grad():
            print(f"epoch {epoch + 1}: {after_epoch()}", file=sys.stderr, flush=True)


def equal_length_batches(rows: Sequence[Row], length: Callable[[Row], int], words: int) -> list[list[Row]]:
    by_length = defaultdict(list)
    for row in random.sample(rows, len(rows)):
        by_length[length(row)].append(row)
    batches = []
    for size, group in by_length.items():
        parts = min(len(group), max(1, round(len(group) * size / words)))
        batches += [group[i::parts] for i in range(parts)]
    return random.sample(batches, len(batches))


class SeededEmbedding(nn.Module):
    """A learned projection of fixed vectors plus a learned row, so that unseen words get a useful vector."""

    def __init__(self, fixed: Tensor, learned_rows: int, size: int) -> None:
        super().__init__()
        self.fixed = fixed
        self.projection = nn.Linear(fixed.shape[1], size, bias=False)
        self.rows = nn.Embedding(learned_rows, size, padding_idx=0)
        nn.init.zeros_(self.rows.weight)

    def forward(self, words: Tensor) -> Tensor:
        return self.projection(self.fixed[words]) + self.rows(words * (words < self.rows.num_embeddings))


def seeded_vocabulary(sentences: list[Sentence], size: int) -> tuple[Any, SeededEmbedding]:
    """The treebanks' frequent words, then the 15,000 most frequent words that have a fixed vector."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from stanza.models.common.vocab import VOCAB_PREFIX
    from stanza.models.pos.vocab import WordVocab

    pieces = Path(hf_hub_download(WORD_VECTORS, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    with safe_open(hf_hub_download(WORD_VECTORS, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    counts = Counter(word.form.lower() for sentence in sentences for word in sentence)
    frequent = [*VOCAB_PREFIX, *(word for word, count in counts.most_common() if count >= 6)]
    seeded = [piece for piece in pieces if piece.isascii() and piece.isalpha()][:15_000]
    piece_ids = {piece: i for i, piece in enumerate(pieces)}
    words = list(dict.fromkeys(frequent + seeded + [word for word in counts if word in piece_ids]))
    known = torch.tensor([word in piece_ids for word in words])
    vectors = table[[piece_ids.get(word, 0) for word in words]]
    fixed = torch.zeros(len(words), 256)
    fixed[known] = torch.linalg.svd(vectors[known] - vectors[known].mean(0), full_matrices=False).U[:, :256]
    vocabulary = WordVocab(lang="en", lower=True)
    vocabulary._id2unit, vocabulary._unit2id = words, {word: i for i, word in enumerate(words)}
    return vocabulary, SeededEmbedding(fixed / fixed.std(), len(frequent), size)


def save_checkpoint(path: Path, model: Any, vocabulary: Any, config: dict[str, Any], **more: Any) -> None:
    """Write what Stanza's loaders read, in half precision and without this machine's paths."""
    state = {name: value for name, value in model.state_dict().items() if not name.startswith("word_emb.")}
    if hasattr(model, "word_emb"):
        state["word_emb.weight"] = model.word_emb(torch.arange(len(model.word_emb.fixed)))
    plain = {k: v for k, v in config.items() if isinstance(v, str | int | float | list | None)}
    halves = {name: value.half() for name, value in state.items()}
    torch.save({"model": halves, "vocab": vocabulary.state_dict(), "config": plain, **more}, path)
