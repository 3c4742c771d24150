"""`thicket-eval selftest`, `diff`, `run`, `compare` and `train`."""

from .compare import compare
from .diff import diff
from .run import run
from .selftest import selftest
from .train import train

__all__ = ["compare", "diff", "run", "selftest", "train"]
