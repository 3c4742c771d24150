"""Analysing a collection ahead of time."""
