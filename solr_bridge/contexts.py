"""Search by context: each context, or connected part, of a passage is one value of a multi-valued field.

A sloppy phrase matches its words in any order, and the gap between values keeps it inside one of them.
"""

from itertools import islice, pairwise

from thicket.discourse.contexts.proximity import connected_parts, word_keys
from thicket.discourse.contexts.recombination import contexts
from thicket.graph import Thicket
from thicket.syntax.roles import is_content

from .queries import NOTHING, any_of, quoted

SLOP = 10_000
GAP = 2 * SLOP
_MOST_PAIRS = 50


def part_texts(passage: Thicket, kind: str) -> list[str]:
    parse = passage.parse
    if kind == "context":
        texts = [context.text for context in contexts(parse, passage.arcs)]
    else:
        parts = ({parse.sentence_of[word]: None for word in part} for part in connected_parts(passage))
        spans = [(parse.starts[words[0]], parse.ends[words[-1]]) for words in parse.sentences]
        texts = [" ".join(parse.text[slice(*spans[sentence])] for sentence in part) for part in parts]
    return list(dict.fromkeys(filter(None, texts)))


def all_together(question: Thicket, field: str) -> str:
    """A filter for documents with every content word of the question in one value."""
    words = _content_words(question)
    return any_of([_near(field, " ".join(words))]) if words else "*:*"


def pairs_together(question: Thicket, field: str) -> str:
    """A boost for each pair of neighbouring content words in one value: a phrase has no "most of these"."""
    pairs = islice(pairwise(_content_words(question)), _MOST_PAIRS)
    clauses = [_near(field, " ".join(pair)) for pair in pairs]
    return any_of(clauses) if clauses else NOTHING


def _content_words(question: Thicket) -> list[str]:
    """One for each stem, because a phrase that repeats a word needs it twice."""
    parse = question.parse
    keys = enumerate(word_keys(question))
    return list({key: parse.forms[word] for word, key in keys if is_content(parse, word)}.values())


def _near(field: str, words: str) -> str:
    return f"{field}:{quoted(words)}~{SLOP}"
