"""Defaults and names that every interface shares. Importing this costs nothing, so `--help` is instant."""

from pathlib import Path

MODELS = Path(__file__).parent / "models"
DEFAULT_PARSER = "compact"
DEFAULT_ENCODER = "compact"
DEFAULT_BLEND = None  # No fixed share: the first stage acts on the odds, as `blending.priors` says.
FIRST_STAGES = ("bm25", "hybrid")
METHODS = ("thicket", "phrases", "sentences", "kernel", "alignment", "bm25")
K1, B = 1.5, 0.75  # BM25's, as rank-bm25 has them.
