"""Parse Thicket beside Solr: a retriever, an indexer and a re-ranking sidecar."""

from typing import TYPE_CHECKING

from .errors import SolrError

if TYPE_CHECKING:
    from .retriever import Hit, SolrRetriever

__all__ = ["Hit", "SolrError", "SolrRetriever"]


def __getattr__(name: str) -> object:
    """Import the retriever late, so that `thicket-solr --help` does not wait for requests."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import retriever

    return getattr(retriever, name)
