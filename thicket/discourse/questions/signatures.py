"""The end of a message that is not about its subject: the sign-off, the sender's details and disclaimers."""

import re
from collections.abc import Iterator

from ..status.literals import looks_pasted

# Lines, and sentences too, because a form or a URL often delivers a whole mail on one line.
_SEGMENT = re.compile(r"\S(?:[^\n.?!]|[.?!](?!\s))*+[.?!]?")
_CLOSING = re.compile(
    r"(?:(?:(?:with|best|kind|kindest|warm|warmest|many|very|yours|all the|thanks?(?: you)? (?:and|&)) )*+"
    r"(?:regards|rgds|wishes|sincerely(?: yours)?|faithfully|truly|respectfully|cheers|thx|thanks|thank you)"
    r"(?: (?:in advance|again|a lot|so much|very much|for (?:your|the|any) (?:help|time|support)))*+\b"
    r"|(?:all the best|best|yours|warmly|br)(?= *+(?:,|$)))[ ,.!]*+|--(?: |$)",
    re.IGNORECASE,
)
_CONTACT = re.compile(
    r"\w@[\w-]++\.\w|\bwww\.|https?://|\+\d[\d ()-]{8}|\b0\d{2,4} \d{3}|\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b"
    r"|\b(?:tel|phone|mobile|mob|fax|[tmp])\b[.: ]++[+(]?\d",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"^\W*+(?:sent (?:from|via|with|using) (?:my \w+|mail for|outlook|yahoo|proton|gmail)[\w ]{0,30}\.?$"
    r"|get outlook for|(?:confidentiality|legal|privacy) (?:notice|note|statement|disclaimer) ?(?::|$)"
    r"|(?:caution|warning|external)\W++this (?:e-?mail|message) (?:originated|came|was sent|is from))"
    r"|\b(?:this|the information (?:contained )?in this) (?:e-?mail|message|communication|transmission)"
    r"\b.{0,100}?\b(?:(?:is|are|be|contains?)(?: \w+){0,2} (?:confidential|privileged)"
    r"|intended (?:solely|only|exclusively|for the)|(?:been|was) (?:scanned|checked|swept) (?:for|by))"
    r"|\bif you (?:are not|aren't) (?:the|an) (?:intended|named)"
    r"|\bif you (?:have )?received? (?:this|it)\b.{0,30}? (?:in error|by mistake)"
    r"|\b(?:consider|think of) the environment before|\bregistered (?:in england|in scotland|office ?:)"
    r"|\bviews (?:or opinions )?(?:expressed|presented) .{0,60}?those of the"
    r"|\byou (?:are receiving|received) this (?:e-?mail|message) because",
    re.IGNORECASE,
)
# The writer's own voice, which no notice has.
_OWN = re.compile(r"\b(?:I|i|(?<![Ss]ent from )[Mm]y|me)\b(?![.@])|^\W*+(?i:p\.? ?s\b|(?:edit|update|btw)\b)")
_SENTENCE_WORDS = frozenset(
    """is are was were be been has have had do does did can can't cannot could will won't would should not
    doesn't don't didn't isn't it we you they he she this that how what why when where which please""".split()
)
_WORD = re.compile(r"[^\W\d_][\w']*")
_NAME_WORDS, _LABEL_WORDS, _CARD_LINES = 4, 30, 8


def signature_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Within one message, which is `text[start:end]`."""
    segments = list(_SEGMENT.finditer(text, start, end))
    signing = noticing = carded = False
    for number, segment in enumerate(segments):
        words, own = segment[0].strip(), bool(_OWN.search(segment[0]))
        apart = number > 0 and _is_break(text, segments[number - 1], segment)
        # A notice runs to the end of its paragraph.
        noticing = not (own or words.endswith("?")) and bool(
            _NOTICE.search(words) or (noticing and not apart)
        )
        if signing and not noticing:
            # Past the contact details, a question is an advertisement's.
            signing = not (own or looks_pasted(words) or (not carded and words.endswith(("?", ":"))))
        elif number and not signing:
            lines = [each[0].strip() for each in segments[number : number + _CARD_LINES]]
            signing, carded = _closes(lines) or (apart and _is_card(lines)), False
        carded = carded or bool(_CONTACT.search(words))
        if signing or noticing:
            yield segment.span()


def _is_break(text: str, before: re.Match[str], after: re.Match[str]) -> bool:
    """An empty line, or a line of dashes."""
    return text.count("\n", before.end(), after.start()) > 1 or not before[0].strip(" -_=*")


def _closes(lines: list[str]) -> bool:
    """Whether the first is a closing formula, with a name or nothing after it."""
    if not (closing := _CLOSING.match(lines[0])):
        return False
    following = next(filter(None, [lines[0][closing.end() :], *lines[1:]]), "")
    return bool(_CLOSING.fullmatch(following) or _NOTICE.search(following)) or _is_label(following)


def _is_card(lines: list[str]) -> bool:
    """Whether the first is a name, and contact details follow."""
    name = re.split("[,|]", lines[0])[0].split()
    if lines[0].endswith((".", ":")) or not (2 <= len(name) <= _NAME_WORDS and all(map(str.istitle, name))):
        return False
    for line in lines:
        if _CONTACT.search(line):
            return not looks_pasted(line)
        if not _is_label(line):
            break
    return False


def _is_label(line: str) -> bool:
    """A name, a title or an address, and not a sentence."""
    words = _WORD.findall(line)
    if len(words) > _LABEL_WORDS or line.endswith(("?", ":")) or looks_pasted(line) or _OWN.search(line):
        return False
    opening = words[: 2 * _NAME_WORDS]
    if not _SENTENCE_WORDS.isdisjoint(word.lower() for word in opening[1:] or [""]):
        return False
    return len(words) <= 1 or 3 * sum(word[0].isupper() for word in opening) > 2 * len(opening) - 1
