"""What an interface adds to a result on request, as plain data."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..result import Result


class Notes(NamedTuple):
    """Each note is computed for one result, so it is asked only of the results that are returned."""

    span: bool = False
    explanation: bool = False

    @property
    def names(self) -> list[str]:
        return [name for name, wanted in self._asdict().items() if wanted]

    def of(self, result: Result, *, brief: bool = False) -> dict[str, Any]:
        notes: dict[str, Any] = {"span": asdict(result.span)} if self.span else {}
        if self.explanation:
            notes["explanation"] = result.explanation.to_dict(brief=brief)
        return notes
