"""The peer that a Solr team could run by itself: Solr's own kNN, on vectors from granite-30m."""

import numpy as np

from solr_bridge.client import Parameters, Solr

PEER, FIELD = "granite-30m", "granite"


def add_field(solr: Solr, collection: str, size: int) -> None:
    kind = {"class": "solr.DenseVectorField", "vectorDimension": size, "similarityFunction": "cosine"}
    commands = {
        "add-field-type": {"name": FIELD, **kind},
        "add-field": {"name": FIELD, "type": FIELD, "indexed": True, "stored": False},
    }
    solr.write(f"{collection}/schema", commands, {"updateTimeoutSecs": "120"})


def knn_query(vector: np.ndarray, depth: int) -> Parameters:
    return [("q", f"{{!knn f={FIELD} topK={depth}}}{vector.tolist()}")]
