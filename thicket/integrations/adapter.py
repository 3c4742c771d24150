"""What the adapters share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr, model_validator

from ..reranker import Reranker, Result


@contextmanager
def needs(package: str, *, extra: str) -> Iterator[None]:
    """Name the extra when `package` is absent. Any other failed import is left to speak for itself."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        message = f"This adapter needs {package}. Install it with: pip install 'parse-thicket[{extra}]'"
        raise ModuleNotFoundError(message, name=package) from error


def first_stage(scores: Sequence[float | None]) -> list[float] | None:
    """The retriever's scores, if every candidate has one."""
    known = [score for score in scores if score is not None]
    return known if len(known) == len(scores) else None


def notes(result: Result, *, explain: bool) -> dict[str, Any]:
    """What joins a candidate's metadata."""
    return {"explanation": result.explanation.to_dict()} if explain else {}


class ModelAdapter(BaseModel):
    """The fields of an adapter that is a pydantic model. Any other keyword goes to `Reranker`."""

    top_k: int | None = None
    explain: bool = False
    options: dict[str, Any] = Field(default_factory=dict)
    _reranker: Reranker = PrivateAttr()

    @model_validator(mode="before")
    @classmethod
    def _gather_options(cls, given: dict[str, Any]) -> dict[str, Any]:
        fields = {name: value for name, value in given.items() if name in cls.model_fields}
        others = {name: value for name, value in given.items() if name not in fields}
        return fields | {"options": fields.get("options", {}) | others}

    def model_post_init(self, context: Any, /) -> None:
        self._reranker = Reranker(**self.options)

    @property
    def reranker(self) -> Reranker:
        return self._reranker
