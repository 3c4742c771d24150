"""One timeout for a whole exchange, and a shorter one only for connecting.

In requests, the read timeout starts anew with every byte, and the connect timeout also limits sending.
"""

import http.client
import io
import socket
import time
from functools import partial
from typing import Any

from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection


class WholeReplyAdapter(HTTPAdapter):
    __attrs__ = [*HTTPAdapter.__attrs__, "_connect_timeout"]  # noqa: RUF012 - What a copy or a pickle keeps.

    def __init__(self, connect_timeout: float, **options: Any) -> None:
        self._connect_timeout = connect_timeout
        super().__init__(**options)

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = {
            scheme: partial(pool, connect_timeout=self._connect_timeout)
            for scheme, pool in (("http", _Pool), ("https", _SecurePool))
        }


class _Reader(io.RawIOBase):
    """Only the time spent in reading counts, so a slow consumer does not make Solr look slow."""

    def __init__(self, source: Any, connection: socket.socket) -> None:
        self._source = source
        self._connection = connection
        self._left = connection.gettimeout() or 0.0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._left <= 0:
            raise TimeoutError
        started = time.monotonic()
        self._connection.settimeout(self._left)
        try:
            return self._source.readinto(buffer)
        finally:
            self._left -= time.monotonic() - started

    def close(self) -> None:
        self._source.close()
        super().close()


class _Response(http.client.HTTPResponse):
    def __init__(self, connection: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(connection, *arguments, **options)
        self.fp = io.BufferedReader(_Reader(self.fp.detach(), connection))


class _Connection(HTTPConnection):
    response_class = _Response

    def __init__(self, *arguments: Any, connect_timeout: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._connect_timeout = connect_timeout

    def connect(self) -> None:
        whole: Any = self.timeout
        self.timeout = min(whole, self._connect_timeout)
        try:
            super().connect()
        finally:
            self.timeout = whole
        self.sock.settimeout(whole)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection
