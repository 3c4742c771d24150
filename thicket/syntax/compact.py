"""The shipped Stanza models, run from their int8 ONNX export: no torch import, and no per-word objects.

Each sentence runs alone. Dynamic int8 scales by the batch, so anything else would let one passage
change the parse of another.
"""

import gzip
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat, tee
from pathlib import Path

import numpy as np

from ..graph import Parse
from ..onnx_models import Outputs, open_session, run_each
from .characters import character_features
from .cleaning import Paragraph, clean_paragraphs
from .sentences import Token, Tree, gather, short_sentences
from .spanning_tree import best_heads

LONGEST_SPELLING = 16
LONGEST_SUFFIX = 5
_UNKNOWN, _ROOT = 1, 3  # Their places in every Stanza vocabulary.
_WINDOW, _MARGIN = 2000, 100  # Characters. A long paragraph is tokenized in windows, each with some context.
_WORD = re.compile(r"[^ ]+")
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
        self._tokenizer, self._tagger, self._parser = (
            open_session(folder / f"{stage}.onnx", device) for stage in ("tokenize", "pos", "depparse")
        )
        lexicon = json.loads(gzip.decompress((folder / "lexicon.json.gz").read_bytes()))
        self._characters, self._letters, self._words = (
            {unit: number for number, unit in enumerate(lexicon[name])}
            for name in ("characters", "letters", "words")
        )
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
            ids = np.array([list(map(self._characters.get, window, repeat(_UNKNOWN)))])
            yield {"characters": ids, "features": character_features(window)[None]}

    def _trees(self, sentences: Iterable[Sequence[Token]]) -> Iterator[Tree]:
        """Each network reads a few sentences ahead of the next step."""
        sentences, ahead = tee(sentences)
        spelled, to_tag = tee(map(self._spelled, ahead))
        tags, to_parse = tee(run_each(self._tagger, to_tag))
        arcs = run_each(self._parser, map(_rooted, spelled, to_parse))
        return map(self._tree, sentences, tags, arcs)

    def _tree(self, tokens: Sequence[Token], tags: Outputs, arcs: Outputs) -> Tree:
        (upos, xpos), (scores, relations) = (row[0].tolist() for row in tags), arcs
        heads = best_heads(scores)
        coarse, fine = [self._upos[tag] for tag in upos], [self._xpos[tag] for tag in xpos]
        deprels = [self._deprels[name] for name in relations[np.arange(len(heads)), heads].tolist()]
        lemmas = list(map(self._lemma, (token.form.lower() for token in tokens), coarse, fine))
        return Tree(tokens, lemmas, coarse, fine, heads.tolist()[1:], deprels[1:])

    def _spelled(self, tokens: Sequence[Token]) -> dict[str, np.ndarray]:
        forms = [token.form for token in tokens]
        width, letter = min(max(map(len, forms)), LONGEST_SPELLING), self._letters.get
        spellings = [
            [*map(letter, form[:width], repeat(_UNKNOWN)), *[0] * (width - len(form))] for form in forms
        ]
        words = [self._words.get(form.lower(), _UNKNOWN) for form in forms]
        return {"words": np.array([words]), "spellings": np.array(spellings)}

    def _lemma(self, form: str, upos: str, xpos: str) -> str:
        """Stanza's dictionary, and for a word that it lacks, the rule of the longest known suffix."""
        if lemma := self._lemmas.get(upos, {}).get(form):
            return lemma
        if rules := self._suffixes.get(xpos):
            for size in range(min(LONGEST_SUFFIX, len(form) - 2), 0, -1):
                if rule := rules.get(form[-size:]):
                    return form[: len(form) - rule[0]] + rule[1]
        return form


def _rooted(spelled: dict[str, np.ndarray], tags: Outputs) -> dict[str, np.ndarray]:
    """The parser's inputs, from the tagger's and its outputs."""
    rows = {"words": spelled["words"], "upos": tags[0], "xpos": tags[1]}
    return {name: np.array([[_ROOT, *row[0].tolist()]]) for name, row in rows.items()}


def _mended(text: str, ends: np.ndarray) -> np.ndarray:
    """`ends` says, for each character, whether a token ends there and whether a sentence does."""
    for letters in _LETTERS.finditer(text):
        # Having learned "gon|na", the network also splits "An|na". A negation is always split off.
        start, end = letters.span()
        if end - start > 3 and letters[0].lower().endswith("n't"):
            ends[start : end - 1] = False
            ends[[end - 4, end - 1], 0] = True
        elif not _CONTRACTION.match(text, start):
            ends[start : end - 1] = False
    for address in _ADDRESS.finditer(text):
        ends[address.start() : address.end() - 1] = False
        ends[address.end() - 1, 0] = True
    ends[[word.end() - 1 for word in _WORD.finditer(text)], 0] = True
    ends[np.frombuffer(text.encode("utf-32-le"), "<U1") == " "] = False
    ends[-1] = True
    return ends


def _split(paragraph: Paragraph, ends: np.ndarray) -> Iterator[list[Token]]:
    text, sentence, start = paragraph.text, [], 0
    lasts = np.flatnonzero(ends[:, 0])
    for last, closes in zip(lasts.tolist(), ends[lasts, 1].tolist(), strict=True):
        start += text[start] == " "
        sentence.append(Token(text[start : last + 1], *paragraph.span(start, last + 1)))
        start = last + 1
        if closes:
            yield sentence
            sentence = []
