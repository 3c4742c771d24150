"""What the adapters share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel, Field, PrivateAttr, model_validator

from ..errors import InputError
from ..limits import check_share
from ..reranker import Reranker
from .notes import Notes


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


def first_stage(scores: Sequence[float | None], blend: float | None) -> list[float] | None:
    """The retriever's scores, if every candidate has one.

    Some vector stores give distances, which rise down the list. Those are used only if a `blend` asks for it.
    """
    known = [score for score in scores if score is not None]
    rising = known == sorted(known)
    return known if len(known) == len(scores) and (blend is not None or not rising) else None


def kept(top_k: int | None, top_n: int | None) -> int | None:
    """Frameworks differ in their name for the number of results, so each adapter takes both."""
    if None not in (top_k, top_n) and top_k != top_n:
        raise InputError(f"top_k is {top_k} and top_n is {top_n}, but they mean the same. Give one of them.")
    return top_n if top_k is None else top_k


def field_names(names: Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def passage(text: str | None, metadata: Mapping[Any, Any], fields: Sequence[str]) -> str:
    """The chosen metadata, such as a title, as paragraphs before the text. A list gives one for each item."""
    values = [metadata.get(field) for field in fields]
    items = [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
    return "\n\n".join(str(item) for item in [*items, text] if item is not None and item != "")


class ModelAdapter(BaseModel):
    """The fields of an adapter that is a pydantic model. Any other keyword goes to `Reranker`."""

    top_k: int | None = None
    top_n: int | None = None
    min_score: float | None = None
    metadata_fields: list[str] = Field(default_factory=list)
    span: bool = False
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
        kept(self.top_k, self.top_n)
        check_share(self.min_score, "min_score")
        self._reranker = Reranker(**self.options)

    def __getstate__(self) -> dict[Any, Any]:
        """LlamaIndex's own would take the private attributes away from a copy."""
        return BaseModel.__getstate__(self)

    def __setstate__(self, state: dict[Any, Any]) -> None:
        BaseModel.__setstate__(self, state)

    @property
    def reranker(self) -> Reranker:
        return self._reranker

    @property
    def _notes(self) -> Notes:
        return Notes(self.span, self.explain)
