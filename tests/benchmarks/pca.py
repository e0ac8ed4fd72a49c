"""Time the package beside scikit-learn, and print the tables of book/reference/benchmarks.md.

Run ``python -m tests.benchmarks.pca``, optionally with the names of some sections.
"""

import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from pcalesson import pca, whiten
from tests.benchmarks.tables import size, well_conditioned
from tests.benchmarks.timing import alternate, duration, hardware, print_table, ratio

# Rows, columns, and components kept (None for all).
GRID = {
    "tiny": [(30, 10, None), (150, 4, None)],
    "tall": [
        (2_000, 60, None),
        (100_000, 50, None),
        (100_000, 50, 10),
        (1_000_000, 20, None),
        (5_000, 784, None),
        (5_000, 784, 10),
        (20_000, 784, None),
        (20_000, 784, 10),
    ],
    "wide": [(60, 600, None), (60, 600, 10), (200, 20_000, None), (200, 20_000, 10)],
    "square": [(300, 300, None), (300, 300, 10), (1_000, 1_000, None), (2_200, 2_000, 10)],
}
FORMS = {
    "float64": np.asarray,
    "float32": partial(np.asarray, dtype=np.float32),
    "DataFrame": lambda X: pd.DataFrame(X).add_prefix("x"),
}


def fading(n, p, decades):
    """Return a table whose variances fall evenly over so many powers of ten."""
    rng = np.random.default_rng(0)
    k = min(n, p)
    axes = np.linalg.qr(rng.standard_normal((p, k))).Q
    return rng.standard_normal((n, k)) * np.logspace(0, -decades / 2, k) @ axes.T + 1


def with_total(X):
    X[:, -1] = X[:, :-1].sum(axis=1)
    return X


def theirs(X, k=None, scale=False):
    return PCA(k).fit(StandardScaler().fit_transform(X) if scale else X)


def fitting():
    """The speed of `pca`, as scikit-learn's time divided by ours."""
    cases = []  # the kind of table, its description, whether scaled, the ratio and its floor

    def row(kind, n, p, k):
        X = well_conditioned(n, p)
        approximate = PCA(k).fit(X)._fit_svd_solver == "randomized"
        cells = [kind, size(n, p), f"{k or 'all'}{'†' * approximate}"]
        ratios = []
        for form, scale in product(FORMS, (False, True)):
            table = FORMS[form](X)
            calls = partial(pca, table, k, scale), partial(theirs, table, k, scale)
            ours, peer = alternate(*calls, seconds=1, rounds=7)
            if form == "float64" and not scale:
                cells.append(duration(ours))
            ratios.append(ratio(ours, peer))
            name = f"{size(n, p)} (k = {k or 'all'}, {form}{', scaled' * scale})"
            floor = 0.5 if approximate or form == "float32" else 0.9
            cases.append((kind, name, "scaled" if scale else "unscaled", peer / ours, floor))
        return cells + [f"{a} / {b}" for a, b in zip(ratios[::2], ratios[1::2], strict=True)]

    def means(by):
        groups = results.groupby(by, sort=False)["ratio"].agg(geometric_mean)
        return ", ".join(f"{name} {mean:.1f}" for name, mean in groups.items())

    rows = (row(kind, *shape) for kind, shapes in GRID.items() for shape in shapes)
    print_table(["kind", "table", "k", "our time", *FORMS], rows, text_columns=3)
    results = pd.DataFrame(cases, columns=["kind", "name", "scaling", "ratio", "floor"])
    below = results["name"][results["ratio"] < results["floor"]]
    print(
        f"The geometric mean of the {len(results)} ratios is "
        f"**{geometric_mean(results['ratio']):.2f}** ({means('scaling')}; {means('kind')}).\n"
        f"Below the floor: {'; '.join(below) or 'none'}.\n"
    )


def conditioning():
    """What it costs when the quick routes cannot vouch for their result."""
    kinds = {
        "variances over 12 decades": lambda n, p: fading(n, p, 12),
        "variances over 20 decades": lambda n, p: fading(n, p, 20),
        "units over 8 decades": lambda n, p: well_conditioned(n, p) * np.logspace(0, -8, p),
        "a column of totals": lambda n, p: with_total(well_conditioned(n, p)),
    }

    def rows():
        for n, p in [(1_000_000, 20), (10_000, 500), (200, 20_000)]:
            [easy] = alternate(partial(pca, well_conditioned(n, p)))
            for kind, make in kinds.items():
                X = make(n, p)
                ours, peer = alternate(partial(pca, X), partial(theirs, X))
                yield [size(n, p), kind, duration(ours), f"{ours / easy:.1f}", f"{peer / ours:.2f}"]
        # The first few of many nearly equal variances, which scikit-learn only approximates.
        for shape, k, form in [
            ((2_200, 2_000), 2, "float64"),
            ((2_200, 2_000), 2, "float32"),
            ((2_200, 2_000), 10, "float64"),
            ((2_200, 2_000), 10, "float32"),
            ((4_000, 4_000), 10, "float64"),
            ((4_000, 4_000), 30, "float64"),
        ]:
            X = FORMS[form](np.random.default_rng(0).standard_normal(shape))
            calls = partial(pca, FORMS[form](well_conditioned(*shape)), k), partial(pca, X, k)
            easy, ours, peer = alternate(*calls, partial(theirs, X, k))
            figures = [duration(ours), f"{ours / easy:.1f}", f"{peer / ours:.2f}"]
            yield [size(*shape), f"the first {k} of pure noise, {form}†", *figures]

    header = ["table", "difficulty", "our time", "÷ well-conditioned", "scikit-learn ÷ ours"]
    print_table(header, rows(), text_columns=2)


def rows_through_a_fit():
    """Scores, the way back, and whitening, on 20 columns."""

    def rows():
        for n in (100, 1_000_000):
            for form in ("float64", "DataFrame"):
                X = FORMS[form](well_conditioned(n, 20))
                fit, model = pca(X), theirs(X)
                T = fit.transform(X)
                pairs = {
                    "`fit.transform`": (partial(fit.transform, X), partial(model.transform, X)),
                    "`fit.inverse_transform`": (
                        partial(fit.inverse_transform, T),
                        partial(model.inverse_transform, T),
                    ),
                    "`whiten`": (partial(whiten, X), partial(PCA(whiten=True).fit_transform, X)),
                }
                for name, pair in pairs.items():
                    ours, peer = alternate(*pair)
                    yield [name, size(n, 20), form, duration(ours), f"{peer / ours:.1f}"]

    print_table(["call", "table", "form", "our time", "scikit-learn ÷ ours"], rows(), 3)


def memory_map():
    """A table on disk, and a tenth of it."""
    with tempfile.TemporaryDirectory() as folder:
        X = np.memmap(Path(folder) / "table", np.float64, "w+", shape=(10_000_000, 20))
        X.reshape(10, -1, 20)[:] = well_conditioned(1_000_000, 20)
        X.flush()
        parts = [X[:1_000_000], X]
        rows = []
        for part, time in zip(parts, alternate(*(partial(pca, x) for x in parts)), strict=True):
            tracemalloc.start()
            pca(part)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            megabytes = [f"{part.nbytes / 1e6:,.0f} MB", f"{peak / 1e6:.1f} MB"]
            rows.append([size(*part.shape), *megabytes, duration(time)])
        del X, parts, part  # Windows cannot remove a file that is still mapped
    print_table(["table", "on disk", "most allocated", "time"], rows)


def importing():
    """A fresh interpreter that imports one package."""
    names = ["numpy", "pcalesson", "sklearn.decomposition"]
    runs = [[sys.executable, "-c", f"import {name}"] for name in names]
    times = alternate(*(partial(subprocess.run, run, check=True) for run in runs), rounds=7)
    rows = zip(names, times, strict=True)
    print_table(
        ["import", "time", "÷ NumPy"],
        ([f"`{name}`", duration(time), f"{time / times[0]:.2f}"] for name, time in rows),
    )


def main(names):
    print(hardware("numpy", "scipy", "pandas", "scikit-learn"), end="\n\n")
    for section in (fitting, conditioning, rows_through_a_fit, memory_map, importing):
        if not names or section.__name__ in names:
            print(f"<!-- {section.__name__}: {section.__doc__} -->\n")
            section()


if __name__ == "__main__":
    main(sys.argv[1:])
