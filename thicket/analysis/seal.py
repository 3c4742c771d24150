"""A stored analysis: a thicket's bytes behind a hash that binds them to one text and one model version."""

from hashlib import sha256

from ..errors import FormatError
from ..graph import Thicket
from ..graph.binary import utf8

_HASH_BYTES = 16


def _digest(*pieces: bytes | memoryview) -> bytes:
    state = sha256()
    for piece in pieces:
        state.update(piece)
    return state.digest()[:_HASH_BYTES]


def text_key(text: str) -> bytes:
    return _digest(utf8(text))


def _seal(key: bytes, version: str, body: bytes | memoryview) -> bytes:
    return _digest(key, version.encode(), body)


def seal(thicket: Thicket, version: str) -> bytes:
    body = thicket.to_bytes()
    return _seal(text_key(thicket.text), version, body) + body


def intact(blob: object, key: bytes, version: str) -> bool:
    """SQLite does not enforce column types, so a damaged row can hold anything."""
    return isinstance(blob, bytes) and blob[:_HASH_BYTES] == _seal(
        key, version, memoryview(blob)[_HASH_BYTES:]
    )


def unsealed(blob: bytes, text: str) -> Thicket:
    return Thicket.from_bytes(blob[_HASH_BYTES:], text)


def opened(blob: bytes, text: str) -> Thicket | None:
    """The thicket in a blob that is `intact`. Anyone can compute a seal, so the tables are still checked."""
    try:
        return unsealed(blob, text)
    except FormatError:
        return None
