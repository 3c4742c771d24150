"""Quotations. Offsets count characters and slice the user's own strings."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import dataclass

from ..graph import Mark, Parse, Status, Thicket
from ..syntax.roles import is_content

_MOST_TOKENS = 6  # A word is completed by so many on each side, since a text may have no spaces at all.
_DENIED, _NEGATED = int(Status.DENIED), int(Mark.NEGATED)
_NEGATORS = frozenset("no not n't never neither nor without".split())


@dataclass(frozen=True)
class Span:
    text: str
    start: int
    end: int

    @classmethod
    def of(cls, parse: Parse, *words: int) -> Span:
        """From the first of these words to the last, in whole words: "can't", never "n't"."""
        known = parse.once(_known_spans)
        if words not in known:
            first, last = start, end = min(words), max(words)
            while start - first < _MOST_TOKENS and _continues(parse, first):
                first -= 1
            while last - end < _MOST_TOKENS and _continues(parse, last + 1):
                last += 1
            known[words] = cls(parse.quote(first, last + 1), parse.starts[first], parse.ends[last])
        return known[words]

    @classmethod
    def covering(cls, parse: Parse, words: Iterable[int]) -> tuple[Span, ...]:
        """A span for each run of these words within a sentence, with the function words inside the run."""
        runs: list[list[int]] = []
        for word in sorted(set(words)):
            joins = runs and parse.sentence_of[runs[-1][-1]] == parse.sentence_of[word]
            if joins and not any(is_content(parse, between) for between in range(runs[-1][-1] + 1, word)):
                runs[-1].append(word)
            else:
                runs.append([word])
        spans: list[Span] = []
        for span in (cls.of(parse, *run) for run in runs):
            start = spans.pop().start if spans and span.start < spans[-1].end else span.start
            spans.append(cls(parse.text[start : span.end], start, span.end))
        return tuple(spans)


def _known_spans(parse: Parse) -> dict[tuple[int, ...], Span]:
    """A word is quoted many times, and a question's in every explanation."""
    return {}


def _continues(parse: Parse, word: int) -> bool:
    """Whether this token and the one before it are one written word."""
    return (
        0 < word < len(parse.starts)
        and parse.starts[word] <= parse.ends[word - 1]
        and (parse.upos[word] != "PUNCT" or parse.xpos[word] == "HYPH")
        and (parse.upos[word - 1] != "PUNCT" or parse.xpos[word - 1] == "HYPH")
        and "/" not in parse.text[parse.starts[word] - 1 : parse.starts[word] + 1]
    )


def with_dependents(text: Thicket, words: Iterable[int], relations: Container[str]) -> set[int]:
    """The words with their dependents of these relations, and with what negates them."""
    parse, rows, heads = text.parse, text.tables.words, set(words)
    for word in list(heads):
        # "Lost my key" and "don't have a key" deny it from above.
        if int(rows["status"][word]) & _DENIED and not int(rows["marks"][word]) & _NEGATED:
            heads.add(parse.heads[word] if parse.heads[word] >= 0 else word)
    return heads | {
        child
        for word in heads
        for child in parse.sentences[parse.sentence_of[word]]  # `children` would be built for a whole page.
        if parse.heads[child] == word
        and (parse.deprels[child] in relations or parse.lemmas[child] in _NEGATORS)
    }


def quoted(spans: Iterable[Span]) -> str:
    """On one line, with "…" for what lies between."""
    return " … ".join(" ".join(span.text.split()) for span in sorted(spans, key=lambda span: span.start))
