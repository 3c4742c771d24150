"""Relevance evaluation on a user's own corpus, questions and judgments."""
