"""The dot products of one word's vector with those of all the question's words, in vector registers.

Left to itself, the compiler sums across a register for each pair of words, which takes three times as long.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from ..compiled import inner

LANES = 64
_CACHE_LINE = 64  # Bytes.


def as_columns(rows: np.ndarray) -> np.ndarray:
    """The vectors as `dot_products` takes them: padded to whole lanes, and aligned to cache lines."""
    count, size = rows.shape
    width = count + -count % LANES
    memory = np.zeros(2 * size * width + _CACHE_LINE, np.uint8)
    columns = np.ndarray((size, width), np.int16, memory, -memory.ctypes.data % _CACHE_LINE)
    columns[:, :count] = rows.T
    return columns


@inner
def dot_products(vector: np.ndarray, columns: np.ndarray, products: np.ndarray) -> None:
    """All three are contiguous and of int16, and there is a product for each column."""
    for start in range(0, len(products), LANES):
        _fill_lanes(vector, columns, products, start)


def _fill_lanes(vector: np.ndarray, columns: np.ndarray, products: np.ndarray, start: int) -> None:
    products[start : start + LANES] = vector @ columns[:, start : start + LANES]


@type_callable(_fill_lanes)
def _typing(context: Any) -> Callable[..., Any]:
    return lambda vector, columns, products, start: types.none


@lower_builtin(_fill_lanes, types.int16[::1], types.int16[:, ::1], types.int16[::1], types.intp)
def _machine_code(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
    """LLVM splits the lanes over whatever registers the processor has."""
    vector, columns, products = (
        context.make_array(kind)(context, builder, array)
        for kind, array in zip(signature.args[:3], arguments, strict=False)
    )
    start, lanes = arguments[3], ir.VectorType(ir.IntType(16), LANES)
    everywhere = ir.VectorType(ir.IntType(32), LANES)(None)

    def lanes_at(array: Any, offset: ir.Value) -> ir.Value:
        return builder.bitcast(builder.gep(array.data, [offset]), lanes.as_pointer())

    sums = cgutils.alloca_once_value(builder, lanes(None))
    with cgutils.for_range(builder, vector.nitems) as row:
        number = builder.load(builder.gep(vector.data, [row.index]))
        first = builder.insert_element(lanes(None), number, ir.IntType(32)(0))
        others = lanes_at(columns, builder.add(builder.mul(row.index, products.nitems), start))
        terms = builder.mul(builder.shuffle_vector(first, first, everywhere), builder.load(others, align=2))
        builder.store(builder.add(builder.load(sums), terms), sums)
    builder.store(builder.load(sums), lanes_at(products, start), align=2)
    return context.get_dummy_value()
