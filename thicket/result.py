"""One re-ranked passage."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .explain import Explanation, Span
    from .scorer import Reasons


@dataclass(frozen=True)
class Result:
    index: int  # In the caller's list.
    text: str
    score: float  # From 0 to 1.
    _reasons: Reasons = field(repr=False, compare=False)

    @cached_property
    def span(self) -> Span:
        """The passage's best-matching stretch. Found at first use."""
        return self.explanation.span if "explanation" in vars(self) else self._reasons.span()

    @cached_property
    def explanation(self) -> Explanation:
        """Built at first use."""
        return self._reasons.explanation()

    def _repr_html_(self) -> str:
        return self.explanation._repr_html_()
