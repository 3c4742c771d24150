"""The shipped Stanza models, run from their int8 ONNX export: no torch import, and no per-word objects.

Each sentence is its own batch. Dynamic int8 scales by the batch, so anything else would let one passage
change the parse of another.
"""

import gzip
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..graph import Parse
from ..interruption import checkpoint
from ..onnx_models import open_session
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
        sentences = (s for paragraph in clean_paragraphs(text) for s in self._sentences(paragraph))
        return gather(
            text, (self._tree(piece) for sentence in sentences for piece in short_sentences(sentence))
        )

    def _boundaries(self, text: str) -> np.ndarray:
        """For each character, whether a token ends there and whether a sentence does."""
        ids = np.array([self._characters.get(character, _UNKNOWN) for character in text])
        features, parts = character_features(text), []
        for start in range(0, len(text), _WINDOW):
            checkpoint()
            lead = min(start, _MARGIN)
            window = None, slice(start - lead, start + _WINDOW + _MARGIN)
            logits = self._tokenizer.run(None, {"characters": ids[window], "features": features[window]})[0]
            parts.append(logits[0, lead : lead + _WINDOW] > 0)
        ends = np.concatenate(parts)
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
        ends[features[:, 0] > 0] = False
        ends[-1] = True
        return ends

    def _sentences(self, paragraph: Paragraph) -> Iterator[list[Token]]:
        text, ends, sentence, start = paragraph.text, self._boundaries(paragraph.text), [], 0
        lasts = np.flatnonzero(ends[:, 0])
        for last, closes in zip(lasts.tolist(), ends[lasts, 1].tolist(), strict=True):
            start += text[start] == " "
            sentence.append(Token(text[start : last + 1], *paragraph.span(start, last + 1)))
            start = last + 1
            if closes:
                yield sentence
                sentence = []

    def _tree(self, tokens: Sequence[Token]) -> Tree:
        forms = [token.form.lower() for token in tokens]
        words = np.array([[_ROOT] + [self._words.get(form, _UNKNOWN) for form in forms]])
        width = min(max(len(token.form) for token in tokens), LONGEST_SPELLING)
        letter = self._letters.get
        spellings = [
            [letter(c, _UNKNOWN) for c in form[:width]] + [0] * (width - len(form)) for form, _, _ in tokens
        ]
        tags = self._tagger.run(None, {"words": words[:, 1:], "spellings": np.array(spellings)})
        upos, xpos = (row[0].tolist() for row in tags)
        inputs = {"words": words, "upos": np.array([[_ROOT, *upos]]), "xpos": np.array([[_ROOT, *xpos]])}
        arcs, relations = self._parser.run(None, inputs)
        heads = best_heads(arcs)
        coarse, fine = [self._upos[tag] for tag in upos], [self._xpos[tag] for tag in xpos]
        deprels = [self._deprels[name] for name in relations[np.arange(len(heads)), heads].tolist()]
        return Tree(
            tokens, list(map(self._lemma, forms, coarse, fine)), coarse, fine, heads.tolist()[1:], deprels[1:]
        )

    def _lemma(self, form: str, upos: str, xpos: str) -> str:
        """Stanza's dictionary, and for a word that it lacks, the rule of the longest known suffix."""
        if lemma := self._lemmas.get(upos, {}).get(form):
            return lemma
        if rules := self._suffixes.get(xpos):
            for size in range(min(LONGEST_SUFFIX, len(form) - 2), 0, -1):
                if rule := rules.get(form[-size:]):
                    return form[: len(form) - rule[0]] + rule[1]
        return form
