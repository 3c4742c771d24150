"""The peer that a Solr team could run by itself: Solr's own kNN, on vectors from granite-30m."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import numpy as np

from solr_bridge.client import Parameters, Solr
from thicket.cli.console import tell

from ...peers import BiEncoderPeer

MODEL = "ibm-granite/granite-embedding-30m-english"
FIELD = "granite"


def peer_vectors(texts: Sequence[str], cache: Path) -> np.ndarray:
    """Kept in `cache` under a hash of the texts. The model reads questions and passages alike."""
    path = cache / f"granite-30m.{sha256(repr(list(texts)).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        tell(f"Encoding {len(texts):,} texts with {MODEL}.")
        model = BiEncoderPeer(MODEL).model.float()  # It loads as bfloat16, which most processors emulate.
        vectors = model.encode(list(texts), batch_size=16, normalize_embeddings=True)
        cache.mkdir(parents=True, exist_ok=True)
        np.save(unfinished := path.with_suffix(".partial.npy"), vectors)
        unfinished.replace(path)
    return np.load(path)


def add_field(solr: Solr, collection: str, size: int) -> None:
    kind = {"class": "solr.DenseVectorField", "vectorDimension": size, "similarityFunction": "cosine"}
    commands = {
        "add-field-type": {"name": FIELD, **kind},
        "add-field": {"name": FIELD, "type": FIELD, "indexed": True, "stored": False},
    }
    solr.write(f"{collection}/schema", commands, {"updateTimeoutSecs": "120"})


def knn_query(vector: np.ndarray, depth: int) -> Parameters:
    return [("q", f"{{!knn f={FIELD} topK={depth}}}{vector.tolist()}")]
