"""Every route gives the planted answer, and a quick route declines what it cannot do."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pcalesson import pca
from pcalesson.engine import routes
from pcalesson.engine.lanczos import leading_eigenpairs
from pcalesson.engine.prepared import prepare
from pcalesson.inputs.tables import as_table
from tests.known import assert_orthonormal, assert_same_up_to_sign, planted

SHAPES = [(30_000, 6), (12_000, 120), (80, 80), (80, 85), (40, 900)]


@pytest.mark.parametrize(("n", "p"), SHAPES)
@pytest.mark.parametrize("decades", [1, 4.5, 4.7, 8, 11.9, 12, 18])
@pytest.mark.parametrize("missing", [0, 2])
def test_a_planted_spectrum_is_recovered_at_any_condition_number(n, p, decades, missing):
    rank = min(n - 1, p) - missing
    variances = np.logspace(0, -decades, rank)
    X, V = planted(n, p, np.sqrt(variances))
    fit = pca(X)
    promised = variances >= 1e-12
    assert fit.rank == rank
    assert_allclose(fit.explained_variance[:rank][promised], variances[promised], rtol=1e-8)
    assert not fit.explained_variance[rank:].any()
    assert_orthonormal(fit.directions)
    assert_same_up_to_sign(fit.directions[:, :rank][:, promised], V[:, promised], 1e-7)


@pytest.mark.parametrize(
    ("route", "shape", "decades", "answers"),
    [
        (routes.by_covariance, (50, 5), 2, True),
        (routes.by_covariance, (50, 5), 10, True),
        (routes.by_covariance, (50, 5), 16, False),
        (routes.by_gram_matrix, (6, 50), 2, True),
        (routes.by_gram_matrix, (6, 50), 8, False),
    ],
)
def test_a_quick_route_answers_only_when_it_is_accurate(route, shape, decades, answers):
    X, _ = planted(*shape, np.logspace(0, -decades / 2, 5))
    assert (route(prepare(as_table(X), scale=False), 5) is not None) == answers


@pytest.mark.parametrize(("last", "tried"), [(1e-4, True), (5e-7, False), (0, True)])
def test_a_repair_that_cannot_succeed_is_not_begun(last, tried, monkeypatch):
    begun, triangle = [], routes.triangle
    monkeypatch.setattr(routes, "triangle", lambda *args: begun.append(1) or triangle(*args))
    A = prepare(as_table(planted(50, 5, [1, 0.8, 0.6, 0.4, last])[0]), scale=False)
    assert (routes.by_covariance(A, 5) is not None) == tried
    assert bool(begun) == tried


@pytest.mark.parametrize(("n", "p"), [(700, 400), (400, 400), (350, 900), (60, 30), (30, 60)])
@pytest.mark.parametrize("missing", [0, 1, 20])
@pytest.mark.parametrize("top", [[9, 8, 7, 6], [9, 9, 9, 6], [1e5, 8, 7, 6], [1.03, 1.02, 1.01, 1]])
def test_the_first_few_components_keep_the_rank_and_shares_of_the_whole(n, p, missing, top):
    rank = min(n - 1, p) - missing
    spread = np.r_[top, np.linspace(0.999, 0.5, rank - 4)]
    X, V = planted(n, p, spread)
    fit = pca(X + 3, 4)
    assert fit.rank == rank
    assert_allclose(fit.explained_variance, spread[:4] ** 2, rtol=1e-9)
    assert_allclose(fit.explained_variance_ratio, spread[:4] ** 2 / (spread @ spread), rtol=1e-9)
    assert_orthonormal(fit.directions)
    assert_allclose(fit.directions @ fit.directions.T, V[:, :4] @ V[:, :4].T, atol=1e-9)


@pytest.mark.parametrize(("n", "p"), [(1200, 1000), (1000, 1300)])
@pytest.mark.parametrize("top", [[9, 9, 7], [1e5, 8, 7], [1.003, 1.002, 1.001]])
def test_a_rank_that_is_put_off_is_that_of_the_table_as_it_was_fitted(n, p, top):
    spread = np.r_[top, np.linspace(1, 0.5, 97)]
    X, V = planted(n, p, spread)
    fit = pca(X, 3)
    X[:] = 0
    assert_allclose(fit.explained_variance, spread[:3] ** 2, rtol=1e-10)
    assert_allclose(fit.explained_variance_ratio, spread[:3] ** 2 / (spread @ spread), rtol=1e-10)
    assert_orthonormal(fit.directions)
    assert_allclose(fit.directions @ fit.directions.T, V[:, :3] @ V[:, :3].T, atol=1e-9)
    saved = pickle.dumps(fit)
    assert len(saved) < X.nbytes / 100
    assert pickle.loads(saved).rank == fit.rank == 100


@pytest.mark.parametrize("shape", [(1100, 1000), (1000, 1200), (300, 300)])
def test_the_first_few_of_many_nearly_equal_variances_are_exact(shape):
    X = np.random.default_rng(0).standard_normal(shape)
    fit = pca(X, 3)
    S = np.cov(X, rowvar=False)
    assert_allclose(fit.explained_variance, np.linalg.eigvalsh(S)[:-4:-1], rtol=1e-12)
    assert_allclose(S @ fit.directions, fit.directions * fit.explained_variance, atol=1e-11)


def test_more_components_than_a_large_table_has_are_exactly_zero():
    fit = pca(planted(1000, 1000, [3, 2])[0], 4)
    assert_allclose(fit.explained_variance, [9, 4, 0, 0], rtol=1e-12)
    assert_orthonormal(fit.directions)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("shape", [(1000, 1300), (1300, 1000)])
def test_a_large_table_in_which_only_three_columns_vary(shape, order):
    X = np.ones(shape, order=order)
    X[:, [5, 50, 500]] = planted(len(X), 3, [3, 2, 1])[0]
    fit = pca(X, 2)
    assert_allclose(fit.explained_variance, [9, 4], rtol=1e-12)
    assert fit.rank == 3


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_dropping_a_constant_column_keeps_the_layout_for_the_products(shape):
    X = np.random.default_rng(0).normal(size=shape)
    X[:, 5] = 1
    A = prepare(as_table(X), scale=False, whole=True)
    assert A.matrix.flags["F" if A.is_wide else "C"]
    assert_allclose(A.matrix, np.delete(X - X.mean(axis=0), 5, axis=1), atol=1e-14)


def test_repeated_columns_whose_rounding_piles_up_keep_orthonormal_directions():
    for seed in range(5):
        X, _ = planted(7, 8, [1, 0.3, 0.1, 0.01, 0.006, 0.0051], seed)
        assert_orthonormal(pca(np.tile(X, (1, 100_000))).directions)


def test_lanczos_finds_a_repeated_eigenvalue_as_often_as_it_occurs():
    G = np.diag(np.r_[np.linspace(0, 1, 395), 7, 7, 7, 7, 4])
    values, vectors = leading_eigenpairs(lambda B: B @ G, 400, 5)
    assert_allclose(values, [7, 7, 7, 7, 4], rtol=1e-13)
    assert_allclose(G @ vectors, vectors * values, atol=1e-11)


@pytest.mark.parametrize("gap", [0, *10.0 ** np.arange(-15, -2)])
@pytest.mark.parametrize(("first", "copies"), [(0, 3), (0, 8), (2, 4), (5, 3), (6, 5)])
def test_lanczos_misses_none_of_a_cluster_however_tight(first, copies, gap):
    diagonal = 0.8 ** np.arange(600.0)
    diagonal[first : first + copies] = diagonal[first] * (1 - gap * np.arange(copies))
    shuffled = np.random.default_rng(copies).permutation(diagonal)
    values, vectors = leading_eigenpairs(lambda B: B * shuffled, 600, 8)
    assert_allclose(values, diagonal[:8], rtol=2e-11)
    assert_orthonormal(vectors)


@pytest.mark.parametrize("size", [1e-180, 1, 1e180])
@pytest.mark.parametrize("rank", [3, 4, 9])
def test_lanczos_goes_on_when_nothing_new_is_left(rank, size):
    diagonal = np.r_[np.arange(rank, 0, -1), np.zeros(300 - rank)] * size
    values, vectors = leading_eigenpairs(lambda B: B * diagonal, 300, 3)
    assert_allclose(values, diagonal[:3], rtol=1e-13)
    assert_allclose(abs(vectors), np.eye(300, 3), atol=1e-12)


def test_lanczos_multiplies_few_vectors_when_the_variances_are_distinct():
    diagonal, seen = 0.7 ** np.arange(900.0), []
    leading_eigenpairs(lambda B: seen.extend(B) or B * diagonal, 900, 10)
    assert 10 < len(seen) <= 40


def test_lanczos_gives_up_rather_than_approximate():
    assert leading_eigenpairs(lambda B: B * np.linspace(1, 2, 300), 300, 5) is None


def test_lanczos_is_patient_with_close_eigenvalues():
    diagonal = np.linspace(0, 1, 4000) ** 8
    values, vectors = leading_eigenpairs(lambda B: B * diagonal, 4000, 3)
    assert_allclose(values, diagonal[:-4:-1], rtol=1e-13)
    assert_allclose(abs(vectors[:-4:-1]), np.eye(3), atol=1e-8)


def test_balanced_groups_have_one_variance_many_times_over():
    fit = pca(np.tile(np.eye(320), (2, 1)), 5, ddof=0)
    assert_allclose(fit.explained_variance, 1 / 320, rtol=1e-12)
    assert fit.rank == 319
    assert_orthonormal(fit.directions)


@pytest.mark.parametrize("shape", [(60, 600), (600, 400)])
def test_two_components_of_random_integers_are_exact_and_the_same_on_every_run(shape):
    X = np.random.default_rng(0).integers(0, 10, shape)
    _, singular, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    fit = pca(X, 2)
    assert_allclose(fit.explained_variance, singular[:2] ** 2 / (len(X) - 1), rtol=1e-12)
    assert_same_up_to_sign(fit.directions, Vt[:2].T, 1e-10)
    assert_array_equal(pca(X, 2).directions, fit.directions)
