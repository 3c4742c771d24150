"""A PyTerrier transformer."""

from typing import Any

from ..reranker import Reranker
from .adapter import needs

with needs("pyterrier", extra="pyterrier"):
    import pyterrier as pt  # isort: skip  # First, so that its absence is the one reported.
    import pandas as pd


class ThicketTransformer(pt.Transformer):
    """Returns a copy of a result frame with new scores and ranks. `options` go to `Reranker`."""

    def __init__(self, *, text_field: str = "text", explain: bool = False, **options: Any) -> None:
        self.text_field, self.explain, self.options = text_field, explain, options
        self.reranker = Reranker(**options)

    def __repr__(self) -> str:
        return f"ThicketTransformer({', '.join(f'{name}={value!r}' for name, value in self.options.items())})"

    def transform(self, inp: pd.DataFrame) -> pd.DataFrame:
        pt.validate.result_frame(inp, extra_columns=["query", self.text_field])
        order, results = [], []
        numbered = inp.reset_index(drop=True)
        for _, rows in numbered.groupby("qid", sort=False, dropna=False):
            scored = "score" in rows and rows["score"].notna().all()
            ranked = self.reranker.rerank(
                rows["query"].iloc[0],
                rows[self.text_field].fillna("").tolist(),
                first_stage=rows["score"].tolist() if scored else None,
            )
            order += rows.index[[result.index for result in ranked]].tolist()
            results += ranked
        frame = numbered.iloc[order].reset_index(drop=True)
        frame["score"] = pd.Series([result.score for result in results], dtype=float)
        if self.explain:
            frame["explanation"] = pd.Series(
                [result.explanation.to_dict() for result in results], dtype=object
            )
        return pt.model.add_ranks(frame)
