"""Solr's XML documents and TREC topics."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers import expat

from .files import Lines, Record, error_at

_TOPIC = re.compile(r"<(top|topic)(\s[^<>]*)?>", re.IGNORECASE)
_TOPIC_FIELD = re.compile(r"<(\w+)[^<>]*>([^<]*(?:<(?![/\w])[^<]*)*)")
_TOPIC_LABEL = re.compile(r"\s*(?:Number|Topic|Description|Narrative)\s*:", re.IGNORECASE)


def holds_topics(start: str) -> bool:
    return _TOPIC.search(start) is not None


def read_topics(path: Path, lines: Lines) -> Iterator[Record]:
    """Classic topics leave their tags open, so they are not XML."""
    text = "".join(line for _, line in lines)
    starts = list(_TOPIC.finditer(text))
    line, counted = 1, 0
    for start, end in zip(starts, [*(match.start() for match in starts[1:]), len(text)], strict=True):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        body = text[start.end() : end]
        if f"</{start[1].lower()}" not in body.lower():
            raise error_at(path, line, f"the topic has no </{start[1]}>. Is the file cut short?")
        fields = dict(re.findall(r"""\b(number|id)\s*=\s*["']([^"']*)""", start[2] or ""))
        for name, value in _TOPIC_FIELD.findall(re.sub(r"<!\[CDATA\[|\]\]>", "", body)):
            label = _TOPIC_LABEL.match(value)
            fields[name.lower()] = " ".join(html.unescape(value[label.end() if label else 0 :]).split())
        yield Record(path, line, fields)


def read_solr_xml(path: Path, lines: Lines) -> Iterator[Record]:
    """The <doc> elements of an update message or a response. A nested document is one more passage."""
    parser = expat.ParserCreate()
    finished: list[Record] = []
    open_documents: list[Record] = []
    targets: list[list[str] | None] = [None]  # For each open element, the field that takes its text.

    def start(tag: str, attributes: dict[str, str]) -> None:
        target = targets[-1]
        if tag.rpartition(":")[2].lower() == "doc":
            open_documents.append(Record(path, parser.CurrentLineNumber, {}))
            target = None
        elif target is not None:
            target.append("\n")
        elif open_documents:
            target = []
            open_documents[-1].fields.setdefault(attributes.get("name", tag), []).append(target)
        targets.append(target)

    def end(tag: str) -> None:
        targets.pop()
        if tag.rpartition(":")[2].lower() == "doc":
            document = open_documents.pop()
            fields = {name: ["".join(v) for v in values] for name, values in document.fields.items()}
            finished.append(document._replace(fields=fields))

    def characters(text: str) -> None:
        if targets[-1] is not None:
            targets[-1].append(text)

    def refuse_entities(*_: Any) -> None:
        raise error_at(path, parser.CurrentLineNumber, "XML entity declarations are not read. Remove them.")

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = characters, refuse_entities
    try:
        for _, line in lines:
            parser.Parse(line)
            yield from finished
            finished.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML ({expat.ErrorString(error.code)}). Correct it."
        raise error_at(path, error.lineno, cause) from error
    yield from finished
