"""Many thickets as one set of arrays, so that one compiled call serves all of a question's candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..graph import Thicket
from ..graph.tables import DTYPES, Tables

WORDS, TERMS, PIECES, ARCS, UNITS, EDGES, VECTOR = range(len(DTYPES))


class Forest(NamedTuple):
    """Rows `bounds[i, table]` to `bounds[i + 1, table]` of each table belong to thicket `i`."""

    tables: Tables
    bounds: np.ndarray

    @classmethod
    def of(cls, thickets: Sequence[Thicket]) -> "Forest":
        columns = zip(*(thicket.tables for thicket in thickets), strict=True)
        tables = (
            np.frombuffer(b"".join(column), dtype) for column, dtype in zip(columns, DTYPES, strict=True)
        )
        sizes = [[0] * len(DTYPES), *([*map(len, thicket.tables)] for thicket in thickets)]
        return cls(Tables(*tables), np.cumsum(sizes, axis=0))
