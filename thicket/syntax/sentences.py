"""What every parser does alike: cut run-on sentences, and gather tagged sentences into a `Parse`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..graph import Parse
from ..interruption import checkpoint

# A parser's time and memory grow with the square of a sentence; 3,000 words in one piece took 7 GB.
LONGEST_SENTENCE = 60
_CUT_AFTER = {".": 4, "?": 4, "!": 4, ";": 3, ":": 3, "...": 3, "..": 3, ",": 2}
_CUT_BEFORE = frozenset({"and", "but", "so", "because", "if", "when", "which", "i", "then"})


class Token(NamedTuple):
    form: str  # As cleaned for the parser.
    start: int
    end: int


class Tree(NamedTuple):
    """One sentence. Heads count from 1, and the root's is 0."""

    tokens: Sequence[Token]
    lemmas: Sequence[str]
    upos: Sequence[str]
    xpos: Sequence[str]
    heads: Sequence[int]
    deprels: Sequence[str]


def short_sentences(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """The sentence in pieces, cut at the strongest punctuation or conjunction that is in reach."""

    def strength(cut: int) -> tuple[int, int]:
        return _CUT_AFTER.get(tokens[cut - 1].form, 0) or tokens[cut].form.lower() in _CUT_BEFORE, cut

    start = 0
    while len(tokens) - start > LONGEST_SENTENCE:
        last = min(start + LONGEST_SENTENCE, len(tokens) - 5)
        cut = max(range(start + LONGEST_SENTENCE // 3, last + 1), key=strength)
        yield tokens[start:cut]
        start = cut
    yield tokens[start:]


def gather(text: str, trees: Iterable[Tree]) -> Parse:
    """Column by column, with one string for each lemma: a text can have 300,000 words."""
    starts, ends, lemmas, coarse, fine, heads, deprels = (list[Any]() for _ in range(7))
    sentences, spellings = [], dict[str, str]()
    for tree in trees:
        checkpoint()
        first = len(starts)
        starts += (token.start for token in tree.tokens)
        ends += (token.end for token in tree.tokens)
        plain = (" ".join(lemma.lower().split()) for lemma in tree.lemmas)
        lemmas += (spellings.setdefault(lemma, lemma) for lemma in plain)
        coarse += tree.upos
        fine += tree.xpos
        heads += (first + head - 1 if head else -1 for head in tree.heads)
        deprels += (deprel if head else "root" for head, deprel in zip(tree.heads, tree.deprels, strict=True))
        sentences.append(range(first, len(starts)))
    return Parse(
        text,
        tuple(starts),
        tuple(ends),
        tuple(lemmas),
        tuple(coarse),
        tuple(fine),
        tuple(heads),
        tuple(deprels),
        tuple(sentences),
    )
