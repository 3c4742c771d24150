"""What the sidecar tells a client about its search."""

import logging
import re
from dataclasses import dataclass, field
from typing import Any

from thicket.errors import ThicketError

from ..client import Reply
from ..errors import PartialResults, SolrError, Unranked
from .orders import Order

# How a reply starts, and then how its header says that it is partial. No text in it can look the same.
_FLAGS = {
    rb'<lst name="responseHeader': rb'<(?:bool name="partialResults">true|str name="partialResults">omitted)',
    rb'"responseHeader': rb'"partialResults" ?(?::|=>) ?(?:true|"omitted)',
    rb"'responseHeader": rb"'partialResults' ?(?::|=>) ?(?:[tT]rue|'omitted)",
    rb"responseHeader": rb"[.n\x8d]partialResults(?:[\x01\xf5#]|['gF]omitted)",  # javabin, CBOR and Smile.
}
_START_BYTES = 300
_log = logging.getLogger(__name__)


@dataclass
class Report:
    outcome: str = "reranked"  # Or "bypassed", or "fallback".
    order: str = "thicket"
    details: dict[str, str | int] = field(default_factory=dict)
    explanations: dict[str, Any] | None = None  # If they were asked for, and the reply can hold them.

    @property
    def facts(self) -> dict[str, str | int]:
        return {"outcome": self.outcome, "order": self.order, **self.details}

    def give_way(self, outcome: str, reason: str) -> None:
        self.outcome, self.order = outcome, "solr"
        self.details = {"reason": reason, **self.details}


def fault_in(reply: Reply, order: Order) -> Unranked | None:
    """Why Solr's reply to the second pass cannot be called re-ranked, if it cannot."""
    if not reply.ok:  # The plain request will show whether the fault is ours, the client's or Solr's.
        return Unranked("solr-error", f"Solr answered {reply.status} to the new order.")
    flag = next((flag for start, flag in _FLAGS.items() if start in reply.head[:_START_BYTES]), None)
    if flag and re.search(flag, reply.head):
        return Unranked("partial", "Solr gave partial results in the new order.")
    if order.limited and not flag:
        return Unranked("limit", "Only a response header can show whether a limit ran out.")
    return None


def failure_of(error: Exception) -> Unranked:
    """The reason to report. A fault of our own is logged."""
    if isinstance(error, Unranked):
        return error
    if isinstance(error, SolrError):
        return Unranked("partial" if isinstance(error, PartialResults) else "solr-error", str(error))
    if isinstance(error, ThicketError):
        _log.error("A search goes on without the model. %s", error)
        return Unranked("error", str(error))
    _log.error("A search goes on without the model, after an unexpected error.", exc_info=error)
    return Unranked("error", "The server's log has the cause.")
