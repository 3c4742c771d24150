"""From a Solr document to the passage that is analysed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Document = Mapping[str, Any]


def values(document: Document, field: str) -> Iterator[str]:
    """A missing field has none, and a multi-valued one several."""
    value = document.get(field)
    return (str(item) for item in (value if isinstance(value, list) else [value]) if item is not None)


def passage(document: Document, fields: Sequence[str]) -> str:
    """Each distinct value as a paragraph, as the corpus readers join a title and its text."""
    parts = (value.strip() for field in fields for value in values(document, field))
    return "\n\n".join(dict.fromkeys(filter(None, parts)))
