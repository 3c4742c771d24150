"""The bi-encoder peers' vectors, kept by text, so that every table shares them and none is computed twice."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np

from ...peers import BiEncoderPeer

BI_ENCODERS = {
    "MiniLM": "sentence-transformers/all-MiniLM-L6-v2",
    "granite-30m": "ibm-granite/granite-embedding-30m-english",
    "granite-small-r2": "ibm-granite/granite-embedding-small-english-r2",
}
_STEP = 256  # Texts between two commits, so that a stopped run keeps its work.


@cache
def _model(peer: str) -> BiEncoderPeer:
    return BiEncoderPeer(BI_ENCODERS[peer])


def peer_vectors(peer: str, texts: Sequence[str], folder: Path) -> np.ndarray:
    """A unit vector for each text. None of these peers has a prompt, so questions are encoded as passages."""
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / f"{peer}.vectors.sqlite", timeout=60)) as kept:
        kept.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        found = {text: _stored(kept, text) for text in texts}
        missing = sorted((text for text, vector in found.items() if vector is None), key=len)
        for start in range(0, len(missing), _STEP):
            batch = missing[start : start + _STEP]
            vectors = [row.astype(np.float32).tobytes() for row in _model(peer).vectors(batch)]
            with kept:
                kept.executemany(
                    "INSERT OR IGNORE INTO vectors VALUES (?, ?)", zip(batch, vectors, strict=True)
                )
            found.update(zip(batch, vectors, strict=True))
    return np.array([np.frombuffer(found[text] or b"", np.float32) for text in texts])


def _stored(kept: sqlite3.Connection, text: str) -> bytes | None:
    row = kept.execute("SELECT vector FROM vectors WHERE text = ?", (text,)).fetchone()
    return row[0] if row else None
