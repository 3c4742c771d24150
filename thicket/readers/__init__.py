"""Corpora, questions, judgments, runs and logs, for every command."""

from .clicks import read_clicks
from .faq import read_faq
from .judgments import Qrels, read_qrels
from .logs import read_query_log
from .reading import Reading
from .runs import Run, format_run, read_run
from .texts import Document, corpus_files, read_corpus, read_queries, require_ids

__all__ = [
    "Document",
    "Qrels",
    "Reading",
    "Run",
    "corpus_files",
    "format_run",
    "read_clicks",
    "read_corpus",
    "read_faq",
    "read_qrels",
    "read_queries",
    "read_query_log",
    "read_run",
    "require_ids",
]
