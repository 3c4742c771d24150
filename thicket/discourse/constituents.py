"""Sentence constituent identification."""

from ..syntax.clause_rules import Tree
from .constituent_rules import Constituent, tree_constituents


def find_constituents(tree: Tree) -> list[Constituent]:
    return tree_constituents(tree)
