"""The order of each search's last first page, which its later pages follow."""

import math
import threading

from cachetools import TLRUCache

from ..errors import Unranked
from .orders import Order

_SECONDS = 300
_BYTES = 20_000_000


class FirstPages:
    """None stands for Solr's order."""

    def __init__(self) -> None:
        self._orders: TLRUCache[bytes, Order | None] = TLRUCache(_BYTES, _expiry, getsizeof=_size)
        self._lock = threading.Lock()

    def order(self, key: bytes, *, pinned: bool) -> Order | None:
        """Ours, if it is remembered. Raises `Unranked` if the page must be in Solr's."""
        with self._lock:
            order = self._orders.get(key, False)
        if order is None and not pinned:
            raise Unranked("first-page", "The first page was in Solr's order.")
        return order if isinstance(order, Order) else None

    def remember(self, key: bytes, order: Order | None) -> None:
        with self._lock:
            self._orders.pop(key, None)
            if _size(order) <= _BYTES:
                self._orders[key] = order


def _expiry(_: bytes, order: Order | None, now: float) -> float:
    """An order of ours grows stale, and can be worked out again. That a page was in Solr's cannot."""
    return now + _SECONDS if order else math.inf


def _size(order: Order | None) -> int:
    return 500 + (sum(2 * len(value) for _, value in order.parameters) + 50 * len(order.ids) if order else 0)
