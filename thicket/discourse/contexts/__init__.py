"""Contexts: the words of a sentence that belong together."""

from .recombination import contexts

__all__ = ["contexts"]
