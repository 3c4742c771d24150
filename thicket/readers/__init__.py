"""Corpora, questions, judgments and runs, for every command."""
