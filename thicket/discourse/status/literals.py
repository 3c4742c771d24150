"""Code, identifiers and pasted messages. Their words are matched as they stand, and deny nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ...graph import Mark, Parse

_REST = r"(?:[^\n.?!]|\.(?=\S))++"  # Of the sentence or line.
_QUOTED = r"[\"“'‘](?:[^\n\"”'’]|(?<=\w)['’](?=\w)){3,300}+(?=[\"”'’])"
_FAULT = r"(?<!\bt)error|exception|warning|fatal|(?<!his)panic|alert"
# What only a program writes.
_PASTED = "|".join(
    [
        r"```.*?```|<pre\b(?:(?!</?pre\b).)*+</pre>|<code>[^<]*+</code>",
        rf"\b(?=[^:]{{0,90}}+:)(?:\w{{0,40}}?(?:{_FAULT})|errno)"
        r"(?: ?[\[(#]?[a-z]{0,4}-?\d[\w-]{0,12}[\])]?){0,2}"
        rf": {{0,3}}\n{{0,2}}{_REST}",
        r"^ *+(?:\$ |>{3} |Traceback \(|File \"|at [\w.$]++\(|\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d)[^\n]*+",
        rf"\b(?-i:ERROR|FATAL|WARN|WARNING|ERR!|(?!ISO)[A-Z]{{3,5}}-\d{{4,5}}:)\]? {_REST}",
    ]
)
_LITERAL = "|".join(
    [
        _PASTED,
        r"`[^`\n]++`",
        # A message, from the colon or quotation mark that introduces it, or before the word that names it.
        rf"\b(?=\w++,?\s{{0,3}}[:\"“'‘])(?:\w{{0,40}}?(?:{_FAULT}|message)"
        r"|says|said|saying|reads|shows|showing|displays|prints|with|failed"
        rf"|get|gets|getting|got|gives|returns|throws|see)(?:\s{{0,3}}:\s{{0,3}}{_REST}|[,:]?\s{{1,3}}{_QUOTED})",
        rf"(?<!\w){_QUOTED}[\"”'’] (?:{_FAULT}|message|appears|pops up|comes up)",
        r"\bno such (?:file(?: or directory)?|table|column|host|module|process)\b|\bno module named\b",
        r"\b(?:40\d|50\d|command|file|page|module) not (?:found|allowed|implemented)\b",
        r"(?-i:\bNOT (?:NULL|EXISTS)\b)",
        # Identifiers and options.
        r"\b(?-i:[a-z]{1,30}+[A-Z]|[A-Z][a-z]{1,30}+[A-Z][a-z]{1,30}+[A-Z]|[A-Za-z]{1,30}+_)\w++",
        r"(?<![\w-])--[a-z][\w-]++|\b(?:no|do-?not)-?reply\b",
    ]
)
# None starts inside a word or between two, so most places are passed over at once.
_pasted, _literal = (
    re.compile(rf"(?=\b\w|[^\w ]|^)(?:{pattern})", re.IGNORECASE | re.DOTALL | re.MULTILINE)
    for pattern in (_PASTED, _LITERAL)
)


def looks_pasted(text: str) -> bool:
    """Whether it holds code or a program's output."""
    return bool(_pasted.search(text))


def literal_words(parse: Parse) -> Iterator[int]:
    for start, end in parse.once(_literal_spans):
        yield from range(bisect_right(parse.ends, start), bisect_left(parse.starts, end))


def _literal_spans(parse: Parse) -> list[tuple[int, int]]:
    return [found.span() for found in _literal.finditer(parse.text)]


def unnegated(parse: Parse, marks: list[int]) -> list[int]:
    """The marks, with no literal word negated."""
    literal = set(literal_words(parse))
    return [mark & ~Mark.NEGATED.value if word in literal else mark for word, mark in enumerate(marks)]
