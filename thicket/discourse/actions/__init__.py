"""Communicative actions."""

from .verbs import communicative_actions

__all__ = ["communicative_actions"]
