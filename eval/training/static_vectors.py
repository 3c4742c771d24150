"""Distil the static word vectors: `python -m thicket_eval.training.static_vectors DATA`."""

import argparse
import gzip
import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModel

from thicket.meaning.words import DIMENSIONS, TOKENIZER_FILE, VECTORS_FILE, tokenizer, word_pieces
from thicket.readers import read_qrels, read_queries

from ..benchmarks.suites.sets import corpus

TEACHER = "ibm-granite/granite-embedding-30m-english"
REVISION = "9b5b096411652ec1189c68fcfb90d0a82c5b45af"
RANKING_SETS = ("se-devops", "se-quest", "se-small", "se-startups", "stackeval", "stackexchange")
CONTRAST_SETS = ("helpdesk", "nevir")

EXCERPTS, EXCERPT_WORDS = 24_000, 24
SPLIT_WORDS = 20_000  # The commonest words of several pieces, which the teacher also reads whole.
WHITENING = 0.4  # Each principal component is divided by this power of its variance.
SMOOTHING = 1e-3  # A piece of probability p starts at length a / (a + p) (Arora, Liang and Ma 2017).
STEPS, BATCH, RATE = 500, 256, 0.003
WORD_LOSS, RANKING_LOSS, TEMPERATURE = 3.0, 0.1, 0.07
TYPICAL_LENGTH = 10.0  # Of the median row.
_WORD = re.compile(r"\w+|[^\w\s]")


class Lessons(NamedTuple):
    """Bags of word pieces, and the teacher's vector for each."""

    bags: list[list[int]]
    vectors: torch.Tensor


def export_tokenizer() -> None:
    source = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json", revision=REVISION))
    source.no_padding()
    source.no_truncation()
    TOKENIZER_FILE.write_bytes(gzip.compress(source.to_str().encode(), mtime=0))


def _held_out(question: str) -> bool:
    """The ranker is fitted on these questions, so it must see the vectors as they are on new text."""
    return zlib.crc32(question.encode()) % 5 == 0


def answered_questions(data: Path) -> list[tuple[str, str]]:
    """Each training question with every answer in its thread: no rating is read."""
    pairs = []
    for name in RANKING_SETS:
        folder = data / "ranking" / name
        questions, answers = read_queries(folder / "queries.jsonl"), corpus(data / "ranking", name)
        for key, judged in read_qrels(folder / "qrels" / "train.tsv").items():
            if not _held_out(key):
                pairs += [(questions[key], answers[answer]) for answer in judged]
    for name in CONTRAST_SETS:
        with (data / "contrast" / name / "train.jsonl").open(encoding="utf-8") as lines:
            for number, item in enumerate(map(json.loads, lines)):
                if not _held_out(item.get("id", str(number))):
                    pairs.append((item["q1"], item["doc1"]))
    return pairs


_pieces = cache(word_pieces)


def bag(text: str) -> list[int]:
    return [piece for word in _WORD.findall(text) for piece in _pieces(word)]


def taught(sequences: Sequence[list[int]]) -> torch.Tensor:
    """The teacher's unit vector for each sequence of pieces, less the mean of them all."""
    model = AutoModel.from_pretrained(TEACHER, revision=REVISION, dtype=torch.bfloat16).eval()
    start, end = model.config.bos_token_id, model.config.eos_token_id
    vectors, lengths = torch.empty(len(sequences), model.config.hidden_size), np.array([*map(len, sequences)])
    for length in np.unique(lengths):  # Batches of one length need no padding.
        for batch in torch.from_numpy(np.flatnonzero(lengths == length)).split(2048 // int(length + 2)):
            with torch.no_grad():
                states = model(torch.tensor([[start, *sequences[i], end] for i in batch])).last_hidden_state
            vectors[batch] = functional.normalize(states[:, 0].float())
    return vectors - vectors.mean(0)


def word_lessons(texts: Iterable[str]) -> Lessons:
    """Every piece that a lemma can reach, alone; then common words of several pieces."""
    spellings = [tokenizer().decode([piece]) for piece in range(tokenizer().get_vocab_size())]
    reachable = [[i] for i, text in enumerate(spellings) if text == text.lower() or _pieces(text) == [i]]
    counts = Counter(word for text in texts for word in _WORD.findall(text.lower()) if word.isalpha())
    split = [_pieces(word) for word, _ in counts.most_common() if len(_pieces(word)) > 1][:SPLIT_WORDS]
    return Lessons(reachable + split, taught(reachable + split))


def text_lessons(texts: Sequence[str]) -> Lessons:
    """Short excerpts, which teach more for the teacher's time than whole texts do."""
    chance, excerpts = random.Random(0), []
    for text in chance.sample(texts, min(EXCERPTS, len(texts))):
        words = text.split()
        start = chance.randrange(max(len(words) - EXCERPT_WORDS, 0) + 1)
        excerpts.append(" ".join(words[start : start + EXCERPT_WORDS]))
    read = tokenizer().encode_batch(excerpts, add_special_tokens=False)
    return Lessons([*map(bag, excerpts)], taught([encoding.ids[:64] for encoding in read]))


def reduced(words: Lessons, texts: Lessons) -> list[Lessons]:
    """On the principal components that words and texts share, each kind counting alike."""
    # The teacher puts "laptop" near "laser" and "lid". Take out the direction of each initial letter.
    initials = np.array([tokenizer().decode(pieces[:1])[:2].lower() for pieces in words.bags])
    letters = torch.stack([words.vectors[initials == f" {letter}"].mean(0) for letter in ascii_lowercase])
    spelling = torch.linalg.qr((letters[1:] - letters[0]).T).Q
    meanings = [vectors - vectors @ spelling @ spelling.T for _, vectors in (words, texts)]
    covariances = [torch.cov(vectors.T) for vectors in meanings]
    variances, axes = torch.linalg.eigh(sum(covariance / covariance.trace() for covariance in covariances))
    projection = axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING
    return [Lessons(bags, functional.normalize(vectors @ projection)) for bags, vectors in (words, texts)]


def tuned(words: Lessons, texts: Lessons, pairs: Sequence[tuple[list[int], list[int]]]) -> np.ndarray:
    """A table whose sums agree with the teacher, and put a question nearer its answer than other answers."""
    size = tokenizer().get_vocab_size()
    directions = torch.zeros(size, DIMENSIONS)
    alone = [i for i, pieces in enumerate(words.bags) if len(pieces) == 1]
    directions[[words.bags[i][0] for i in alone]] = words.vectors[alone]
    counts = np.bincount(np.concatenate([question + answer for question, answer in pairs]), minlength=size)
    log_lengths = torch.tensor(SMOOTHING / (SMOOTHING + counts / counts.sum()), dtype=torch.float32).log()
    optimizer = torch.optim.Adam([directions.requires_grad_()], lr=RATE, fused=True)
    optimizer.add_param_group({"params": log_lengths.requires_grad_(), "lr": 3 * RATE})
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.05, STEPS)
    chance = random.Random(0)
    for _ in range(STEPS):
        some_words = chance.sample(range(len(words.bags)), 8 * BATCH)
        some_texts = chance.sample(range(len(texts.bags)), 2 * BATCH)
        questions, answers = zip(*chance.sample(pairs, BATCH), strict=True)
        groups = [words.bags[i] for i in some_words], [texts.bags[i] for i in some_texts], questions, answers
        bags = [pieces for group in groups for pieces in group]
        pieces = torch.tensor([piece for pieces in bags for piece in pieces])
        starts = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        sums = functional.embedding_bag(
            pieces, directions, starts, mode="sum", per_sample_weights=log_lengths[pieces].exp()
        )
        of_words, of_texts, asked, answered = functional.normalize(sums).split([*map(len, groups)])
        loss = (
            RANKING_LOSS * functional.cross_entropy(asked @ answered.T / TEMPERATURE, torch.arange(BATCH))
            - WORD_LOSS * (of_words * words.vectors[some_words]).sum(1).mean()
            - (of_texts * texts.vectors[some_texts]).sum(1).mean()
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return (directions * log_lengths.exp()[:, None]).detach().numpy()


def save(table: np.ndarray) -> None:
    """Rows that no lemma reaches are zero, and compress to nothing."""
    lengths = np.linalg.norm(table, axis=1)
    table = table * TYPICAL_LENGTH / np.median(lengths[lengths > 0])
    scales = np.abs(table).max(1) / 127
    rows = np.rint(table / scales.clip(min=1e-9)[:, None]).astype(np.int8)
    np.savez_compressed(VECTORS_FILE, rows=rows, scales=scales.astype(np.float16))


def main() -> None:
    command = argparse.ArgumentParser(description=__doc__)
    command.add_argument("data", type=Path, help="folder that holds ranking/ and contrast/")
    pairs = answered_questions(command.parse_args().data)
    export_tokenizer()
    texts = sorted({text for pair in pairs for text in pair})
    words, excerpts = reduced(word_lessons(texts), text_lessons(texts))
    save(tuned(words, excerpts, [(bag(question), bag(answer)) for question, answer in pairs]))


if __name__ == "__main__":
    main()
