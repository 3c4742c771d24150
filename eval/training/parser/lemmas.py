"""Stanza's dictionary lemmatizer, and suffix rules for the words that the treebanks lack."""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path

from stanza.models import lemmatizer as stanza_lemmatizer
from stanza.models.lemma.trainer import Trainer
from stanza.models.lemma.vocab import MultiVocab, Vocab

from thicket.syntax.compact import LONGEST_SUFFIX
from thicket.syntax.conllu import Word

from .treebank import training_sentences

INFLECTED = ("NNS", "VBZ", "VBD", "VBN", "VBG", "JJR", "JJS")


def _words(data: Path) -> list[Word]:
    words = [word for sentence in training_sentences(data) for word in sentence if word.lemma != "_"]
    words = [word._replace(form=word.form.lower(), lemma=word.lemma.lower()) for word in words]
    # ATIS, which has no XPOS, lemmatizes without regard to the tag: its verb "leaves" is "leaf".
    tagged = {(word.form, word.upos) for word in words if word.xpos != "_"}
    words = [word for word in words if word.xpos != "_" or (word.form, word.upos) not in tagged]
    return words + [
        word._replace(form=word.form.replace("'", "")) for word in words if word.form in ("n't", "'ve", "'m")
    ]


def train_lemmatizer(data: Path, output: Path) -> None:
    config = stanza_lemmatizer.parse_args(["--dict_only", "--caseless", "--shorthand", "en_compact"])
    vocab = MultiVocab({"char": Vocab([], "en"), "pos": Vocab([], "en")})
    trainer = Trainer(args=config | {"device": "cpu"}, vocab=vocab)
    trainer.train_dict([(word.form, word.upos, word.lemma) for word in _words(data)])
    trainer.save(str(output / "lemma.pt"))


def lemma_tables(data: Path, output: Path) -> dict[str, dict]:
    """The dictionary by UPOS, and by XPOS each suffix's commonest rewrite: letters to drop, and to add."""
    pairs = list(dict.fromkeys((word.form, word.upos, word.xpos) for word in _words(data)))
    lemmas = Trainer(model_file=str(output / "lemma.pt")).predict_dict([pair[:2] for pair in pairs])
    dictionary: dict[str, dict[str, str]] = defaultdict(dict)
    rewrites: dict[tuple[str, str], Counter[tuple[int, str]]] = defaultdict(Counter)
    for (form, upos, xpos), lemma in zip(pairs, lemmas, strict=True):
        if lemma != form or xpos in INFLECTED:
            dictionary[upos][form] = lemma
        shared = len(os.path.commonprefix([form, lemma]))  # noqa: RUF071 - These are words.
        if xpos in INFLECTED and form.isalpha():
            for size in range(max(1, len(form) - shared), min(LONGEST_SUFFIX, len(form) - 2) + 1):
                rewrites[xpos, form[-size:]][len(form) - shared, lemma[shared:]] += 1
    for (_, upos, _), lemma in zip(
        pairs, lemmas, strict=True
    ):  # The noun "leaves", which the treebanks lack.
        if upos == "NOUN" and (plural := re.sub(r"(?<=[la])f$|(?<=i)fe$", "ves", lemma)) != lemma:
            dictionary[upos].setdefault(plural, lemma)
    suffixes: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    for (xpos, suffix), counts in rewrites.items():
        rewrite, count = counts.most_common(1)[0]
        if count >= 3:
            suffixes[xpos][suffix] = rewrite
    return {"lemmas": dictionary, "suffixes": suffixes}
