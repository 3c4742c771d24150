"""The parser's training text, and the forum-like noise that is mixed into it."""

import random
from pathlib import Path

from thicket.syntax.conllu import Word, conllu_words

# ATIS repeats a few patterns and has conventions of its own, so only every fourth sentence is used.
TREEBANKS = {"ud-ewt": 1, "gum/open": 1, "ud-atis": 4}

Sentence = list[Word]


def read_paragraphs(path: Path) -> list[list[Sentence]]:
    paragraphs: list[list[Sentence]] = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        if not paragraphs or "# newpar" in block or "# newdoc" in block:
            paragraphs.append([])
        paragraphs[-1].append(list(conllu_words(block)))
    return paragraphs


def training_sentences(data: Path) -> list[Sentence]:
    sentences = []
    for name, step in TREEBANKS.items():
        sentences += [s for p in read_paragraphs(data / name / "train.conllu") for s in p][::step]
    return sentences


def roughen(sentence: Sentence, rng: random.Random) -> Sentence:
    """The sentence as a hurried writer types it: lower case, few apostrophes, little punctuation."""
    lower, bare, no_commas, no_stop = (rng.random() < p for p in (0.7, 0.5, 0.4, 0.4))
    heads = {word.head for word in sentence}
    kept: Sentence = []
    renumbered = {0: 0}
    for i, word in enumerate(sentence, 1):
        dropped = no_commas if word.form == "," else no_stop and i == len(sentence) and word.upos == "PUNCT"
        if dropped and kept and i not in heads:
            kept[-1] = kept[-1]._replace(space_after=True)
            continue
        form = word.form.lower() if lower else word.form
        if bare and form in ("n't", "'m", "'ve"):
            form = form.replace("'", "")
        if form == "," and rng.random() < 0.15:
            form = rng.choice([";", "..", "..."])
        kept.append(word._replace(form=form))
        renumbered[i] = len(kept)
    return [word._replace(head=renumbered[word.head]) for word in kept]
