"""A fork waits until no other thread is inside our work.

A child has only the forking thread. Whatever another one held, in onnxruntime, SQLite, numba or our caches,
would stay locked in the child for ever.
"""

# Our work needs the locks that these two take before a fork. Hooks run last first, so ours must come after.
import concurrent.futures.thread  # noqa: F401
import logging  # noqa: F401
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core.compiler_lock import global_compiler_lock

_PATIENCE = 60  # Seconds. If our work waits for something that the forking thread holds, the fork goes ahead.


class _Gate:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._inside: list[int] = []  # A thread is listed once for each block that it is in.
        self._forks = 0

    @contextmanager
    def working(self) -> Iterator[None]:
        me = threading.get_ident()
        with self._changed:
            self._changed.wait_for(lambda: not self._forks or me in self._inside)
            self._inside.append(me)
        try:
            yield
        finally:
            with self._changed:
                self._inside.remove(me)
                self._changed.notify_all()

    def close(self) -> None:
        self._changed.acquire()
        self._forks += 1
        self._changed.wait_for(lambda: set(self._inside) <= {threading.get_ident()}, _PATIENCE)
        global_compiler_lock.acquire()  # Last, since the work that we waited for may have needed it.

    def open_in_parent(self) -> None:
        global_compiler_lock.release()
        self._forks -= 1
        self._changed.notify_all()
        self._changed.release()

    def open_in_child(self) -> None:
        global_compiler_lock.release()
        self._changed, self._forks = threading.Condition(), 0
        self._inside = [thread for thread in self._inside if thread == threading.get_ident()]


_GATE = _Gate()
no_fork = _GATE.working
if hasattr(os, "register_at_fork"):  # Windows does not fork.
    os.register_at_fork(
        before=_GATE.close, after_in_parent=_GATE.open_in_parent, after_in_child=_GATE.open_in_child
    )
