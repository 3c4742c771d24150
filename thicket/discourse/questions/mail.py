"""A question as it arrives by mail or in a ticket, and the part of it that asks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.cleaning import as_lines
from ..status.literals import looks_pasted
from .signatures import signature_spans

_FIELDS = "From|To|Cc|Bcc|Sent|Date|Subject|Reply-To|Importance|Attachments"
_QUOTE_MARKS = re.compile(r"^(?: *+(?:>|&gt;))++", re.MULTILINE)
# What a mail program writes above an earlier message.
_BOUNDARY = re.compile(
    r"(?P<forward>(?<!-)-{2,}+ ?Forwarded [Mm]essage ?-{2,}+|Begin forwarded message:)"
    r"|(?<!-)-{2,}+ ?(?i:original message|reply above this line|please reply above this line) ?-{2,}+"
    r"|##- Please type your reply above this line -##"
    r"|\bOn (?=[^\n]{0,30}?\d)(?=[^\n]{0,60}?(?:\d:\d\d|\d{4}|\d/\d))"
    r"[^\n?!]{6,160}?(?:\n[^\n?!]{0,80}?)?\bwrote:"
    r"|^[^\n]{0,60}?<[^\s<>]++> wrote:|^[^\n?!]{1,80}? (?<!I )(?:wrote|writes): *+$"
    r"|\bFrom:\**+ (?=[^\n]{1,120}?\s\s?\**+(?:Sent|Date|To|Subject):)"
    r"(?=(?s:.){1,400}?\bSubject:|[^\n]{0,120}@)",
    re.MULTILINE,
)
_HEADER = re.compile(rf"\s*+\**+(?P<field>{_FIELDS}):\**+(?P<value>[^\n]*?)(?=\s\**+(?:{_FIELDS}):|\n|$)")
_SUBJECT_PREFIX = re.compile(r"(?:\s*+(?:re|fwd?|aw) ?:)*+", re.IGNORECASE)
_GREETING = re.compile(r"\b(?:hi|hello|hey|dear|good \w+)\b[\w ]{0,30}[,\n!]", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]{2,}")
# What a follow-up or a covering note is made of. None of it says what the matter is.
_FILLER = frozenset(
    """a about above advise afraid after again ago all already also am an and another answer any anybody
    anyone anything are as asap assist at attached back be been before below bump but by came can
    case chase chasing check checking client colleague could customer days deal dealt did didn do
    does doesn don email fix fixed follow following for forward forwarded forwarding from fwd fw fyi
    get getting got had handle happening happens has hasn have haven he hear heard hello help helped
    her here hi him his how idea ideas if in into is isn issue it its just kindly know last let ll
    look looking luck mail me message morning my need needs news no not nothing now of ok okay on
    one or our out over please pls previous problem query question re received reminder reply
    request resolved response same see sent she should so somebody someone sorry sort still take
    team tell than thank thanks that the their them then there these they thing think this thoughts
    ticket to today too tried try unfortunately up update updates urgent us user ve waiting was we
    week were what when where which who why will with won work worked working would yes yesterday
    yet you your""".split()
)
_POINTERS = frozenset("this these that it below following attached fyi same still".split())
_OWN_SUBJECT = 3  # With so many other words, a message stands alone even if it points somewhere.


class _Message(NamedTuple):
    spans: list[tuple[int, int]]  # More than one where a reply is written around a quotation.
    forwarded: bool = False


def asked_text(question: str) -> str:
    """The question with spaces in place of signatures, disclaimers, mail headers and quoted replies.

    A forwarded message is kept, and so is a quoted one if what stands above it names no subject or
    introduces it with a colon.

    >>> asked_text("My kettle leaks. Kind regards, Ann Lee, Lee Roofing Ltd").strip()
    'My kettle leaks.'
    """
    quoted = as_lines(question)
    text = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), quoted)
    kept, said, introduced = bytearray(len(text)), set[str](), False
    for message in _messages(text, quoted):
        if _names_a_subject(said) and not (message.forwarded or introduced):
            break
        for start, end in message.spans:
            _keep_body(text, start, end, kept)
        body = " ".join(_only(text[start:end], kept[start:end]) for start, end in message.spans)
        said.update(_WORD.findall(_GREETING.sub(" ", body).lower()))
        introduced = body.rstrip().endswith(":")
    left = _only(text, kept)
    if not _WORD.search(left) or left.split() == text.split():
        return question
    # Markup stays, since it parts paragraphs. Marks of quotation go.
    return "".join(
        own if mark == seen or mark.isspace() else " "
        for own, mark, seen in zip(question, quoted, left, strict=True)
    )


def _only(text: str, kept: bytearray) -> str:
    return "".join(character if keep else " " for character, keep in zip(text, kept, strict=True))


def _names_a_subject(words: set[str]) -> bool:
    topical = len(words - _FILLER)
    return topical >= _OWN_SUBJECT or (topical > 0 and _POINTERS.isdisjoint(words))


def _keep_body(text: str, start: int, end: int, kept: bytearray) -> None:
    """Of the headers, only the subject counts."""
    first = start
    while (header := _HEADER.match(text, start, end)) and (start > first or _opens_headers(text, header)):
        if header["field"] == "Subject" and (prefix := _SUBJECT_PREFIX.match(text, *header.span("value"))):
            if header.end() == end:  # All is on one line, so the body is here too.
                start = prefix.end()
                break
            kept[prefix.end() : header.end()] = b"\1" * (header.end() - prefix.end())
        start = header.end()
    kept[start:end] = b"\1" * (end - start)
    for low, high in signature_spans(text, start, end):
        kept[low:high] = bytes(high - low)


def _opens_headers(text: str, header: re.Match[str]) -> bool:
    return header["field"] == "Subject" or bool(_BOUNDARY.match(text, header.start("field")))


def _messages(text: str, quoted: str) -> list[_Message]:
    """Newest first. `quoted` is `text` with its quotation marks."""
    own, earlier, start = list[tuple[int, int]](), list[_Message](), 0
    for low, high in _quotations(text, quoted):
        own.append((start, low))
        earlier += _thread(text, low, high)
        start = high
    newest, *older = _thread(text, start, len(text))
    return [_Message([*own, *newest.spans]), *earlier, *older]


def _thread(text: str, start: int, end: int) -> Iterator[_Message]:
    """Messages one below the other. The first may be empty."""
    forwarded = False
    for boundary in _BOUNDARY.finditer(text, start, end):
        headers = boundary[0].startswith("From:")
        if not headers or text[start : boundary.start()].strip("* \n"):
            yield _Message([(start, boundary.start())], forwarded)
            forwarded = bool(boundary["forward"])
        start = boundary.start() if headers else boundary.end()
    yield _Message([(start, end)], forwarded)


def _quotations(text: str, quoted: str) -> Iterator[tuple[int, int]]:
    """Runs of lines that start with ">", each with the line that says who wrote it.

    People also mark pasted errors and commands so. Without such a line, only prose at the end is a quotation.
    """
    floor = 0
    for run in re.finditer(r"(?:^ *+(?:>|&gt;).*+\n?(?: *+\n)*+)++", quoted, re.MULTILINE):
        before, body = text[floor : run.start()].rstrip(), text[run.start() : run.end()]
        boundaries = list(_BOUNDARY.finditer(text, floor, floor + len(before)))
        if boundaries and boundaries[0].end() == floor + len(before):
            yield boundaries[0].start(), run.end()
        elif boundaries:  # It is inside an earlier message, which runs to the end.
            return
        elif _BOUNDARY.search(body) or (
            run.end() == len(text) and _is_prose(body) and not before.endswith(":")
        ):
            yield run.span()
        else:
            continue
        floor = run.end()


def _is_prose(lines: str) -> bool:
    """A person's, not a program's: it speaks of "I", "we" or "you"."""
    return bool(re.search(r"(?i)\b(?:i|we|my|our|you|your)\b", lines)) and not looks_pasted(lines)
