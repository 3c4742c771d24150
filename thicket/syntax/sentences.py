"""What every parser does alike: cut run-on sentences, and gather tagged sentences into a `Parse`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..graph import Parse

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
    rows: list[tuple[int, int, str, str, str, int, str]] = []
    sentences = []
    for tree in trees:
        first = len(rows)
        rows += [
            (token.start, token.end, " ".join(lemma.lower().split()), upos, xpos, first + head - 1, deprel)
            if head
            else (token.start, token.end, " ".join(lemma.lower().split()), upos, xpos, -1, "root")
            for token, lemma, upos, xpos, head, deprel in zip(*tree, strict=True)
        ]
        sentences.append(range(first, len(rows)))
    starts, ends, lemmas, coarse, fine, heads, deprels = zip(*rows, strict=True) if rows else [()] * 7
    return Parse(text, starts, ends, lemmas, coarse, fine, heads, deprels, tuple(sentences))
