"""A long table's triangle comes from squares where that is safe, and is as accurate as QR's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pcalesson import pca
from pcalesson.engine import triangles
from pcalesson.engine.prepared import prepare
from pcalesson.inputs.tables import as_table
from tests.known import exact_variances, planted

REPEATS = 1000  # of 24 rows: a long table whose exact answer is that of a short one


def long_table(decades, units):
    X, _ = planted(24, 6, np.logspace(0, -decades / 2, 6))
    return np.tile((X + 1) * np.logspace(0, -units, 6), (REPEATS, 1))


@pytest.mark.parametrize("decades", [1, 4, 4.5, 5, 8, 11.9])
@pytest.mark.parametrize("units", [0, 3, 5, 30])
def test_every_variance_of_a_long_table_is_that_of_exact_arithmetic(decades, units):
    X = long_table(decades, units)
    exact = exact_variances(X[:24]) * 23 / 24
    assert_allclose(pca(X, ddof=0).explained_variance, exact, rtol=1e-8)


@pytest.mark.parametrize(
    ("decades", "units", "readings"), [(1, 0, 0), (1, 30, 0), (12, 0, 1), (12, 30, 1), (18, 0, 1)]
)
def test_the_rows_are_read_again_only_if_the_columns_are_nearly_parallel(
    decades, units, readings, monkeypatch
):
    X = long_table(decades, units)
    A, calls = prepare(as_table(X), scale=False), []
    blocks = type(A).blocks
    monkeypatch.setattr(type(A), "blocks", lambda *given: calls.append(1) or blocks(*given))
    R = triangles.triangle(A)
    assert len(calls) == readings
    expected = np.linalg.qr(X - X.mean(axis=0), mode="r")
    assert_allclose(abs(R) / A.lengths, abs(expected) / A.lengths, atol=1e-7)


def test_columns_whose_squares_underflow_keep_their_length():
    X = long_table(1, 0) * [1e100, 1e100, 1e100, 1, 1e-60, 1e-100]
    A = prepare(as_table(X), scale=False)
    assert_allclose(np.hypot.reduce(triangles.triangle(A), axis=0), A.lengths, rtol=1e-12)


@pytest.mark.parametrize("units", [0, 9])
def test_copies_of_columns_add_no_component_to_a_long_table(units):
    X = long_table(1, units)
    fit = pca(np.hstack([X, X, X]))
    assert fit.rank == 6
    assert_allclose(fit.explained_variance[:6], 3 * pca(X).explained_variance, rtol=1e-9)
