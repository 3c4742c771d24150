"""Solr queries that hold a user's text or a document's key as text, never as syntax."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from thicket.discourse.questions.mail import asked_text
from thicket.errors import InputError
from thicket.limits import QUESTION_CHARACTERS

from .client import Parameters
from .settings import MAX_DEPTH

# Solr allows 1,024 clauses, counted as words times fields. The rest is room for synonyms and boosts.
CLAUSES = 800
NOTHING = "{!lucene}-*:*"
_WORD = re.compile(r"\w+(?:['’.]\w+)*")
_NAME = re.compile(r"\w[\w.-]*")
_OPERATORS = ("AND", "OR", "NOT")
_ANY_WORD = (
    "{!edismax qf=$thicket.qf uf='-*' q.op=OR mm=1 sow=true pf='' pf2='' pf3='' "
    "lowercaseOperators=false v=$thicket.words}"
)
_UNBOOSTED_WORDS = _ANY_WORD.replace(" v=", " bq='' bf='' boost='' v=")
# To follow `plain_words`. Without it, a key in the query would be highlighted as a word.
TO_HIGHLIGHT = [("hl.q", _UNBOOSTED_WORDS), ("hl.qparser", "lucene")]
_NO_PHRASES = [("pf", ""), ("pf2", ""), ("pf3", "")]


class PlainWords(NamedTuple):
    parameters: Parameters
    dropped: int  # Distinct words that Solr's clause limit left no room for.
    fields: list[str]
    weighted: str  # The words that were kept, for eDisMax.


def check_names(kind: str, names: Iterable[str]) -> None:
    """Names of fields and collections go into queries and paths unquoted."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(f"{name!r} is not a {kind} name. Use letters, digits, '_', '.' and '-'.")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def spoken(question: str) -> list[str]:
    """The words outside signatures and quoted replies. None of Solr's parsers reads any as syntax."""
    asked = asked_text(question) if len(question) <= QUESTION_CHARACTERS else question
    return [word.lower() if word in _OPERATORS else word for word in words(asked)]


def plain_words(question: str, query_fields: str, parser: str = "lucene") -> PlainWords:
    """Search `query_fields` (a `qf` value) for any of the question's words, a repeated word counting more.

    The settings are local parameters, so a client's `q.op` still governs its filters but not the question.
    A handler that fixes another `parser` reads no local parameters in `q`, and gets them as plain ones.
    """
    counts = Counter(spoken(question))
    # Each is sent alone: joined, a client's values could spell a query that none of them holds.
    fields = query_fields.split()
    room, kept = CLAUSES // max(1, len(fields)), set()
    for word in sorted(counts, key=len, reverse=True):  # Short words are the common ones.
        if (clauses := _clauses(word)) <= room:
            room -= clauses
            kept.add(word)
    repeats = parser != "dismax"  # Which has no syntax for a weight.
    weighted = [
        word if n == 1 or not repeats else f"{word}^{n}" for word, n in counts.items() if word in kept
    ]
    if parser == "lucene":
        parameters = [("q", _ANY_WORD if kept else NOTHING), ("defType", "lucene")]
    else:
        if parser == "edismax" and kept:  # Neither `mm` nor `q.op` reaches into this group.
            parameters = [("q", f"+({' OR '.join(weighted)})"), ("sow", "true")]
        else:
            parameters = [("q", " ".join(weighted)), ("mm", "1")]
        parameters += [("q.alt", NOTHING), *(("qf", field) for field in fields), *_NO_PHRASES]
    parameters += [*(("thicket.qf", field) for field in fields), ("thicket.words", " ".join(weighted))]
    return PlainWords(parameters, len(counts) - len(kept), fields, " ".join(weighted))


def words_or_keys(plain: PlainWords, key: str, scores: Mapping[str, float]) -> Parameters:
    """To follow `plain.parameters`: also match these documents, and add so much to the text score of each.

    It goes as `q.alt`, which eDisMax reads as Lucene's syntax and boosts as a whole, even in a handler that
    fixes its parser.
    """
    clauses = [constant(f"{key}:{quoted(id_)}", score) for id_, score in scores.items()]
    query = any_of(["({!query v=$thicket.text})", *clauses])
    own = [("q", ""), ("defType", "edismax"), ("q.alt", query), ("thicket.text", _UNBOOSTED_WORDS)]
    return [*own, *(("qf", field) for field in plain.fields)]


def _clauses(word: str) -> int:
    """The most tokens that Solr's usual analysers make of a word: they split ideographs one by one."""
    if word.isascii() and word.isalpha():
        return 1 + len(word) // 255
    return len(re.findall(r"[^\W\d_\u0e00-\U0010ffff]{1,255}|\d{1,255}|[^\W_]", word)) or 1


def quoted(text: str) -> str:
    """A phrase of the Lucene syntax. Solr expands `${` as a macro before it parses anything."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("${", "$\\{") + '"'


def constant(clause: str, score: float | np.float32) -> str:
    """In fixed point, because Solr reads 1e+05 as 1."""
    return f"{clause}^={np.format_float_positional(np.float32(score), trim='0')}"


def any_of(clauses: Iterable[str]) -> str:
    return "{!lucene q.op=OR}" + " ".join(clauses)


def one_of(field: str, values: Collection[str]) -> str:
    """A filter for any number of values. Its parser has no escapes, so the separator is in none of them."""
    used = set("".join(values))
    separator = next(mark for mark in chain(",", map(chr, count(0xE000))) if mark not in used)
    listed = quoted(separator.join(values))
    return f"{{!terms f={field} cache=false separator='{separator}' v={listed}}}" if values else NOTHING


def json_filter(query: str) -> tuple[str, str]:
    """A parameter that adds a filter to the handler's default `fq`, which another `fq` would replace."""
    return "json.filter", json.dumps(query)


def impose_order(
    key: str, ids: Sequence[str], scores: Sequence[float], top_score: float, stand_ins: Mapping[str, str]
) -> Parameters:
    """Parameters that make Solr put `ids` first, in this order, whatever else the request asks for.

    Shards are merged by score, so every new score lies above the old `top_score`: it is ours plus a power of
    ten, evened out where the order is not that of the scores, and raised where float32 would make a tie.
    An id's stand-in takes its place if Solr shows that one instead.
    """
    offset = 10.0 ** np.ceil(np.log10(2 * max(top_score, 1.0)))
    clauses, last, room = [], np.float32(0), MAX_DEPTH - len(ids)
    for id_, score in zip(reversed(ids), isotonic_regression(scores[::-1]).x, strict=True):
        last = max(np.float32(offset + score), np.nextafter(last, np.float32(np.inf)))
        named = dict.fromkeys([id_, stand_ins.get(id_, id_) if len(stand_ins) <= room else id_])
        clauses += [constant(f"{key}:{quoted(each)}", last) for each in named]
    # The slack keeps a listed document in reach if a commit or another replica has moved it down.
    rerank = f"reRankQuery=$thicket.rq reRankDocs={3 * len(ids)} reRankWeight=1 reRankOperator=replace"
    return [("rq", f"{{!rerank {rerank}}}"), ("thicket.rq", any_of(reversed(clauses)))]
