"""The cost of analysis on one core: our stages beside Stanza's plain pipeline, and growth with the text."""

import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from thicket import Reranker
from thicket.analysis.pipeline import Pipeline, thicket_from
from thicket.syntax.parser import COMPACT_MODELS, load_parser

Output = TypeVar("Output")
Row = tuple[str, ...]


def _seconds(work: Callable[[], Output]) -> tuple[float, Output]:
    start = time.perf_counter()
    output = work()
    return time.perf_counter() - start, output


def stage_rows(passages: Sequence[str], encoder: str) -> Iterator[Row]:
    import stanza
    import torch

    from thicket.syntax.stanza_pipeline import folder_options

    torch.set_num_threads(1)
    plain = stanza.Pipeline("en", device="cpu", logging_level="ERROR", **folder_options(COMPACT_MODELS))
    pipeline = Pipeline(encoder=encoder, threads=1)
    plain("It is warm.")
    pipeline.load()
    words = sum(len(passage.split()) for passage in passages)
    baseline, _ = _seconds(lambda: plain.bulk_process(list(passages)))
    ours, parses = _seconds(lambda: list(map(load_parser().parse, passages)))
    layers, _ = _seconds(lambda: list(map(thicket_from, parses)))
    whole, thickets = _seconds(lambda: pipeline.analyse(passages))
    yield "Stage, on one core", "words/s", "share of the plain pipeline's time"
    for name, seconds in {
        "Stanza's plain pipeline, on our models": baseline,
        "Our tokens, tags, lemmas and trees": ours,
        "Discourse layers and packing": layers,
        "Whole analysis, with the encoder": whole,
    }.items():
        yield name, f"{words / seconds:,.0f}", f"{seconds / baseline:.2f}"
    sizes = [len(thicket.to_bytes()) for thicket in thickets if 130 <= len(thicket.text.split()) <= 170]
    if sizes:
        yield (
            f"Stored size at 130 to 170 words: median {np.median(sizes):,.0f} bytes, most {max(sizes):,}",
            "",
            "",
        )


def growth_rows(passages: Sequence[str], encoder: str) -> Iterator[Row]:
    """One question against one passage, nothing cached, at a size and at ten times that size."""
    reranker = Reranker(encoder=encoder, threads=1)
    reranker.warm_up()
    prose = " ".join(passages).split()

    def rerank(words: list[str], size: int) -> None:
        texts = [" ".join(words[: size // 10]), " ".join(words[-size:])]
        question, passage = reranker.analyser.pipeline.analyse(texts)
        reranker.rerank(question, [passage])

    yield "Text", "200 + 2,000 words", "2,000 + 20,000 words", "peak allocation, MB"
    for name, words in {
        "Prose": prose * (22_000 // len(prose) + 1),
        "One sentence repeated": "The tenant painted the wall, and it dried.".split() * 2500,
        "One word repeated": ["wall"] * 20_000,
    }.items():
        seconds, peaks = [], []
        for size in (2_000, 20_000):
            seconds.append(f"{_seconds(partial(rerank, words, size))[0]:.2f} s")
            tracemalloc.start()
            rerank(words, size)
            peaks.append(f"{tracemalloc.get_traced_memory()[1] / 2**20:.0f}")
            tracemalloc.stop()
        yield name, *seconds, " and ".join(peaks)
