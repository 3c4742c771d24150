"""Solr's JSON, which may have bare words, single quotes, comments and stray commas."""

import json
import re
from collections.abc import Iterator
from typing import Any

_TOKEN = re.compile(
    r"""(?:[\s\ufeff,:]++|(?://|\#)[^\n]*+|/\*.*?\*/)*+
    (?: (?P<mark>[{}\[\]])
      | (?P<quoted>"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')
      | (?P<bare>(?:\$\{[^{}]*+\}|[^\s{}\[\]:,"'\#/]|/(?![/*]))++)
      | (?P<end>\Z) )""",
    re.DOTALL | re.VERBOSE,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_NUMBER = re.compile(r"-?\d+(\.\d*)?([eE][-+]?\d+)?", re.ASCII)
_CONSTANTS = {"true": True, "false": False, "null": None}
_MOST_LEVELS = 100
_MOST_TOKENS = 100_000
CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def loads(text: str) -> Any:
    """None for a text with no value; `ValueError` for one that is not JSON. A macro is a bare word."""
    tokens = _tokens(text)
    first = next(tokens)
    if first.lastgroup == "end":
        return None
    value = _value(first, tokens, 0)
    if next(tokens).lastgroup != "end":
        raise ValueError("there is more after its end")
    return value


def _tokens(text: str) -> Iterator[re.Match[str]]:
    position = 0
    for _ in range(_MOST_TOKENS):
        if not (token := _TOKEN.match(text, position)):
            raise ValueError("a quote or a comment is not closed")
        position = token.end()
        yield token
    raise ValueError(f"it has over {_MOST_TOKENS:,} keys, values and brackets")


def _value(token: re.Match[str], tokens: Iterator[re.Match[str]], level: int) -> Any:
    if level > _MOST_LEVELS:
        raise ValueError(f"it has over {_MOST_LEVELS} levels")
    if token["quoted"]:
        return _unquoted(token["quoted"])
    if word := token["bare"]:
        if number := _NUMBER.fullmatch(word):
            return float(word) if number.lastindex else int(word)
        return _CONSTANTS.get(word, word)
    if token["mark"] not in ("{", "["):
        raise ValueError("a value or a closing bracket is missing")
    items, closing = [], "}" if token["mark"] == "{" else "]"
    while (item := next(tokens))["mark"] != closing:
        items.append(_value(item, tokens, level + 1))
    if closing == "]":
        return items
    if len(items) % 2 or any(isinstance(key, dict | list) for key in items[::2]):
        raise ValueError("its keys and values do not pair up")
    found: dict[str, Any] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        # Of a repeated key Solr reads the last, but of a request's `params` the first.
        if level or key != "params" or key not in found:
            found[key if isinstance(key, str) else json.dumps(key)] = value
    return found


def _unquoted(text: str) -> str:
    text = _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else CONTROLS.get(m[2], m[2]), text[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")  # Joins surrogate pairs.


def dumps(value: object) -> str:
    """Strict JSON, in which Solr will find no macro."""
    return json.dumps(value).replace("${", "\\u0024{")
