"""What a question says that a passage does not: the match's conflicts, and the words that met nothing."""

from collections.abc import Iterable

import numpy as np

from ..graph import Function, Thicket
from ..matching import Conflict, Match
from ..meaning.idf import default_idf
from .phrases import MODIFIERS
from .records import Constraint
from .spans import Span, quoted, with_dependents

# Ours: words for the act of asking, and fillers, which no answer is expected to repeat.
_FRAMING = frozenset(
    """able advice advise answer anybody anyone anything appreciate ask etc everything example exist get go
    guy happen help hope idea kind know like look lot need other please question recommend say see seek seem
    something sort suggest suggestion sure tell thing think thought try want way wonder""".split()
)
_COMMON_ADVERB = 0.5  # Below this IDF an adverb is filler, as "just" and "really" are.
_PARTIES = frozenset("nsubj nsubj:pass obj iobj".split())
# What a quotation needs, besides the words in dispute, to show each kind of conflict.
_TELLING = {
    "roles": {"case"},
    "party": _PARTIES,
    "time": {"case", "mark"},
    "threshold": {"case", "advmod"},
    "polarity": {"case"},
}
_LACKS = {"absent": "not in the passage", "elsewhere": "in the passage, but not in its best part"}


def _quotation(text: Thicket, words: Iterable[int], kind: str) -> tuple[Span, ...]:
    parse, words = text.parse, set(words)
    counted = {parse.heads[word] for word in words if parse.deprels[word] == "nummod"}
    return Span.covering(
        parse, with_dependents(text, words | counted, MODIFIERS.union(_TELLING.get(kind, ())))
    )


def told_conflict(match: Match, conflict: Conflict, slope: float) -> Constraint:
    kind, share = conflict.kind, conflict.contribution * slope
    ours = _quotation(match.question, conflict.question, kind)
    theirs = _quotation(match.passage, conflict.passage, kind)
    if kind != "attachment":
        return Constraint("contradicted", kind, ours, theirs, f"the passage has “{quoted(theirs)}”", share)
    stems, keys = match.question.keys[list(conflict.question)], match.passage.keys
    shared_first = sorted(conflict.passage, key=lambda word: keys[word] not in stems)
    tied = " to ".join(f"“{Span.of(match.passage.parse, word).text}”" for word in shared_first)
    return Constraint("unlinked", kind, ours, theirs, f"the passage ties {tied}", share)


def missing_words(match: Match) -> dict[int, str]:
    """The question's words that have nothing alike in the scored part, each with its kind in `_LACKS`."""
    question, keys, part = match.question, match.passage.keys, match.passage.parts[match.part]
    parse, idf, stems = question.parse, default_idf().of(question), question.keys
    wanted = question.content.copy()
    for unit in question.units:
        wanted[unit.start : unit.end] &= unit.function <= Function.ASKS
    # One complaint about a word is enough.
    met = [pair.question for pair in match.words if pair.kinship]
    met += [word for conflict in match.conflicts for word in conflict.question]
    here, anywhere = {*keys[part.start : part.stop].tolist(), *stems[met].tolist()}, set(keys.tolist())
    return {
        word: "elsewhere" if stem in anywhere else "absent"
        for word, stem in zip(np.flatnonzero(wanted).tolist(), stems[wanted].tolist(), strict=True)
        if stem not in here
        and parse.lemmas[word] not in _FRAMING
        and (parse.upos[word] != "ADV" or idf[word] >= _COMMON_ADVERB)
    }


def told_missing(question: Thicket, missing: dict[int, str], weights: np.ndarray) -> list[Constraint]:
    """Runs of missing words, cut at any other content, a conjunction or punctuation. The weightiest first."""
    parse, keys, starts = question.parse, question.keys.tolist(), {unit.start for unit in question.units}
    runs: list[list[int]] = [[]]
    for word in range(len(parse)):
        if not (runs[-1] or word in missing):
            continue
        joins = parse.upos[word] in ("ADP", "DET", "PART") or parse.xpos[word] in ("PRP$", "HYPH")
        if runs[-1] and (word in starts or not (joins or missing.get(word) == missing[runs[-1][0]])):
            runs.append([])
        if word in missing:
            runs[-1].append(word)
    constraints, told = [], set[int]()
    for run in sorted(filter(None, runs), key=lambda run: -sum(weights[word] for word in run)):
        if not told.issuperset(keys[word] for word in run):
            told.update(keys[word] for word in run)
            kind = missing[run[0]]
            constraints.append(Constraint("missing", kind, (Span.of(parse, *run),), (), _LACKS[kind], 0.0))
    return constraints
