"""The timed systems. Each is set up and timed in a process of its own, so that its peak memory is its own."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from thicket import Reranker, Thicket
from thicket.analysis import Analyser
from thicket.analysis.pipeline import available_cores

from ...peers import BiEncoderPeer, CrossEncoderPeer
from .int8 import Int8CrossEncoder

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
BI_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Job = tuple[str, list[str]]  # A question and its candidates.
Work = Callable[[str, list[str]], object]


class Timing(NamedTuple):
    seconds: list[float]
    peak_megabytes: float


def _uncached(store: Path, encoder: str) -> Reranker:
    """With no memory cache, every passage is read from the store."""
    reranker = Reranker(store=store, encoder=encoder)
    reranker.analyser = Analyser(reranker.analyser.pipeline, store, cache_bytes=0)
    return reranker


def indexed(jobs: Sequence[Job], store: Path, encoder: str) -> Work:
    reranker = _uncached(store, encoder)
    analyse = reranker.analyser.pipeline.analyse  # A given store might know the question.
    return lambda question, passages: reranker.rerank(analyse([question])[0], passages)


def matching(jobs: Sequence[Job], store: Path, encoder: str) -> Work:
    reranker = _uncached(store, encoder)
    analysed: dict[str, Thicket] = {question: reranker.analyse(question) for question, _ in jobs}
    return lambda question, passages: reranker.rerank(analysed[question], passages)


def unindexed(jobs: Sequence[Job], encoder: str, empty: Path) -> Work:
    os.environ["XDG_DATA_HOME"] = str(empty)  # The default store must not be found.
    reranker = Reranker(encoder=encoder)
    reranker.analyser = Analyser(reranker.analyser.pipeline, cache_bytes=0)
    return reranker.rerank


def cross_encoder(jobs: Sequence[Job]) -> Work:
    return CrossEncoderPeer(CROSS_ENCODER, batch_size=8).score


def int8_cross_encoder(jobs: Sequence[Job], folder: Path) -> Work:
    return Int8CrossEncoder(folder, available_cores()).score


def bi_encoder(jobs: Sequence[Job]) -> Work:
    peer = BiEncoderPeer(BI_ENCODER)
    peer.index([passage for _, passages in jobs for passage in passages])
    return peer.score


def timed(system: Callable[..., Work], jobs: Sequence[Job], *settings: object) -> Timing:
    """The first job only warms the system up."""
    work, seconds = system(jobs, *settings), []
    work(jobs[0][0], jobs[0][1][:8])
    for job in jobs[1:]:
        start = time.perf_counter()
        work(*job)
        seconds.append(time.perf_counter() - start)
    # getrusage would report the parent's peak, which a new process inherits.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return Timing(seconds, int(status["VmHWM"].split()[0]) / 1024)
