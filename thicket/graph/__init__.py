"""The Thicket and its parts."""

from .labels import AnswerType, ArcKind, Function, Mark, Role, Status, WordKind
from .parse import Arc, Edge, Parse, Quantity, Unit
from .thicket import Thicket

__all__ = [
    "AnswerType",
    "Arc",
    "ArcKind",
    "Edge",
    "Function",
    "Mark",
    "Parse",
    "Quantity",
    "Role",
    "Status",
    "Thicket",
    "Unit",
    "WordKind",
]
