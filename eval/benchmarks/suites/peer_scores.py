"""The peers' scores, which take long and never change, so they are kept in a cache."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ...peers import BiEncoderPeer, CrossEncoderPeer

PEERS = {
    "Cross-encoder": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "granite-30m": "ibm-granite/granite-embedding-30m-english",
    "granite-small-r2": "ibm-granite/granite-embedding-small-english-r2",
}
Job = tuple[str, Sequence[str]]  # A question and its candidates.


@cache
def _model(peer: str) -> BiEncoderPeer | CrossEncoderPeer:
    return (CrossEncoderPeer if peer == "Cross-encoder" else BiEncoderPeer)(PEERS[peer])


def peer_scores(peer: str, name: str, jobs: Sequence[Job], folder: Path) -> list[np.ndarray]:
    """`name` is that of the set whose jobs these are."""
    path = folder / f"{peer}.{name}.json"
    if not path.exists():
        if isinstance(model := _model(peer), BiEncoderPeer):
            model.index([passage for _, passages in jobs for passage in passages])
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([model.score(*job) for job in jobs]))
    return [np.array(row) for row in json.loads(path.read_text())]
