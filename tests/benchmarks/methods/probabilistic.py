"""`fill_missing` and `probabilistic_pca`, beside statsmodels and scikit-learn."""

import warnings
from functools import partial

import numpy as np
from sklearn.decomposition import PCA
from sklearn.impute import IterativeImputer
from statsmodels.multivariate.pca import PCA as StatsmodelsPCA

from pcalesson import datasets, fill_missing, probabilistic_pca
from tests.benchmarks.tables import described, planted


def by_statsmodels(X, k):
    return StatsmodelsPCA(X, ncomp=k, missing="fill-em", method="eig")


def by_imputer(X):
    with warnings.catch_warnings(action="ignore"):  # it often stops before it has converged
        return IterativeImputer(random_state=0).fit_transform(X)


def our_likelihood(X, k):
    return probabilistic_pca(X, k).log_likelihood(X)


def their_likelihood(X, k):
    return PCA(k).fit(X).score_samples(X)


def with_gaps(X, k):
    gappy = np.where(np.random.default_rng(1).random(X.shape) < 0.15, np.nan, X)
    return gappy[(~np.isnan(gappy)).sum(axis=1) >= k]  # statsmodels refuses emptier rows


def cases():
    small, tall = (datasets.wine().to_numpy(), 3), (planted(20_000, 20, 4), 4)
    for X, k in small, tall:
        ours, theirs = partial(our_likelihood, X, k), partial(their_likelihood, X, k)
        yield "`probabilistic_pca`", described(X), ours, "`PCA`", theirs
    for X, k in (datasets.penguins().to_numpy(), 2), tall, (planted(100, 400, 5), 5):
        gappy = with_gaps(X, k)
        ours, theirs = partial(fill_missing, gappy, k), partial(by_statsmodels, gappy, k)
        yield "`fill_missing`", described(X, scale=True), ours, "statsmodels", theirs
    gappy = with_gaps(*small)  # on a large table, this peer takes many seconds
    ours, theirs = partial(fill_missing, gappy, 3), partial(by_imputer, gappy)
    yield "`fill_missing`", described(gappy, scale=True), ours, "`IterativeImputer`", theirs
