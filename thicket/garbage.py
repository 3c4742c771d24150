"""Python's garbage collector, in the processes that are ours. A user's program keeps its settings."""

import gc

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def collect_seldom() -> None:
    """Most objects here live as long as the process. Collecting took a fifth of a short command."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
