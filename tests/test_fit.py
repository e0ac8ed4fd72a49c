"""What a fit holds, and what it does with new rows."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal, assert_series_equal

from pcalesson import pca, whiten
from tests.known import CROSS, CROSS_DIRECTIONS, A, B, C

RESULTS = [
    "explained_variance",
    "explained_variance_ratio",
    "directions",
    "loadings",
    "mean",
    "scale",
]
PCS = ["PC1", "PC2"]


@pytest.fixture
def X():
    return pd.DataFrame(CROSS + np.array([100, 200]), list("abcd") * 5, ["x", "y"])


def test_a_dataframe_gives_labeled_results(X):
    fit = pca(X, ddof=0)
    V = pd.DataFrame(CROSS_DIRECTIONS, ["x", "y"], PCS)
    assert_frame_equal(fit.directions, V)
    assert_frame_equal(fit.loadings, V * np.sqrt([50, 12.5]))
    assert_series_equal(fit.explained_variance, pd.Series([50, 12.5], PCS))
    assert_series_equal(fit.explained_variance_ratio, pd.Series([0.8, 0.2], PCS))
    assert_series_equal(fit.mean, pd.Series({"x": 100.0, "y": 200.0}))
    assert_series_equal(fit.scale, pd.Series({"x": 1.0, "y": 1.0}))
    scores = pd.DataFrame([[10.0, 0], [-10, 0], [0, -5.0], [0, 5]] * 5, X.index, PCS)
    assert_frame_equal(fit.transform(X), scores)
    assert_frame_equal(fit.inverse_transform(scores), X.astype(float))
    assert_frame_equal(fit.whiten(X), scores / np.sqrt([50, 12.5]))
    assert_frame_equal(whiten(X, "zca", ddof=0), scores / np.sqrt([50, 12.5]) @ V.T)


def test_the_summary_gives_shares_of_the_whole_table():
    expected = pd.DataFrame({"variance": 50.0, "share": 0.8, "cumulative share": 0.8}, ["PC1"])
    fit = pca(CROSS, 1, ddof=0)
    assert_frame_equal(fit.summary(), expected)
    assert fit.rank == 2


def test_a_bare_fit_shows_its_summary_in_a_few_digits():
    assert repr(pca(CROSS)).split()[4:8] == ["PC1", "52.6316", "0.8000", "0.8000"]
    assert "<td>52.6316</td>" in pca(CROSS)._repr_html_()
    assert "5.263e-09" in repr(pca(CROSS / 1e5))


@pytest.mark.parametrize("name", RESULTS)
def test_a_fit_cannot_be_changed_even_after_pickling(name, X):
    fit = pickle.loads(pickle.dumps(pca(CROSS)))
    assert_array_equal(getattr(fit, name), getattr(pca(CROSS), name))
    with pytest.raises(ValueError, match="read-only"):
        getattr(fit, name)[0] = 0
    with pytest.raises(AttributeError):
        setattr(fit, name, 0)
    fit = pickle.loads(pickle.dumps(pca(X)))
    result = getattr(fit, name)
    result.iloc[0] = -1
    result.index.name = "changed"
    assert getattr(fit, name).equals(getattr(pca(X), name))
    assert getattr(fit, name).index.name is None


@pytest.mark.parametrize("labels", [["x", "y"], range(2), pd.MultiIndex.from_arrays([[1, 2]] * 2)])
def test_renaming_the_tables_axis_afterwards_leaves_the_fit_alone(labels):
    table = pd.DataFrame(CROSS, columns=labels).copy()
    fit = pca(table)
    table.columns.names = ["changed", "too"][: table.columns.nlevels]
    assert not any(fit.mean.index.names)


@pytest.mark.parametrize(
    "labels", [["x", "y", "z"], [0, 1, 2], [2, 0, 1], [("a", 1), ("a", 2), ("b", 1)]]
)
@pytest.mark.parametrize("scale", [False, True])
def test_new_rows_are_matched_by_label(labels, scale):
    X = pd.DataFrame(np.column_stack([A, B + 50, C]), columns=pd.Index(labels))
    fit, shuffled = pca(X, scale=scale), X.iloc[:, [1, 2, 0]]
    expected = (X - X.mean()) / (X.std() if scale else 1) @ fit.directions
    assert_frame_equal(fit.transform(shuffled), expected)
    assert_frame_equal(fit.whiten(shuffled, "zca"), fit.whiten(X, "zca"))
    assert_series_equal(fit.transform(shuffled.iloc[3]), expected.iloc[3])


def test_new_rows_with_other_columns_are_told_which(X):
    fit = pca(X)
    for rows, message in [
        (X[["x"]], r"lack the columns \['y'\]"),
        (X.assign(z=1), r"have the columns \['z'\]"),
        (X[["x", "y", "y"]], "'y' is repeated"),
        ([[1]], "1 columns, but the fit has 2.*column 'y' is missing"),
        ([1, 2, 3], "3 columns, but the fit has 2.*column 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit.transform(rows)


def test_one_row_gives_one_row(X):
    fit = pca(X)
    assert_allclose(fit.transform([[110, 205]]), np.array([[10.0, 5]]), strict=True)
    assert_allclose(fit.transform([110, 205]), np.array([10.0, 5]), strict=True)
    assert_allclose(fit.inverse_transform([10, 5]), np.array([110.0, 205]), strict=True)
    assert_series_equal(fit.transform(pd.Series({"y": 205, "x": 110})), pd.Series([10.0, 5], PCS))


def test_the_way_back_takes_the_first_scores_or_any_by_label(X):
    fit = pca(X)
    assert_allclose(fit.inverse_transform([[10]]), [[106, 208]])
    assert_allclose(fit.inverse_transform(pd.DataFrame({"PC2": [5]})), [[104, 197]])
    assert_allclose(fit.inverse_transform(pd.DataFrame({"PC2": [5], "PC1": [10]})), [[110, 205]])
    with pytest.raises(ValueError, match="only 2 components"):
        fit.inverse_transform([[1, 2, 3]])
    with pytest.raises(ValueError, match="column 'x'"):
        fit.inverse_transform(X)


@pytest.mark.parametrize("method", ["transform", "inverse_transform", "whiten"])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_cell_in_new_rows_is_named_even_in_a_column_of_no_weight(method, bad):
    fit = pca(np.column_stack([A, B, np.ones(30)]))
    with pytest.raises(ValueError, match="row 1, column 2"):
        getattr(fit, method)([[1, 2, 1], [1, 2, bad]])


def test_zca_of_a_wide_table_is_the_orthogonal_factor_of_its_svd():
    X = np.random.default_rng(0).standard_normal((5, 200_000))  # p × p would not fit
    U, _, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    assert_allclose(whiten(X, "zca"), 2 * U[:, :4] @ Vt[:4], atol=1e-12)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_many_blocks_of_rows_go_there_and_back(form):
    X = np.random.default_rng(0).normal(7, 2, (250_001, 5))
    fit = pca(form(X))
    T = fit.transform(form(X))
    assert_allclose(T, (X - X.mean(axis=0)) @ np.asarray(fit.directions), rtol=0, atol=1e-11)
    assert_allclose(fit.inverse_transform(T), X, rtol=0, atol=1e-12)
