"""Solr queries that hold a user's text or a document's key as text, never as syntax."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from thicket.errors import InputError

from .client import Parameters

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
_NO_PHRASES = [("pf", ""), ("pf2", ""), ("pf3", "")]


class PlainWords(NamedTuple):
    parameters: Parameters
    dropped: int  # Distinct words that Solr's clause limit left no room for.


def check_names(kind: str, names: Iterable[str]) -> None:
    """Names of fields and collections go into queries and paths unquoted."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(f"{name!r} is not a {kind} name. Use letters, digits, '_', '.' and '-'.")


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def spoken(question: str) -> list[str]:
    """The question's words, none of which any of Solr's parsers reads as syntax."""
    return [word.lower() if word in _OPERATORS else word for word in words(question)]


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
    weighted = [word if n == 1 else f"{word}^{n}" for word, n in counts.items() if word in kept]
    if parser == "lucene":
        parameters = [("q", _ANY_WORD if kept else NOTHING), ("defType", "lucene")]
        parameters += [*(("thicket.qf", field) for field in fields), ("thicket.words", " ".join(weighted))]
    else:
        if parser == "edismax" and kept:  # Neither `mm` nor `q.op` reaches into this group.
            parameters = [("q", f"+({' OR '.join(weighted)})"), ("sow", "true")]
        else:
            parameters = [("q", " ".join(word for word in counts if word in kept)), ("mm", "1")]
        parameters += [("q.alt", NOTHING), *(("qf", field) for field in fields), *_NO_PHRASES]
    return PlainWords(parameters, len(counts) - len(kept))


def _clauses(word: str) -> int:
    """The most tokens that Solr's usual analysers make of a word: they split ideographs one by one."""
    if word.isascii() and word.isalpha():
        return 1 + len(word) // 255
    return len(re.findall(r"[^\W\d_\u0e00-\U0010ffff]{1,255}|\d{1,255}|[^\W_]", word)) or 1


def quoted(text: str) -> str:
    """A phrase of the Lucene syntax. Solr expands `${` as a macro before it parses anything."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("${", "$\\{") + '"'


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


def impose_order(key: str, ids: Sequence[str], scores: Sequence[float], top_score: float) -> Parameters:
    """Parameters that make Solr put `ids` first, in this order, whatever else the request asks for.

    Shards are merged by score, so every new score lies above the old `top_score`: it is ours plus a power of
    ten, raised where float32 would make a tie.
    """
    offset = 10.0 ** np.ceil(np.log10(2 * max(top_score, 1.0)))
    clauses, last = [], np.float32(0)
    for id_, score in zip(reversed(ids), reversed(scores), strict=True):
        last = max(np.float32(offset + score), np.nextafter(last, np.float32(np.inf)))
        clauses.append(f"{key}:{quoted(id_)}^={np.format_float_positional(last, trim='0')}")
    # The slack keeps a listed document in reach if a commit or another replica has moved it down.
    rerank = f"reRankQuery=$thicket.rq reRankDocs={3 * len(ids)} reRankWeight=1 reRankOperator=replace"
    return [("rq", f"{{!rerank {rerank}}}"), ("thicket.rq", any_of(reversed(clauses)))]
