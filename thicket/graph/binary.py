"""The one binary form of a thicket: a header, then its tables and lemmas in one Zstandard frame."""

import struct
import threading
import zlib

import numpy as np
import zstandard

from ..errors import FormatError
from .labels import AnswerType
from .tables import DTYPES, Tables, consistent

FORMAT_VERSION = 1
_MAGIC = b"PT"
_PREFIX = struct.Struct("<2sB")
# The text's checksum, the answer type, the rows of each table and the bytes of the lemmas.
_HEADER = struct.Struct(f"<IB{len(DTYPES) + 1}I")
_ANSWER_TYPES = tuple(AnswerType)
_BYTES_PER_CHARACTER = 400  # Far above any real thicket: stops a forged stream from filling memory.
# The wide records are written as byte planes (all first bytes, then all second bytes): an eighth smaller.
_PLANAR = tuple(dtype.itemsize > 12 for dtype in DTYPES)


class _Codec(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=9, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


def utf8(text: str) -> bytes:
    """JSON can deliver half a surrogate pair, which plain UTF-8 refuses."""
    return text.encode("utf-8", "surrogatepass")


def encode(text: str, tables: Tables, lemmas: bytes, answer_type: AnswerType) -> bytes:
    header = _HEADER.pack(zlib.crc32(utf8(text)), answer_type, *map(len, tables), len(lemmas))
    parts = [
        table.view(np.uint8).reshape(-1, table.itemsize).tobytes("F" if planar else "C")
        for table, planar in zip(tables, _PLANAR, strict=True)
    ]
    body = b"".join([header, *parts, lemmas])
    return _PREFIX.pack(_MAGIC, FORMAT_VERSION) + _codec.compress(body)


def decode(text: str, data: bytes) -> tuple[Tables, bytes, AnswerType]:
    """The arrays are read-only. Raises `FormatError` unless all of it is sound."""
    try:
        magic, version = _PREFIX.unpack_from(data)
        if magic != _MAGIC or version != FORMAT_VERSION:
            raise FormatError(
                f"These bytes are not a thicket of format {FORMAT_VERSION}. Analyse the text again."
            )
        frame = data[_PREFIX.size :]
        if not 0 < zstandard.frame_content_size(frame) <= 4096 + _BYTES_PER_CHARACTER * len(text):
            raise ValueError("wrong length")
        body = _codec.decompress(frame, allow_extra_data=False)
        checksum, answer_type, *rows, lemma_bytes = _HEADER.unpack_from(body)
        arrays, offset = [], _HEADER.size
        for dtype, count, planar in zip(DTYPES, rows, _PLANAR, strict=True):
            part = body[offset : offset + dtype.itemsize * count]
            if planar:
                part = np.ndarray((count, dtype.itemsize), np.uint8, part, order="F").tobytes()
            arrays.append(np.frombuffer(part, dtype, count))
            offset += len(part)
        tables, lemmas = Tables(*arrays), body[offset:]
        if len(lemmas) != lemma_bytes:
            raise ValueError("wrong length")
        if checksum != zlib.crc32(utf8(text)):
            raise FormatError("This thicket belongs to another text. Analyse the text again.")
        if lemmas.decode().count("\n") != len(tables.terms) or not consistent(*tables[:-1], len(text)):
            raise ValueError("inconsistent tables")
        return tables, lemmas, _ANSWER_TYPES[answer_type]
    except (struct.error, zstandard.ZstdError, TypeError, ValueError, IndexError) as error:
        raise FormatError(f"This thicket is damaged ({error}). Analyse the text again.") from error
