"""From texts to thickets, and the store that remembers them."""

from .analyser import Analyser
from .bulk import analyse_stream

__all__ = ["Analyser", "analyse_stream"]
