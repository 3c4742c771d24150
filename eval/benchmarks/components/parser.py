"""The parser on UD EWT from raw text, by the standard UD scorer."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from thicket.graph import Parse
from thicket.syntax.conllu import conllu_documents, from_conllu, to_conllu
from thicket.syntax.parser import Parser

METRICS = {
    "Words": "words",
    "Sentences": "sentences",
    "UPOS": "UPOS",
    "Lemmas": "lemmas",
    "UAS": "UAS",
    "LAS": "LAS",
}


def ud_scores(gold: list[Parse], parse: Callable[[str], Parse]) -> dict[str, float]:
    from udtools import udeval

    treebanks = []
    for parses in (gold, [_covering(parse(document.text)) for document in gold]):
        treebanks.append(udeval.load_conllu(io.StringIO("".join(map(to_conllu, parses))), "", {}))
    scores = udeval.evaluate(*treebanks)
    return {name: 100 * scores[metric].f1 for metric, name in METRICS.items()}


def _covering(parse: Parse) -> Parse:
    """The scorer wants every character in a token, so what cleaning blanked joins the word beside it."""
    starts = [0, *parse.ends[:-1]]
    starts = [
        start + len(gap := parse.text[start:end]) - len(gap.lstrip())
        for start, end in zip(starts, parse.ends, strict=True)
    ]
    if not len(parse):
        return from_conllu(f"1\t{' '.join(parse.text.split())}\t_\tX\t_\t_\t0\troot\t_\t_")
    return replace(parse, starts=tuple(starts), ends=(*parse.ends[:-1], len(parse.text)))


def _hurried(gold: Parse) -> Parse:
    """The document in lower case, without its commas and full stops."""
    kept = [
        i for i, form in enumerate(gold.forms) if form not in ".," or gold.children[i] or gold.heads[i] < 0
    ]
    number = {word: place for place, word in enumerate(kept)} | {-1: -1}
    text = [c.lower() if c.isascii() else c for c in gold.text]
    for word in set(range(len(gold))) - set(kept):
        text[gold.starts[word] : gold.ends[word]] = " " * len(gold.forms[word])
    sentences = [[number[word] for word in sentence if word in number] for sentence in gold.sentences]
    columns = {
        name: tuple(getattr(gold, name)[i] for i in kept)
        for name in ("starts", "ends", "lemmas", "upos", "xpos", "deprels")
    }
    return Parse(
        text="".join(text).rstrip(),
        heads=tuple(number[gold.heads[i]] for i in kept),
        sentences=tuple(range(words[0], words[-1] + 1) for words in sentences),
        **columns,
    )


def evaluate(data: Path, parser: Parser, split: str) -> dict[str, float]:
    gold = [from_conllu(document) for document in conllu_documents(data / "ud-ewt" / f"{split}.conllu")]
    hurried = ud_scores([_hurried(document) for document in gold], parser.parse)
    return ud_scores(gold, parser.parse) | {
        f"{name}, lower case without stops or commas": hurried[name] for name in ("UPOS", "LAS")
    }
