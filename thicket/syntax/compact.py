"""The shipped Stanza models, run from their int8 ONNX export: no torch import, and no per-word objects.

A text's sentences run in batches. The graphs' int8 scales are fixed, so none changes the parse of another.
"""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat, tee
from pathlib import Path

import numpy as np

from ..graph import Parse
from ..onnx_models import by_length, open_session, run_each
from .characters import character_features, code_points
from .cleaning import Paragraph, clean_paragraphs
from .sentences import Token, Tree, gather, short_sentences
from .spanning_tree import best_heads
from .spellings import UNKNOWN, Speller

LONGEST_SUFFIX = 5
_SENTENCES_AT_ONCE = 64
_WINDOW, _MARGIN = 2000, 100  # Characters. A long paragraph is tokenized in windows, each with some context.
_LETTERS = re.compile(r"[^\W\d_]{2,}(?:'[tT])?")
_CONTRACTION = re.compile(
    r"(?:(?:do|does|did|is|are|was|were|has|have|had|[cw]ould|should|ca|wo|ai)nt|cannot|gonna|wanna|gotta"
    r"|i(?:m|ve|d|ll)|(?:you|they)(?:re|ve|ll)|(?:that|what|there|he|she|let)s"
    r"|its(?= (?:an?|the|not|been|very|really|so|too|just|all|only|like|ok)\b))\b",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?<![\w.+-])(?:https?://|www\.|[\w.+-]{1,64}@(?=\w+\.))[^ <>()\[\]\"]*[\w/]")


class CompactParser:
    def __init__(self, folder: Path, device: str = "cpu") -> None:
        self._tokenizer, speller, self._parser, self._labeller = (
            open_session(folder / f"{stage}.onnx", device)
            for stage in ("tokenize", "spellings", "trees", "relations")
        )
        lexicon = json.loads(gzip.decompress((folder / "lexicon.json.gz").read_bytes()))
        self._characters, letters, words = (
            {unit: number for number, unit in enumerate(lexicon[name])}
            for name in ("characters", "letters", "words")
        )
        self._speller = Speller(speller, letters, words)
        self._upos, self._xpos, self._deprels = lexicon["upos"], lexicon["xpos"], lexicon["deprels"]
        self._lemmas: dict[str, dict[str, str]] = lexicon["lemmas"]
        self._suffixes: dict[str, dict[str, tuple[int, str]]] = lexicon["suffixes"]

    def parse(self, text: str) -> Parse:
        pieces = (piece for sentence in self._sentences(text) for piece in short_sentences(sentence))
        return gather(text, self._trees(pieces))

    def _sentences(self, text: str) -> Iterator[list[Token]]:
        paragraphs, ahead = tee(clean_paragraphs(text))
        outputs = run_each(self._tokenizer, (window for each in ahead for window in self._windows(each.text)))
        for paragraph in paragraphs:
            leads = (min(start, _MARGIN) for start in range(0, len(paragraph.text), _WINDOW))
            parts = [
                logits[0, lead : lead + _WINDOW] > 0 for lead, (logits,) in zip(leads, outputs, strict=False)
            ]
            yield from _split(paragraph, _mended(paragraph.text, np.concatenate(parts)))

    def _windows(self, text: str) -> Iterator[dict[str, np.ndarray]]:
        for start in range(0, len(text), _WINDOW):
            window = text[max(start - _MARGIN, 0) : start + _WINDOW + _MARGIN]
            ids = np.array([list(map(self._characters.get, window, repeat(UNKNOWN)))])
            yield {"characters": ids, "features": character_features(window)[None]}

    def _trees(self, sentences: Iterator[Sequence[Token]]) -> Iterator[Tree]:
        while block := list(islice(sentences, _SENTENCES_AT_ONCE)):
            yield from self._decoded(block)

    def _decoded(self, sentences: Sequence[Sequence[Token]]) -> list[Tree]:
        """A relation is chosen only for the arcs of the best tree."""
        unlabelled, factors = {}, []
        for number, upos, xpos, arcs, dependents, governors in self._scored(sentences):
            size = len(sentences[number])
            heads = best_heads(arcs[: size + 1, : size + 1].copy())[1:]
            unlabelled[number] = upos[:size], xpos[:size], heads
            factors.append({"dependents": dependents[1 : size + 1], "heads": governors[heads]})
        relations = dict(zip(unlabelled, run_each(self._labeller, factors), strict=True))
        return [self._tree(tokens, *unlabelled[n], *relations[n]) for n, tokens in enumerate(sentences)]

    def _scored(self, sentences: Sequence[Sequence[Token]]) -> Iterator[tuple]:
        """In any order, each sentence's number and the network's outputs for it, which end in padding."""
        words, spellings = self._speller.read([token.form for tokens in sentences for token in tokens])
        lengths = np.array(list(map(len, sentences)), np.int32)
        batches, firsts, inputs = by_length(lengths.tolist()), lengths.cumsum() - lengths, []
        for rows in batches:
            # A shorter sentence is padded with whatever follows it.
            places = (firsts[rows] + np.arange(lengths[rows[0]])[:, None]) % len(words)
            inputs.append({"words": words[places], "spellings": spellings[places], "lengths": lengths[rows]})
        for rows, (upos, xpos, *scores) in zip(batches, run_each(self._parser, inputs), strict=True):
            yield from zip(rows, upos.T, xpos.T, *scores, strict=True)

    def _tree(self, tokens: Sequence[Token], *columns: np.ndarray) -> Tree:
        upos, xpos, heads, relations = (column.tolist() for column in columns)
        coarse, fine = [self._upos[tag] for tag in upos], [self._xpos[tag] for tag in xpos]
        lemmas = list(map(self._lemma, (token.form.lower() for token in tokens), coarse, fine))
        return Tree(tokens, lemmas, coarse, fine, heads, [self._deprels[name] for name in relations])

    def _lemma(self, form: str, upos: str, xpos: str) -> str:
        """Stanza's dictionary, and for a word that it lacks, the rule of the longest known suffix."""
        if lemma := self._lemmas.get(upos, {}).get(form):
            return lemma
        if rules := self._suffixes.get(xpos):
            for size in range(min(LONGEST_SUFFIX, len(form) - 2), 0, -1):
                if rule := rules.get(form[-size:]):
                    return form[: len(form) - rule[0]] + rule[1]
        return form


def _mended(text: str, ends: np.ndarray) -> np.ndarray:
    """`ends` says, for each character, whether a token ends there and whether a sentence does."""
    marked = ends.any(1).tobytes()
    for letters in _LETTERS.finditer(text):
        # Having learned "gon|na", the network also splits "An|na". A negation is always split off.
        start, end = letters.span()
        if end - start > 3 and text[end - 2] == "'" and text[end - 3] in "nN":
            ends[start : end - 1] = False
            ends[[end - 4, end - 1], 0] = True
        elif marked.find(True, start, end - 1) >= 0 and not _CONTRACTION.match(text, start):
            ends[start : end - 1] = False
    for address in _ADDRESS.finditer(text):
        ends[address.start() : address.end() - 1] = False
        ends[address.end() - 1, 0] = True
    spaces = code_points(text) == ord(" ")
    ends[:-1, 0] |= spaces[1:]
    ends[spaces] = False
    ends[-1] = True
    return ends


def _split(paragraph: Paragraph, ends: np.ndarray) -> Iterator[list[Token]]:
    text, sentence, start = paragraph.text, [], 0
    lasts = np.flatnonzero(ends[:, 0])
    for end, closes in zip((lasts + 1).tolist(), ends[lasts, 1].tolist(), strict=True):
        start += text[start] == " "
        sentence.append(Token(text[start:end], *paragraph.span(start, end)))
        start = end
        if closes:
            yield sentence
            sentence = []
