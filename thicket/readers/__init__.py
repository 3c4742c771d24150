"""Corpora, questions, judgments and runs, for every command."""

from .judgments import Qrels, read_qrels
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
    "read_corpus",
    "read_qrels",
    "read_queries",
    "read_run",
    "require_ids",
]
