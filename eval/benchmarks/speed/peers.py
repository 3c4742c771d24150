"""The neural peers. Each is set up and timed in a process of its own, so that its peak memory is its own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from thicket.analysis.pipeline import available_cores

from ...peers import BiEncoderPeer, CrossEncoderPeer
from .installed import WARMING, Job, Timing, clocked, timing
from .int8 import Int8CrossEncoder, export_int8

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
BI_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

Work = Callable[[str, list[str]], object]


def _cross_encoder(jobs: Sequence[Job], folder: Path) -> Work:
    return CrossEncoderPeer(CROSS_ENCODER, batch_size=8).score


def _int8_cross_encoder(jobs: Sequence[Job], folder: Path) -> Work:
    return Int8CrossEncoder(folder, available_cores()).score


def _bi_encoder(jobs: Sequence[Job], folder: Path) -> Work:
    peer = BiEncoderPeer(BI_ENCODER)
    peer.index([*jobs[0][1][:WARMING], *(passage for _, passages in jobs[1:] for passage in passages)])
    return peer.score


PEERS = {
    "Cross-encoder": _cross_encoder,
    "Cross-encoder, int8 ONNX": _int8_cross_encoder,
    "Bi-encoder, stored vectors": _bi_encoder,
}


def _timed(name: str, jobs: Sequence[Job], folder: Path) -> Timing:
    work = PEERS[name](jobs, folder)
    return timing(jobs, lambda *job: clocked(work, *job)[0])


def _alone(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def peer_timings(jobs: Sequence[Job], folder: Path) -> Iterator[tuple[str, Timing]]:
    _alone(export_int8, CROSS_ENCODER, folder)
    for name in PEERS:
        yield name, _alone(_timed, name, jobs, folder)
