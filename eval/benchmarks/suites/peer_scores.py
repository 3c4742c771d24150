"""The peers' scores, which take long and never change, so they are kept in a cache."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from ...peers import CrossEncoderPeer
from .peer_vectors import BI_ENCODERS, peer_vectors

PEERS = {"Cross-encoder": "cross-encoder/ms-marco-MiniLM-L6-v2", **BI_ENCODERS}
Job = tuple[str, Sequence[str]]  # A question and its candidates.


@cache
def _cross_encoder(peer: str) -> CrossEncoderPeer:
    return CrossEncoderPeer(PEERS[peer])


def peer_scores(peer: str, name: str, jobs: Sequence[Job], folder: Path) -> list[np.ndarray]:
    """`name` is that of the set whose jobs these are."""
    if peer in BI_ENCODERS:
        texts = [text for question, passages in jobs for text in (question, *passages)]
        ends = np.cumsum([1 + len(passages) for _, passages in jobs])
        return [rows[1:] @ rows[0] for rows in np.split(peer_vectors(peer, texts, folder), ends[:-1])]
    path = folder / f"{peer}.{name}.json"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([_cross_encoder(peer).score(*job) for job in jobs]))
    return [np.array(row) for row in json.loads(path.read_text())]
