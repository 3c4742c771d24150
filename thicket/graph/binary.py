"""The one binary form of a thicket: a header, then its tables and lemmas in one zlib stream."""

import struct
import zlib

import numpy as np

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


def utf8(text: str) -> bytes:
    """JSON can deliver half a surrogate pair, which plain UTF-8 refuses."""
    return text.encode("utf-8", "surrogatepass")


def encode(text: str, tables: Tables, lemmas: bytes, answer_type: AnswerType) -> bytes:
    header = _HEADER.pack(zlib.crc32(utf8(text)), answer_type, *map(len, tables), len(lemmas))
    body = b"".join([header, *(table.tobytes() for table in tables), lemmas])
    return _PREFIX.pack(_MAGIC, FORMAT_VERSION) + zlib.compress(body, 4)


def decode(text: str, data: bytes) -> tuple[Tables, bytes, AnswerType]:
    """The arrays are read-only views of one buffer. Raises `FormatError` unless all of it is sound."""
    try:
        magic, version = _PREFIX.unpack_from(data)
        if magic != _MAGIC or version != FORMAT_VERSION:
            raise FormatError(
                f"These bytes are not a thicket of format {FORMAT_VERSION}. Analyse the text again."
            )
        stream = zlib.decompressobj()
        body = stream.decompress(data[_PREFIX.size :], 4096 + _BYTES_PER_CHARACTER * len(text))
        checksum, answer_type, *rows, lemma_bytes = _HEADER.unpack_from(body)
        arrays, offset = [], _HEADER.size
        for dtype, count in zip(DTYPES, rows, strict=True):
            arrays.append(np.frombuffer(body, dtype, count, offset))
            offset += dtype.itemsize * count
        tables, lemmas = Tables(*arrays), body[offset:]
        if not stream.eof or stream.unused_data or len(lemmas) != lemma_bytes:
            raise ValueError("wrong length")
        if checksum != zlib.crc32(utf8(text)):
            raise FormatError("This thicket belongs to another text. Analyse the text again.")
        if lemmas.decode().count("\n") != len(tables.terms) or not consistent(*tables[:-1], len(text)):
            raise ValueError("inconsistent tables")
        return tables, lemmas, _ANSWER_TYPES[answer_type]
    except (struct.error, zlib.error, ValueError, IndexError) as error:
        raise FormatError(f"This thicket is damaged ({error}). Analyse the text again.") from error
