"""The gold alignments of Edinburgh++ and interpretable STS, laid over our own parses of their sentences."""

import json
import re
import zlib
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from typing import NamedTuple

from thicket.graph import Thicket

ISTS_SETS = ("headlines", "images", "answers-students")
_ISTS_TYPES = {"EQUI": "restates", "SPE1": "specifies", "SPE2": "generalizes", "SIMI": "intersects"}
_PUNCTUATION = ".,:'`?;\"-"
_HELD_OUT = 5  # Neither corpus has a dev split, so one training pair in five serves as one.

Analyse = Callable[[str], Thicket]


class Sentence(NamedTuple):
    """The corpus's tokens, and for each word of our parse the token that it starts in."""

    tokens: list[str]
    thicket: Thicket
    token_of: list[int]

    @classmethod
    def of(cls, tokens: list[str], analyse: Analyse) -> "Sentence":
        thicket, ends = analyse(" ".join(tokens)), list(accumulate(len(token) + 1 for token in tokens))
        return cls(tokens, thicket, [bisect_right(ends, start) for start in thicket.parse.starts])

    def words(self, tokens: Sequence[int]) -> list[int]:
        return [word for word, token in enumerate(self.token_of) if token in tokens]

    def forms(self, tokens: Sequence[int]) -> tuple[str, ...]:
        """In lower case, without punctuation unless that is all there is."""
        forms = tuple(self.tokens[token].lower() for token in tokens)
        return tuple(filter(None, (form.strip(_PUNCTUATION) for form in forms))) or forms

    def lemmas(self, tokens: Sequence[int]) -> tuple[str, ...]:
        lemmas = tuple(self.thicket.parse.lemmas[word] for word in self.words(tokens))
        return tuple(lemma for lemma in lemmas if lemma.strip(_PUNCTUATION)) or lemmas


class WordPair(NamedTuple):
    first: Sentence
    second: Sentence
    links: set[tuple[int, int]]  # Sure links between tokens.


class ChunkPair(NamedTuple):
    """`links` has a relation for each pair of chunks in a gold link; REL and OPPO are none."""

    first: Sentence
    second: Sentence
    chunks: list[list[int]]  # Of tokens.
    other_chunks: list[list[int]]
    links: dict[tuple[int, int], str]


def _wanted(split: str, first: str) -> bool:
    """`train` and `dev` divide the training file by first sentence, since some recur; `all` is both."""
    held_out = zlib.crc32(first.encode()) % _HELD_OUT == 0
    return split not in ("train", "dev") or held_out == (split == "dev")


def edinburgh(data: Path, split: str, analyse: Analyse) -> Iterator[WordPair]:
    file = data / "edinburgh" / ("test.sure.json" if split == "test" else "train.sure.json")
    for pair in json.loads(file.read_text(encoding="utf-8")):
        if _wanted(split, pair["source"]):
            first, second = (Sentence.of(pair[side].split(), analyse) for side in ("source", "target"))
            links = {(int(i), int(j)) for i, j in re.findall(r"(\d+)-(\d+)", pair["sureAlign"])}
            yield WordPair(first, second, links)


def _chunks(line: str) -> list[list[int]]:
    """Bare punctuation is left out, as in the task's measure. The baseline would lose by linking it."""
    chunks = [chunk.split() for chunk in re.findall(r"\[([^\[\]]*)\]", line)]
    return [
        list(range(end - len(chunk), end))
        for chunk, end in zip(chunks, accumulate(map(len, chunks)), strict=True)
        if "".join(chunk).strip(_PUNCTUATION)
    ]


def _chunk_links(pair: ChunkPair, block: str) -> Iterator[tuple[tuple[int, int], str]]:
    for ours, theirs, kind in re.findall(r"^([\d ]+)<==>([\d ]+)// (?!NOALI)([A-Z12]+)", block, re.MULTILINE):
        sides = [
            [
                number
                for number, chunk in enumerate(chunks)
                if {str(t + 1) for t in chunk} & set(tokens.split())
            ]
            for chunks, tokens in ((pair.chunks, ours), (pair.other_chunks, theirs))
        ]
        for i, j in product(*sides):
            same = kind == "EQUI" and pair.first.forms(pair.chunks[i]) == pair.second.forms(
                pair.other_chunks[j]
            )
            yield (i, j), "equals" if same else _ISTS_TYPES.get(kind, "none")


def ists(data: Path, split: str, analyse: Analyse, sets: Sequence[str] = ISTS_SETS) -> Iterator[ChunkPair]:
    for name in sets:
        stem = f"test/STSint.testinput.{name}" if split == "test" else f"train/STSint.input.{name}"
        blocks, *lines = (
            (data / "ists" / f"{stem}.{ending}").read_text(encoding="utf-8", errors="replace")
            for ending in ("wa", "sent1.chunk.txt", "sent2.chunk.txt")
        )
        chunked = [text.splitlines() for text in lines]
        for number, block in re.findall(r'<sentence id="(\d+)"(.*?)</sentence>', blocks, re.DOTALL):
            ours, theirs = (side[int(number) - 1] for side in chunked)
            if _wanted(split, ours):
                first, second = (
                    Sentence.of(re.findall(r"[^\s\[\]]+", line), analyse) for line in (ours, theirs)
                )
                pair = ChunkPair(first, second, _chunks(ours), _chunks(theirs), {})
                pair.links.update(_chunk_links(pair, block))
                yield pair
