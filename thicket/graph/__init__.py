"""The Thicket and its parts."""

from .labels import AnswerType, ArcKind, Function, Mark, Role
from .parse import Arc, Edge, Parse, Unit
from .thicket import Thicket

__all__ = ["AnswerType", "Arc", "ArcKind", "Edge", "Function", "Mark", "Parse", "Role", "Thicket", "Unit"]
