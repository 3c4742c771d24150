"""The `thicket.*` parameters of one request, and whether that request can be re-ranked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from thicket.integrations.notes import Notes

from ..contexts import PARTS
from ..errors import Refusal
from ..queries import check_names, words
from ..settings import MAX_DEPTH, Settings
from .search import Search

_NAMES = "off depth blend boosts min-score fields span explain q order prefer require".split()
EVERYTHING = ("", "*", "*:*")
_TRUE, _FALSE = ("true", "on", "yes", "1"), ("false", "off", "no", "0")
_BY_SCORE = re.compile(r"\s*(?:score\s+desc\s*(?:,|$)|$)", re.IGNORECASE)
# `title:solar`, local parameters and macros; but not "Note: this", "at 10:30", "std::map" or a URL.
_SYNTAX = re.compile(r"(?<![\w.])[^\W\d][\w.]*+:[^\s:/]|\{!|\$\{")
_BEFORE_COLON = re.compile(r"(?<![\w.])([\w.]++):\s")
_TEXT_PARSERS = ("edismax", "dismax", "lucene", "simple")


@dataclass(frozen=True)
class RequestOptions:
    off: bool
    depth: int
    blend: float | None
    boosts: bool
    min_score: float | None
    fields: tuple[str, ...]
    notes: Notes
    question: str | None
    order: str | None
    prefer: str | None
    require: str | None

    @property
    def ranking(self) -> tuple[object, ...]:
        """Those that shape the order."""
        return self.depth, self.blend, self.boosts, self.min_score, self.fields, self.prefer


def read_options(search: Search, settings: Settings) -> RequestOptions:
    for name, _ in search.parameters:
        if is_option(name) and name.removeprefix("thicket.") not in _NAMES:
            raise Refusal(f"{name[:80]!r} is unknown. Choose from thicket.{', thicket.'.join(_NAMES)}.")

    def given(name: str) -> str | None:
        return (search.get(f"thicket.{name}") or "").strip() or None

    def choice(name: str, allowed: Sequence[str]) -> str | None:
        if (value := given(name)) is not None and value.lower() not in allowed:
            raise Refusal(f"thicket.{name} cannot be {value[:80]!r}. Choose from {', '.join(allowed)}.")
        return value and value.lower()

    def flag(name: str) -> bool:
        return choice(name, _TRUE + _FALSE) in _TRUE

    def number(name: str, kind: Callable[[str], Any], low: int, high: int) -> Any:
        try:
            if (value := given(name)) is None or low <= kind(value) <= high:
                return value and kind(value)
        except ValueError:
            pass
        raise Refusal(f"thicket.{name} must be a number from {low} to {high}.")

    fields = " ".join(search.every("thicket.fields")).replace(",", " ").split()
    check_names("field", fields)
    return RequestOptions(
        off=flag("off"),
        depth=number("depth", int, 1, MAX_DEPTH) or settings.depth,
        blend=number("blend", float, 0, 1),
        boosts=choice("boosts", _TRUE + _FALSE) not in _FALSE,
        min_score=number("min-score", float, 0, 1) if given("min-score") else settings.min_score,
        fields=tuple(fields) or settings.fields,
        notes=Notes(flag("span"), flag("explain")),
        question=given("q"),
        order=choice("order", ("thicket", "solr")),
        prefer=choice("prefer", PARTS),
        require=choice("require", PARTS),
    )


def default_options(settings: Settings) -> RequestOptions:
    return read_options(Search("", "", [], {}), settings)


def is_option(name: str) -> bool:
    return name.startswith("thicket.")


def is_true(value: object) -> bool:
    """Solr goes by how a value starts."""
    return str(value).lower().startswith(_TRUE)


def query_text(search: Search) -> str:
    """`q`, or the text inside a JSON query such as {"edismax": {"query": ...}}."""
    query = search.get("q")
    if isinstance(query, dict) and len(query) == 1 and next(iter(query)) in _TEXT_PARSERS:
        (inner,) = query.values()
        query = inner.get("query") if isinstance(inner, dict) else inner
    if query is None or isinstance(query, str):
        return (query or "").strip()
    return "{!json}"  # Any other JSON query is syntax.


def matches_all(search: Search) -> bool:
    return query_text(search) in EVERYTHING


def bypass_reason(search: Search, options: RequestOptions) -> str | None:
    """Why this search has no question for us, if it has none."""
    if options.off:
        return "off"
    if options.question:
        return None
    if matches_all(search):
        return "match-all"
    text = query_text(search)
    if _SYNTAX.search(text) or set(_BEFORE_COLON.findall(text)) & set(options.fields):
        return "syntax"
    return "short-query" if len(words(text)) <= 2 and not options.min_score else None


def unordered_reason(search: Search, options: RequestOptions) -> str | None:
    """Why this page shows nothing in our order, if it does not."""
    if reason := order_of_its_own(search.get):
        return reason
    start, rows = whole_number(search.get("start"), 0), whole_number(search.get("rows"), 1)
    if start is None or not rows:
        return "rows"
    return "beyond-window" if start >= options.depth else None


def order_of_its_own(get: Callable[[str], Any]) -> str | None:
    """The part of a request, or of a handler's settings, that Solr cannot combine with our order."""
    if not _BY_SCORE.match(str(get("sort") or "")):
        return "sort"
    if get("cursorMark"):
        return "cursor"
    if is_true(get("group")):
        return "grouping"
    return "own-rq" if get("rq") else None


def whole_number(value: object, default: int) -> int | None:
    if value is None:
        return default
    return int(str(value)) if re.fullmatch(r"\d{1,10}", str(value), re.ASCII) else None
