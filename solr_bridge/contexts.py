"""Search by context: each context, or connected part, of a passage is one value of a multi-valued field.

A value lists the numbers that stand for its words' stems, so Solr agrees with `together` on which words are
the same. A sloppy phrase matches them in any order, and the gap between values keeps it inside one of them.
"""

from itertools import islice, pairwise

from thicket.discourse.contexts.proximity import connected_parts, word_keys
from thicket.discourse.contexts.recombination import contexts
from thicket.graph import Thicket
from thicket.syntax.roles import is_content

from .queries import any_of

PARTS = ("context", "connected")
_SLOP = 10_000
_MOST_PAIRS = 50


def part_values(passage: Thicket) -> dict[str, list[str]]:
    """The values of the field for each kind of part."""
    keys = word_keys(passage)
    statements = [list(context.words) for context in contexts(passage.parse, passage.arcs)]
    return {
        kind: sorted({" ".join(dict.fromkeys(str(keys[word]) for word in part)) for part in parts})
        for kind, parts in zip(PARTS, (statements, connected_parts(passage)), strict=True)
    }


def all_together(question: Thicket, kind: str) -> str | None:
    """A query for passages with every content word of the question in one part; None if it has none."""
    words = _content_words(question)
    return _near(kind, " ".join(words)) if words else None


def pairs_together(question: Thicket, kind: str) -> str | None:
    """A clause for each pair of neighbouring content words in one part: a phrase has no "most of these"."""
    pairs = islice(pairwise(_content_words(question)), _MOST_PAIRS)
    clauses = [_near(kind, " ".join(pair)) for pair in pairs]
    return any_of(clauses) if clauses else None


def _content_words(question: Thicket) -> list[str]:
    """Each once, because a phrase that repeats a word needs it twice."""
    keys = enumerate(word_keys(question))
    return list(dict.fromkeys(str(key) for word, key in keys if is_content(question.parse, word)))


def _near(field: str, words: str) -> str:
    return f'{field}:"{words}"~{_SLOP}'
