"""Code, identifiers and pasted messages. Their words are matched as they stand, and deny nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ...graph import Parse

_LITERAL = re.compile(
    r"```.*?```|`[^`\n]++`|<code>[^<]*+</code>"
    # A message, from the colon or quotation mark that introduces it.
    r"|(?:error|exception|warning|fatal|message|says|said|reads|shows|with|failed)"
    r"(?:\s{0,3}:\s{0,3}(?:[^\n.?!]|\.(?=\S))++|[,:]?\s{1,3}[\"“'‘](?:[^\n\"”'’]|(?<=\w)['’](?=\w)){3,300}+)"
    r"|\b(?-i:[a-z]{1,30}+[A-Z]|[A-Za-z]{1,30}+_)\w++",
    re.IGNORECASE | re.DOTALL,
)


def literal_words(parse: Parse) -> Iterator[int]:
    for found in _LITERAL.finditer(parse.text):
        yield from range(bisect_right(parse.ends, found.start()), bisect_left(parse.starts, found.end()))
