"""Corpora, questions, judgments and runs, for every command."""

from .judgments import Qrels, Run, format_run, read_qrels, read_run
from .texts import Document, corpus_files, read_corpus, read_queries

__all__ = [
    "Document",
    "Qrels",
    "Run",
    "corpus_files",
    "format_run",
    "read_corpus",
    "read_qrels",
    "read_queries",
    "read_run",
]
