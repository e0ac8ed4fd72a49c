"""The loops that work in strips and blocks give what one plain NumPy expression gives."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pcalesson.engine import products
from pcalesson.engine.operators import by_square, times_square, times_symmetric
from pcalesson.engine.products import square, times
from pcalesson.engine.sums import shifted_copy, shifted_products
from pcalesson.inputs.tables import as_table


def whole_numbers(*shape):
    """Sums of their products are exact, in whatever order they are taken."""
    return np.random.default_rng(0).integers(-9, 10, shape).astype(float)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int8])
@pytest.mark.parametrize("shape", [(5, 3), (4001, 70), (70_001, 17), (60_003, 190), (3, 700)])
def test_one_pass_gives_the_sums_and_products_of_the_shifted_table(shape, dtype, order):
    X = whole_numbers(*shape)
    table, shift = as_table(X.astype(dtype, order=order)), X[1]
    for unit in (None, 2.0 ** (np.arange(shape[1]) % 3)):
        Y = X / (1 if unit is None else unit) - shift
        sums = Y.sum(axis=0), (Y * Y).sum(axis=0)
        for summed, matrix in ((shifted_products, Y.T @ Y), (shifted_copy, Y)):
            for found, expected in zip(summed(table, unit, shift), (matrix, *sums), strict=True):
                assert np.array_equal(found, expected)


@pytest.mark.parametrize("by_columns", [False, True])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(301, 703), (301, 7003)])
def test_the_copy_has_the_layout_that_was_asked_for(shape, order, by_columns):
    X = np.asarray(whole_numbers(*shape), order=order)
    Y, sums, squares = shifted_copy(as_table(X), None, X[0], by_columns)
    assert_array_equal([sums, squares], [Y.sum(axis=0), (Y * Y).sum(axis=0)])
    assert Y.flags.f_contiguous == by_columns
    assert_array_equal(Y, X - X[0])


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("rows", [1, 10, 33])
@pytest.mark.parametrize("shape", [(7, 5), (301, 703), (101, 20_003)])
def test_products_in_strips_are_the_plain_products(shape, rows, order):
    M, B = np.asarray(whole_numbers(*shape), order=order), whole_numbers(rows, shape[0])
    assert_array_equal(square(M), M @ M.T)
    assert_array_equal(times(B, M), B @ M)
    assert_array_equal(times_square(M, B), B @ M @ M.T)


@pytest.mark.parametrize(("shape", "is_formed"), [((300, 400), False), ((300, 9001), True)])
def test_the_square_of_an_oblong_table_takes_over_after_many_products(shape, is_formed):
    M, B = whole_numbers(*shape), whole_numbers(2, shape[0])
    product, expected = by_square(M), B @ M @ M.T
    for _ in range(10):
        assert_array_equal(product(B), expected)
    M[:] = 0
    assert_array_equal(product(B), expected * is_formed)


@pytest.mark.parametrize(("kernel", "count"), [("SkylakeX", 13), ("Haswell", 64)])
def test_a_kernel_that_copies_a_long_factor_gets_more_rows_at_a_time(kernel, count, monkeypatch):
    monkeypatch.setattr(products, "kernels", lambda: {kernel})
    assert products.at_a_time(np.ones((5000, 10)), 200) == count
    assert products.at_a_time(np.ones((5000, 10)), 9) == 9


@pytest.mark.parametrize("m", [5, 700, 1501])
def test_the_product_with_a_symmetric_matrix_is_the_plain_product(m):
    G, B = whole_numbers(m, m), whole_numbers(2, m)
    G = G + G.T
    assert_array_equal(times_symmetric(G, B), B @ G)
