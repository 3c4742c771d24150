"""A cell or a JSON value, as text and as an id."""

from typing import Any
from unicodedata import normalize


def cell_text(value: Any) -> str:
    """Solr gives lists for most fields, and {"set": ...} in an update.

    Accents are composed, so that a word or an id is the same whichever program saved it.
    """
    if isinstance(value, str):
        return normalize("NFC", value.strip())
    if isinstance(value, int | float):
        return str(value)
    texts, waiting = [], [value]
    while waiting:  # A loop, since JSON may nest deeper than Python recurses.
        item = waiting.pop()
        if isinstance(item, dict | list):
            waiting += reversed(item.values() if isinstance(item, dict) else item)
        elif item is not None:
            texts.append(cell_text(str(item)))
    return "\n".join(filter(None, texts))


def cell_id(value: Any) -> str:
    return " ".join(cell_text(value).split())
