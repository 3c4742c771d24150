"""The one binary form of a thicket: a header, then its tables and lemmas in one Zstandard frame."""

import struct
import zlib

import numpy as np

from ..compression import zstd
from ..errors import FormatError
from .labels import AnswerType
from .migration import FORMAT_1_DTYPES, from_format_1
from .tables import DTYPES, Tables, consistent

FORMAT_VERSION = 2
_MAGIC = b"PT"
_PREFIX = struct.Struct("<2sB")
_DTYPES = {1: FORMAT_1_DTYPES, 2: DTYPES}
# The text's checksum, the answer type, the rows of each table, the bytes of the lemmas, and the encoder.
_HEADERS = {1: struct.Struct(f"<IB{len(FORMAT_1_DTYPES) + 1}I"), 2: struct.Struct(f"<IB{len(DTYPES) + 2}I")}
_ANSWER_TYPES = tuple(AnswerType)
_BYTES_PER_CHARACTER = 400  # Far above any real thicket: stops a forged stream from filling memory.
# Records wider than this are written as byte planes (all first bytes, then all second bytes): smaller.
_NARROW = 12
_OPTIONS: dict[int, int] = {
    zstd.CompressionParameter.compression_level: 9,
    zstd.CompressionParameter.checksum_flag: 1,
}


def utf8(text: str) -> bytes:
    """JSON can deliver half a surrogate pair, which plain UTF-8 refuses."""
    return text.encode("utf-8", "surrogatepass")


def encode(text: str, tables: Tables, lemmas: bytes, answer_type: AnswerType, encoder: int) -> bytes:
    header = _HEADERS[FORMAT_VERSION].pack(
        zlib.crc32(utf8(text)), answer_type, *map(len, tables), len(lemmas), encoder
    )
    parts = [
        table.view(np.uint8).reshape(-1, table.itemsize).tobytes("F" if table.itemsize > _NARROW else "C")
        for table in tables
    ]
    body = b"".join([header, *parts, lemmas])
    return _PREFIX.pack(_MAGIC, FORMAT_VERSION) + zstd.compress(body, options=_OPTIONS)


def decode(text: str, data: bytes) -> tuple[Tables, bytes, AnswerType, int]:
    """The arrays are read-only. Raises `FormatError` unless all of it is sound."""
    try:
        magic, version = _PREFIX.unpack_from(data)
        if magic != _MAGIC or version not in _HEADERS:
            raise FormatError(
                f"These bytes are no thicket of format {FORMAT_VERSION} or earlier. Analyse the text again."
            )
        frame, dtypes = zstd.ZstdDecompressor(), _DTYPES[version]
        body = frame.decompress(memoryview(data)[_PREFIX.size :], 16_384 + _BYTES_PER_CHARACTER * len(text))
        if not frame.eof or frame.unused_data:
            raise ValueError("wrong length")
        checksum, answer_type, *sizes = _HEADERS[version].unpack_from(body)
        arrays, offset = [], _HEADERS[version].size
        for dtype, count in zip(dtypes, sizes, strict=False):
            part = body[offset : offset + dtype.itemsize * count]  # A copy, so that `body` can be freed.
            if dtype.itemsize > _NARROW:
                part = np.ndarray((count, dtype.itemsize), np.uint8, part, order="F").tobytes()
            arrays.append(np.frombuffer(part, dtype, count))
            offset += len(part)
        lemmas = body[offset:]
        if len(lemmas) != sizes[len(dtypes)]:
            raise ValueError("wrong length")
        if checksum != zlib.crc32(utf8(text)):
            raise FormatError("This thicket belongs to another text. Analyse the text again.")
        tables, encoder = (from_format_1(*arrays), 0) if version == 1 else (Tables(*arrays), sizes[-1])
        if lemmas.decode().count("\n") != len(tables.terms) or not consistent(tables, len(text)):
            raise ValueError("inconsistent tables")
        return tables, lemmas, _ANSWER_TYPES[answer_type], encoder
    except (struct.error, zstd.ZstdError, TypeError, ValueError, IndexError) as error:
        raise FormatError(f"This thicket is damaged ({error}). Analyse the text again.") from error
