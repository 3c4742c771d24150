"""A text's parts, and the vectors of its parts and words: an encoder's, or else the static table's."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..graph import Parse, Thicket
from ..graph.tables import frozen, weight_steps
from ..graph.thicket import Embedding, edge_rows
from ..graph.vectors import CODE_BYTES, SENSE, as_codes, as_int8
from ..meaning.encoder import Encoder, Encoding
from ..meaning.encoder_files import encoder_checksum
from ..meaning.numbers import number_value, with_numerals
from ..meaning.words import static_vectors
from ..syntax.cleaning import Paragraph, clean_text

PART_CHARACTERS = 1600  # About 270 words.
_LAST_PART_CHARACTERS = 2000  # Leaves no scrap at the end, and as a rule still fits the encoder's window.
_PART_ENDS = re.compile(r".*[.?!。]['\")]? ", re.DOTALL), re.compile(r".* ", re.DOTALL)


class Encoded(NamedTuple):
    """One part. Its `encoding` counts characters in the user's string."""

    end: int
    encoding: Encoding


def text_parts(text: str) -> Iterator[Paragraph]:
    """The cleaned text, cut after a sentence, or failing that after a word. A part needs no parse."""
    cleaned, places = with_numerals(*clean_text(text))
    start = 0
    while start < len(cleaned):
        end = len(cleaned)
        if end - start > _LAST_PART_CHARACTERS:
            end = start + PART_CHARACTERS
            found = (pattern.match(cleaned, start + PART_CHARACTERS // 2, end) for pattern in _PART_ENDS)
            end = next((cut.end() for cut in found if cut), end)
        yield Paragraph(cleaned[start:end].rstrip(), places[start : end + 1])
        start = end


def encoded(part: Paragraph, encoder: Encoder, *, question: bool = False) -> Encoded:
    encoding = encoder.encode(part.text, question=question)
    return Encoded(part.places[-1], encoding._replace(spans=np.array(part.places)[encoding.spans]))


def _static_parts(parse: Parse) -> Iterator[Encoded]:
    """Each word is one piece. A word that matters has a long vector, and the part's is their sum."""
    spans, start = np.column_stack([parse.starts, parse.ends]), 0
    for part in text_parts(parse.text):
        end = int(np.searchsorted(spans[:, 0], part.places[-1]))
        vectors = static_vectors([number_value(lemma) for lemma in parse.lemmas[start:end]])
        lengths = np.linalg.norm(vectors, axis=1).clip(min=1e-3)
        weights = np.log(lengths / lengths.max(initial=1e-3))
        yield Encoded(
            part.places[-1], Encoding(spans[start:end], vectors[:, -SENSE:], weights, lengths, vectors.sum(0))
        )
        start = end


def static_embedding(parse: Parse) -> Embedding:
    return embedding(parse, _static_parts(parse), encoder_checksum("none"))


def with_static_vectors(thicket: Thicket) -> Thicket:
    """The same analysis with the static table's vectors and weights, and no conditions."""
    static, words = static_embedding(thicket.parse), thicket.tables.words.copy()
    words["weight"], words["attention"] = static.weights, static.attention
    edges, parts = edge_rows(thicket.edges, static.part_ends)
    own, vectors = thicket.tables, (static.codes.ravel(), static.part_vectors.ravel())
    tables = frozen(words, own.terms, own.arcs, own.units, edges, own.quantities, parts, *vectors)
    return replace(thicket, tables=tables, encoder=static.encoder)


def embedding(parse: Parse, parts: Iterable[Encoded], encoder: int) -> Embedding:
    """A word gets the mean of the pieces that it overlaps, and belongs to the part in which it starts."""
    starts, ends = np.array(parse.starts, np.int64), np.array(parse.ends, np.int64)
    codes, weights = np.zeros((len(parse), CODE_BYTES), np.uint8), np.zeros(len(parse), np.int8)
    attention, part_ends, vectors = np.zeros(len(parse), np.uint8), [0], []
    for end, (spans, *columns, vector) in parts:
        words = slice(part_ends[-1], int(np.searchsorted(starts, end)))
        if words.start == words.stop:
            continue
        first = np.searchsorted(spans[:, 1], starts[words], "right")
        last = np.searchsorted(spans[:, 0], ends[words]).clip(min=first)
        running = np.pad(np.column_stack(columns), [(1, 0), (0, 0)]).cumsum(0, dtype=float)
        sums = running[last] - running[first]
        means = sums / (last - first).clip(min=1)[:, None]
        codes[words] = as_codes(means[:, :-2])
        weights[words] = weight_steps(means[:, -2])
        attention[words] = (255 * sums[:, -1] / max(sums[:, -1].max(), 1e-9)).round()
        part_ends.append(words.stop)
        vectors.append(as_int8(vector))
    codes[[tag == "PUNCT" for tag in parse.upos]] = 0  # It matches nothing, and zeros take no room.
    return Embedding(codes, weights, attention, np.array(part_ends[1:], np.int64), np.array(vectors), encoder)
