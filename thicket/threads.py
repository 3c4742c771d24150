"""Jobs that release the interpreter lock, shared between the calling thread and its helpers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_AHEAD = 32  # Items that are held at once, which bounds memory.


@contextmanager
def helped_map(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> Iterator[Iterator[Outcome]]:
    """The outcomes in order. Helpers start on entry, so the caller can do other work before it takes them.

    The caller counts among the `threads`: rather than wait, it works on an item that no helper has begun.
    """
    if threads == 1:
        yield map(work, items)
        return
    waiting, helpers = iter(items), ThreadPoolExecutor(threads - 1)
    jobs: deque[tuple[Item, Future[Outcome]]] = deque()

    def hand_out() -> None:
        for item in islice(waiting, _AHEAD - len(jobs)):
            jobs.append((item, helpers.submit(copy_context().run, work, item)))  # So it can be interrupted.

    def outcomes() -> Iterator[Outcome]:
        while jobs:
            for place in range(len(jobs)):
                item, future = jobs[place]
                if not jobs[0][1].done() and future.cancel():
                    jobs[place] = item, Future()
                    jobs[place][1].set_result(work(item))
            yield jobs.popleft()[1].result()
            hand_out()

    try:
        hand_out()
        yield outcomes()
    finally:
        helpers.shutdown(cancel_futures=True)
