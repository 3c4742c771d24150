"""From a scored match to its explanation, and the forms in which that is shown."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any

from ..graph import Thicket
from ..scoring.features import BASELINE
from ..scoring.model import Scored
from .bridges import carried_links, told_bridges
from .constraints import missing_words, told_conflict, told_missing
from .phrases import Piece, cut_into_pieces, told_pair, told_phrase
from .records import Bridge, Findings, Trace
from .sentences import best_words, span_of, vector_sentences
from .spans import Span

# Besides the question. With one of 300 words and the rest of a result, an HTTP reply stays under 10 KB.
BRIEF_BYTES = 6500
_ROOM = {"unmet": 3, "phrases": 6, "bridges": 1}  # Bridges only repeat links of the phrases.


class Explanation(Findings):
    """`str()` is plain text; rich prints it in colour, and a notebook shows it with its pictures."""

    def to_dict(self, *, brief: bool = False) -> dict[str, Any]:
        """`brief` bounds the size for a passage of several parts, and counts in `omitted` what that cuts."""
        if not brief or len(self.traces[1].thicket.tables.parts) < 2:
            return _plain(self)
        return _shortened(_plain(replace(self, faint=())), len(self.faint))

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2)

    def __rich__(self) -> Any:
        from .render.terminal import explanation_text

        return explanation_text(self)

    def __str__(self) -> str:
        return self.__rich__().plain

    def _repr_html_(self) -> str:
        from .render.page import explanation_html

        return explanation_html(self)


@cache
def _keys(record: type) -> list[str]:
    return [part.name for part in fields(record) if part.compare]


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Span):
        return dict(vars(value))
    if isinstance(value, tuple):
        return [_plain(member) for member in value]
    if isinstance(value, dict):
        return dict(value)
    return {key: _plain(getattr(value, key)) for key in _keys(type(value))}  # type: ignore[arg-type]


def _shortened(told: dict[str, Any], faint: int) -> dict[str, Any]:
    """Without the passage, which the caller has. The lists share the room, each with its first entries."""
    omitted, queue = {"faint": faint} | dict.fromkeys(_ROOM, 0), []
    for key, share in _ROOM.items():
        entries, told[key], before = told[key], [], 0
        for entry in entries:
            size = len(json.dumps(entry)) + len(", ")
            queue.append((before / share, key, size, entry))
            before += size
    told.update(passage=None, omitted=omitted)
    room = BRIEF_BYTES - len(json.dumps(told | {"question": ""}))
    for _, key, size, entry in sorted(queue):
        if size <= room:
            room -= size
            told[key].append(entry)
        else:
            omitted[key] += 1
    return told


def _trace(text: Thicket, side: int, pieces: Sequence[Piece]) -> Trace:
    phrase_of: dict[int, int] = {}
    referents = {mention: word for piece in pieces for mention, word in piece.referents(side)}
    for number, piece in enumerate(pieces, 1):
        for word in piece.words(side).union(dict(piece.referents(side))):
            phrase_of.setdefault(word, number)
    linked = frozenset(word for word, number in phrase_of.items() if pieces[number - 1].edges)
    edges = tuple(pair[side] for piece in pieces for pair in piece.edges)
    return Trace(text, range(len(text)), phrase_of=phrase_of, linked=linked, referents=referents, edges=edges)


def explain(
    question: Thicket, passage: Thicket, scored: Scored, *, score: float, shares: Mapping[str, float]
) -> Explanation:
    """`score` and `shares` are the final ones: after a blend, or by another method than the match's."""
    match, shares, nothing = scored.match, {name: float(share) for name, share in shares.items()}, range(0)
    blank = Explanation(
        *(question.text, passage.text, float(score), span_of(passage, nothing), (0, 0), shares, True),
        *((), (), (), (), (), (_trace(question, 0, []), _trace(passage, 1, []))),
    )
    if match is None:
        return blank
    # A blend scales all the model's shares alike. Another method has none of them.
    slope = scored.slope * shares.get(BASELINE, 0.0) / (scored.shares[BASELINE] or 1)
    pieces, part, best = cut_into_pieces(match), passage.parts[match.part], best_words(match)
    phrases = tuple(told_phrase(match, piece, slope) for piece in pieces)
    conflicts = sorted(match.conflicts, key=lambda conflict: conflict.contribution)
    missing, traces, bridges = missing_words(match), [], list[Bridge]()
    for side, text in enumerate((question, passage)):
        carried = carried_links(text, side, pieces, phrases)
        bridges += told_bridges(text, side, carried)
        disputes = ((c.question, c.passage)[side] for c in conflicts if c.kind != "attachment")
        disputed = frozenset(word for words in disputes for word in words)
        traces.append(replace(_trace(text, side, pieces), arcs=frozenset(carried), disputed=disputed))
    return replace(
        blank,
        span=span_of(passage, best),
        part=(passage.parse.starts[part.start], passage.parse.ends[part.stop - 1]),
        exact=match.exact,
        phrases=phrases,
        bridges=tuple(bridges),
        unmet=(
            *(told_conflict(match, conflict, slope) for conflict in conflicts),
            *told_missing(question, missing, scored.query.topic + scored.query.condition),
        ),
        faint=tuple(told_pair(match, pair, slope) for pair in match.words if not pair.kinship),
        vector_sentences=vector_sentences(passage, part),
        traces=(replace(traces[0], missing=frozenset(missing)), replace(traces[1], part=part, best=best)),
    )
