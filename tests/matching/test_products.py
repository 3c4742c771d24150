import numpy as np
import pytest

from thicket.matching.products import LANES, as_columns, dot_products


@pytest.mark.parametrize("count", [0, 1, LANES - 1, LANES, LANES + 1, 700])
@pytest.mark.parametrize("size", [32, 64])
def test_the_products_are_numpys(count, size):
    vectors = np.random.default_rng(count).integers(-15, 16, (count + 1, size), np.int16)
    vectors[:2] = 15  # The largest product that two words can have.
    columns = as_columns(vectors[1:])
    products = np.full(columns.shape[1] + 1, -1, np.int16)
    dot_products(vectors[0], columns, products[:-1])
    expected = vectors[1:].astype(int) @ vectors[0].astype(int)
    assert products.tolist() == [*expected, *[0] * (columns.shape[1] - count), -1]
