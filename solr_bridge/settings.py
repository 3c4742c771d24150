"""What an operator can set. Importing this costs nothing, so `--help` is instant."""

from dataclasses import dataclass, field
from typing import Any

MAX_DEPTH = 1000  # The new order is a query with a clause for each document, and Solr allows 1,024.


@dataclass(frozen=True)
class Settings:
    solr: str | None = field(default=None, repr=False)  # It may hold a password.
    fields: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()  # Empty allows them all.
    handlers: tuple[str, ...] = ("select", "query")
    allowed_parameters: tuple[str, ...] = ()
    allowed_plugins: tuple[str, ...] = ()  # Query parsers and document transformers.
    unique_key: str | None = None
    companion: str | None = None
    raw_q: bool = False
    depth: int = 100
    min_score: float | None = None
    deadline: float = 2.0
    patience: float = 120.0
    solr_timeout: float = 30.0
    connect_timeout: float = 3.0
    queue: int = 32
    max_body: int = 16_000_000
    playground: bool = True
    request_log: bool = True
    log_questions: bool = False
    model: dict[str, Any] = field(default_factory=dict)  # The keywords of `Reranker`.
