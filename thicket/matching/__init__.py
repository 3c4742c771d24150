"""Generalization of two thickets, and its rivals."""
