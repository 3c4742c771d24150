"""ONNX sessions, for the parser and the encoder alike."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import inf
from pathlib import Path
from typing import Any

import numpy as np

from .compression import zstd
from .errors import ModelError
from .interruption import checkpoint

Outputs = tuple[np.ndarray, ...]
_ITEMS_A_CALL = 32
_LEAST_FILL, _SLACK = 0.75, 2  # A row of a batch has that share of the longest one's steps, less so many.
_MOST_STEPS = 400  # Of a batch, over all its rows. A larger one no longer fits the processor's cache.


def open_session(path: Path, device: str) -> Any:
    """One thread a call. Texts run side by side instead, so no result depends on the number of cores."""
    import onnxruntime

    provider = "CUDAExecutionProvider" if device == "cuda" else "CPUExecutionProvider"
    if provider not in onnxruntime.get_available_providers():
        raise ModelError(
            "This onnxruntime has no CUDA support. Install onnxruntime-gpu, or use --device cpu."
        )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It is planned for each input shape, and ours never repeat.
    options.log_severity_level = 3
    try:
        model = zstd.decompress(path.read_bytes()) if path.suffix == ".zst" else path
        session = onnxruntime.InferenceSession(model, options, providers=[provider])
    except Exception as error:  # Its errors share no narrower base.
        raise ModelError(f"{path} is not a usable ONNX model. Fetch or install it again.") from error
    if provider not in session.get_providers():
        raise ModelError("CUDA could not be started. Check the driver, or use --device cpu.")
    return session


def run_each(session: Any, items: Iterable[dict[str, np.ndarray]]) -> Iterator[Outputs]:
    """The outputs for each item, from a graph that maps over lists.

    After every call, a thread must win back the interpreter lock. With a call for each sentence, it would
    spend its time waiting for the threads that run Python.
    """
    waiting = iter(items)
    while batch := list(islice(waiting, _ITEMS_A_CALL)):
        checkpoint()
        yield from zip(
            *session.run(None, {name: [item[name] for item in batch] for name in batch[0]}), strict=True
        )


def by_length(lengths: Sequence[int]) -> list[list[int]]:
    """The places of sequences, in batches that need little padding. Each has its longest first.

    A recurrent network reads its weights at every step, so several rows cost little more than one.
    """
    batches: list[list[int]] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        steps = lengths[batches[-1][0]] if batches else inf
        if lengths[place] >= _LEAST_FILL * steps - _SLACK and steps * len(batches[-1]) < _MOST_STEPS:
            batches[-1].append(place)
        else:
            batches.append([place])
    return batches
