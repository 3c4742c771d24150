"""Defaults and names that every interface shares. Importing this costs nothing, so `--help` is instant."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"
DEFAULT_PARSER = "compact"
DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
DEFAULT_BLEND = 0.0  # No share of BM25 improved any suite.
METHODS = ("thicket", "phrases", "sentences", "kernel", "alignment", "bm25")
