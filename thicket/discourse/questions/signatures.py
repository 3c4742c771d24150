"""The end of a message that is not about its subject: the sign-off, the sender's details and disclaimers."""

import re
from collections.abc import Iterator

from ..status.literals import looks_pasted

# Lines, and sentences too, because a form or a URL often delivers a whole mail on one line.
_SEGMENT = re.compile(r"\S(?:[^\n.?!]|[.?!](?!\s)|(?:(?<=\b[DM]r)|(?<=\bMs)|(?<=\bMrs))\.)*+[.?!]?")
_FAREWELL = (
    r"(?:(?:with|best|kind|kindest|warm|warmest|many|very|yours|all the|thanks?(?: you)? (?:and|&)) )*+"
    r"(?:regards|rgds|wishes|sincerely(?: yours)?|faithfully|truly|respectfully|cheers)\b"
    r"|(?:all the best|best|yours|warmly|take care|br)(?= *+(?:,|$))"
)
_THANKS = (
    r"(?:many )?(?:thx|thanks|thank you)(?: (?:in advance|again|a lot|so much|very much"
    r"|for (?:your|the|any) (?:help|time|support|assistance)))*+\b"
)
_CLOSING = re.compile(rf"(?:(?P<farewell>{_FAREWELL})|{_THANKS})[ ,.!]*+|--(?: |$)", re.IGNORECASE)
_POST = re.compile(
    r"\b(?:manager|director|officer|engineer|executive|assistant|consultant|coordinator|administrator|analyst"
    r"|specialist|president|founder|lecturer|head of|ceo|cto|ltd|limited|inc|llc|llp|plc|gmbh|corp)\b",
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
    r"|\b(?:this (?:e-?mail|message|communication|transmission)|the information (?:transmitted|contained))"
    r"\b.{0,100}?\b(?:(?:is|are|be|contains?)(?: \w+){0,2} (?:confidential|privileged)"
    r"|intended (?:solely|only|exclusively|for the)|(?:been|was) (?:scanned|checked|swept) (?:for|by))"
    r"|\b(?:disclosure|dissemination|copying)\b.{0,100}? (?:prohibited|forbidden|unlawful)"
    r"|\bif you (?:are not|aren't) (?:the|an) (?:intended|named)"
    r"|\bif you (?:have )?received? (?:this|it)\b.{0,30}? (?:in error|by mistake)"
    r"|\b(?:consider|think of) the environment before"
    r"|\bregistered (?:office ?:|in (?:england|scotland)\b.{0,40}?(?:\bno\b|number|\d{6}))"
    r"|\bviews (?:or opinions )?(?:expressed|presented) .{0,60}?those of the"
    r"|\byou (?:are receiving|received) this (?:e-?mail|message) because",
    re.IGNORECASE,
)
# The writer's own voice. A notice may say "notify me", but not "I".
_OWN = re.compile(r"\b[Ii]\b(?![.@])|^\W*+(?i:p\.? ?s\b|(?:edit|update|btw|also|by the way)\b)")
_SENTENCE_WORDS = frozenset(
    """my me is are was were be been has have had do does did can can't cannot could will won't would
    should not doesn't don't didn't isn't it we you they he she this that how what why when where
    which please""".split()
)
_WORD = re.compile(r"[^\W\d_][\w'/]*")
_NAME_WORDS, _LABEL_WORDS, _CARD_LINES = 4, 30, 8


def signature_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Within one message, which is `text[start:end]`."""
    segments = list(_SEGMENT.finditer(text, start, end))
    lines = [segment[0].strip() for segment in segments]
    signing = noticing = carded = False
    named = 0  # The last segment that belongs to the closing formula and the name.
    for number, (segment, line) in enumerate(zip(segments, lines, strict=True)):
        gap = text[segments[number - 1].end() : segment.start()] if number else ""
        # An empty line, or a line of dashes.
        apart = gap.count("\n") > 1 or not lines[number - 1].strip("-_=*")
        own, ahead = bool(_OWN.search(line)), lines[number : number + _CARD_LINES]
        # A notice runs to the end of its paragraph.
        noticing = not (own or line.endswith("?")) and bool(_NOTICE.search(line) or (noticing and not apart))
        if signing and not noticing and number > named:
            # In a business card, a sentence is an advertisement. Below a mere name, it is an afterthought.
            signing = not (own or looks_pasted(line)) and (carded or _is_label(line))
        fresh = apart or ("\n" in gap and lines[number - 1].endswith((".", "?", "!")))
        if number and (_closes(ahead) or (fresh and not signing and _is_card(ahead))):
            signing, named = True, number + bool(_CLOSING.fullmatch(line))
            carded = any(_is_business(each) and _is_detail(each) for each in ahead)
        if signing or noticing:
            yield segment.span()


def _closes(lines: list[str]) -> bool:
    """Whether the first is a closing formula, with a name or nothing after it."""
    if not (closing := _CLOSING.match(lines[0])):
        return False
    following = next(filter(None, [lines[0][closing.end() :], *lines[1:]]), "")
    if _CLOSING.fullmatch(following) or _NOTICE.search(following):
        return True
    # Thanks can stand anywhere, but after a farewell even lower-case words are a name.
    return _is_label(following) or bool(closing["farewell"] and _is_detail(following))


def _is_card(lines: list[str]) -> bool:
    """Whether the first is a name, and a post or contact details follow."""
    name = re.split("[,|]", lines[0])[0].split()
    if lines[0].endswith((".", ":")) or not (2 <= len(name) <= _NAME_WORDS and all(map(str.istitle, name))):
        return False
    for line in [re.sub("^[^,|]*", "", lines[0]), *lines[1:]]:
        if _is_business(line):
            return _is_detail(line)
        if not _is_label(line):
            break
    return False


def _is_business(line: str) -> bool:
    return bool(_CONTACT.search(line) or _POST.search(line))


def _is_detail(line: str) -> bool:
    """Not a sentence, nor a program's output."""
    words = _WORD.findall(line.lower())
    if len(words) > _LABEL_WORDS or line.endswith(("?", ":")) or looks_pasted(line) or _OWN.search(line):
        return False
    return _SENTENCE_WORDS.isdisjoint(words[1 : 2 * _NAME_WORDS])


def _is_label(line: str) -> bool:
    """A detail in capitals: a name, a title or an address."""
    opening = _WORD.findall(line)[: 2 * _NAME_WORDS]
    capitals = sum(word[0].isupper() for word in opening)
    return _is_detail(line) and (len(opening) <= 1 or 3 * capitals >= 2 * len(opening))
