"""Nested clauses."""

from ..graph import Parse
from .clause_rules import Clause, Tree, tree_clauses

__all__ = ["Clause", "find_clauses"]


def find_clauses(parse: Parse) -> list[Clause]:
    return tree_clauses(Tree(parse))
