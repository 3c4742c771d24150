"""A PyTerrier transformer."""

from collections.abc import Sequence
from itertools import count, takewhile
from typing import Any

from ..limits import check_share
from ..reranker import Reranker
from .adapter import field_names, kept, needs, passage
from .notes import Notes

with needs("pyterrier", extra="pyterrier"):
    import pyterrier as pt  # isort: skip  # First, so that its absence is the one reported.
    import pandas as pd


class ThicketTransformer(pt.Transformer):
    """Returns a copy of a result frame with new scores and ranks. `options` go to `Reranker`."""

    def __init__(
        self,
        *,
        text_field: str = "text",
        query_field: str | None = None,
        metadata_fields: Sequence[str] = (),
        top_k: int | None = None,
        top_n: int | None = None,
        min_score: float | None = None,
        span: bool = False,
        explain: bool = False,
        **options: Any,
    ) -> None:
        self.text_field, self.query_field = text_field, query_field
        self.metadata_fields = field_names(metadata_fields)
        self.top_k, self.span, self.explain, self.options = kept(top_k, top_n), span, explain, options
        check_share(min_score, "min_score")
        self.min_score = min_score
        self.reranker = Reranker(**options)

    @property
    def blend(self) -> float | None:
        """An attribute, because that is what `pt.GridSearch` reads and sets."""
        return self.options.get("blend", self.reranker.blend)

    @blend.setter
    def blend(self, blend: float | None) -> None:
        self.options = self.options | {"blend": blend}

    def __repr__(self) -> str:
        return f"ThicketTransformer({', '.join(f'{name}={value!r}' for name, value in self.options.items())})"

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        query, columns = self.query_field or _original_query(inp), [*self.metadata_fields, self.text_field]
        pt.validate.result_frame(inp, extra_columns=[query, *columns])
        order, results = [], []
        numbered = inp.reset_index(drop=True)
        for _, rows in numbered.groupby("qid", sort=False, dropna=False):
            scored = "score" in rows and rows["score"].notna().all()
            cells = rows[columns].astype(object).where(rows[columns].notna(), None).to_dict("records")
            ranked = self.reranker.rerank(
                rows[query].iloc[0],
                [passage(row[self.text_field], row, self.metadata_fields) for row in cells],
                self.top_k,
                blend=self.blend,
                first_stage=rows["score"].tolist() if scored else None,
                min_score=self.min_score,
            )
            order += rows.index[[result.index for result in ranked]].tolist()
            results += ranked
        frame = numbered.iloc[order].reset_index(drop=True)
        frame["score"] = pd.Series([result.score for result in results], dtype=float)
        notes = Notes(self.span, self.explain)
        added = [notes.of(result) for result in results]
        for name in notes.names:
            frame[name] = pd.Series([each[name] for each in added], dtype=object)
        return pt.model.add_ranks(frame)


def _original_query(frame: pd.DataFrame) -> str:
    """Each rewrite pushes the query back to `query_0`, `query_1`, ... We need it as it was written."""
    pushed = (f"query_{age}" for age in count())
    return ["query", *takewhile(frame.columns.__contains__, pushed)][-1]
