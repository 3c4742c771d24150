"""What the bridge raises on purpose."""

from thicket.errors import ThicketError


class SolrError(ThicketError):
    """Solr refused a request, or gave no answer. `status` is its HTTP status, or else 502 or 504."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


class PartialResults(SolrError):
    """A shard was down, or a limit such as `timeAllowed` ran out."""


class Refusal(ThicketError):
    """A request that the sidecar answers with an error of its own."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class Unranked(ThicketError):
    """There is no new order to serve. `reason` is the word for the header and the metrics."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason
