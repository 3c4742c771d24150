"""Text made fit for a parser, with each character's place in the user's own string."""

import html
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from .characters import code_points

# Fills the rest of a decoded entity. Unlike a space it does not split "doesn&#39;t"; parsers skip it.
PADDING = "\uffff"
_BLOCK_TAGS = (
    "p|div|li|ul|ol|h[1-6]|tr|td|th|table|thead|tbody|blockquote|pre|hr|section|article|dd|dt|dl|title"
)
_INLINE_TAGS = (
    "a|b|i|u|s|br|em|strong|span|code|img|sub|sup|small|font|kbd|mark|abbr|cite|tt|del|ins|center"
    "|html|head|body"
)
_ATTRIBUTES = r"""(?:\s+[\w:-]{1,40}\s*=\s*(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++))*+\s*+/?>"""
# Only known tags with well-formed attributes: in "x<y and y>z" or "List<String>" nothing is markup.
_MARKUP = re.compile(
    rf"<(?P<hidden>script|style){_ATTRIBUTES}[^<]*+</(?P=hidden)>|<!--[^<>]*+>"
    rf"|</?(?:(?P<block>{_BLOCK_TAGS})|{_INLINE_TAGS}){_ATTRIBUTES}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
# Controls, invisible marks, lone surrogates, emoji, and Markdown's bold, headings and bullets.
_NOISE = re.compile(
    r"[^\S \n]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\ud800-\udfff\ufe0f\ufeff]"
    r"|[\u2600-\u27bf\U0001f000-\U0001faff]|\*{2,}|^ {0,8}(?:#{1,6}|[*•]) ",
    re.MULTILINE,
)
_PLAIN = str.maketrans("‘’“”`", "''\"\"'")
_SHOUTING = re.compile(r"(?<![A-Za-z])[A-Z]++(?:[^A-Za-z\n]{1,6}+[A-Z]++(?![a-z])){2,}+")
_PARAGRAPH_BREAK = re.compile(r"\n[ ]*+\n|\n(?= *+(?:[*•-]|#{1,6}|\d{1,2}[.)]) )")


def _blank(found: re.Match[str]) -> str:
    return ("\n\n" if found.groupdict().get("block") else "").ljust(len(found[0]))


def _decoded(found: re.Match[str]) -> str:
    character = html.unescape(found[0])
    return (
        character.ljust(len(found[0]), PADDING if character.isprintable() and character < "\u2600" else " ")
        if len(character) == 1
        else found[0]
    )


def _calmed(found: re.Match[str]) -> str:
    words = found[0].split()
    acronyms = sum(word.endswith(",") for word in words) * 2 >= len(words) - 1
    return found[0] if acronyms else found[0].encode().lower().decode()  # ASCII only: the length is kept.


class Paragraph(NamedTuple):
    """Cleaned text with single spaces, and for each of its characters the place in the user's string."""

    text: str
    places: list[int]  # One more at the end. Padding belongs to the character before it.

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.places[start], self.places[end]


def _squeezed(text: str, offset: int) -> Paragraph:
    """Without padding, and without the spaces that open it or follow another."""
    codes = code_points(text)
    places = np.flatnonzero(codes != ord(PADDING))
    spaces = codes[places] == ord(" ")
    spaces[1:] &= spaces[:-1]
    places = places[~spaces]
    return Paragraph(
        codes[places].tobytes().decode("utf-32-le"), [*(places + offset).tolist(), offset + len(text)]
    )


def as_lines(text: str) -> str:
    """The same length, with a line break for each tag that makes one and spaces for other markup."""

    def broken(found: re.Match[str]) -> str:
        return "\n".ljust(len(found[0])) if found[0][:3].lower() == "<br" else _blank(found)

    return _MARKUP.sub(
        broken, text.replace("\r", " ").replace("\t", " ").replace("\xa0", " ").replace("&nbsp;", " " * 6)
    )


def clean_paragraphs(text: str) -> Iterator[Paragraph]:
    """Each paragraph or list item: markup and emoji become spaces, and shouting becomes lower case."""
    text = _MARKUP.sub(_blank, text.replace("\r", " ").replace(PADDING, " "))
    text, start = _ENTITY.sub(_decoded, text), 0
    for end in [*(found.end() for found in _PARAGRAPH_BREAK.finditer(text)), len(text)]:
        plain = _NOISE.sub(_blank, text[start:end]).translate(_PLAIN)
        paragraph = _squeezed(_SHOUTING.sub(_calmed, plain).replace("\n", " ").rstrip(), start)
        if paragraph.text:
            yield paragraph
        start = end


def clean_text(text: str) -> Paragraph:
    """All paragraphs as one, with a space between them."""
    paragraphs = list(clean_paragraphs(text))
    return Paragraph(" ".join(part.text for part in paragraphs), list(chain(*(p.places for p in paragraphs))))
