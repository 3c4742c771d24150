"""The status of each word: whose, which way, denied, done, wanted or only background."""

from .cues import nearby_cues
from .labelling import status_labels
from .quantities import find_quantities
from .scope import scope_marks

__all__ = ["find_quantities", "nearby_cues", "scope_marks", "status_labels"]
