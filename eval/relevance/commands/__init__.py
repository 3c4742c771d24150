"""`thicket-eval run`, `compare` and `train`."""

from .compare import compare
from .run import run
from .train import train

__all__ = ["compare", "run", "train"]
