import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from pcalesson import pca
from pcalesson.engine.threads import one_thread, shared, threads_for
from tests.known import assert_same_up_to_sign, planted


def counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, user_api="blas"):
        if counts() != {2}:
            pytest.skip("This BLAS has no threads that can be set.")
        yield


@pytest.mark.parametrize(
    ("shape", "threads"), [((300, 300), 1), ((10**7, 20), 1), ((20_000, 784), 2)]
)
def test_only_a_large_job_that_can_be_shared_keeps_its_threads(shape, threads):
    with threads_for(*shape):
        assert counts() == {threads}


def test_the_users_setting_survives_a_refusal_and_calls_that_overlap():
    X = np.random.default_rng(0).normal(size=(2000, 40))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(pca, [X] * 40))
    with pytest.raises(ValueError, match="missing"):
        pca(X * np.nan)
    assert counts() == {2}


def test_another_thread_can_still_set_the_limit_after_a_fit():
    script = """
import threading, numpy, pcalesson, threadpoolctl
def report():
    with threadpoolctl.threadpool_limits(1):
        print(max(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))
pcalesson.pca(numpy.random.default_rng(0).normal(size=(2000, 40)))
threading.Thread(target=report).start()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "1\n"


def test_jobs_run_side_by_side_and_come_back_in_order():
    meeting = threading.Barrier(2, timeout=30)  # one thread alone would wait here in vain

    def job(number):
        meeting.wait()
        return number, counts()

    with one_thread():  # as inside pca
        assert shared(job, range(4), list) == [(number, {1}) for number in range(4)]
    assert counts() == {2}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks safely.")
def test_a_forked_process_gets_threads_of_its_own():
    script = """
import os, threading, threadpoolctl
from pcalesson.engine.threads import shared
def meet():
    meeting = threading.Barrier(2, timeout=10)
    print(shared(lambda _: meeting.wait(), range(2), sorted), flush=True)
threadpoolctl.threadpool_limits(2)
meet()
os.wait() if os.fork() else meet()
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout == "[0, 1]\n[0, 1]\n"


def test_a_user_who_allows_one_thread_gets_one():
    with threadpool_limits(1, user_api="blas"):
        assert len(shared(lambda _: threading.get_ident(), range(50), set)) == 1


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize("smallest", [1, 1e-4, 1e-8])
def test_a_table_of_several_slabs_gives_the_same_digits_on_any_number_of_threads(form, smallest):
    spread = np.geomspace(1, smallest, 5)
    X = form(planted(500_001, 5, spread)[0])
    fit = pca(X)
    with threadpool_limits(1, user_api="blas"):
        assert_array_equal(pca(X).directions, fit.directions)
    assert_allclose(fit.explained_variance, spread**2, rtol=1e-7)
    scores = fit.transform(X)
    assert_allclose(scores, np.asarray(X) @ np.asarray(fit.directions), atol=1e-11)
    assert_allclose(fit.inverse_transform(scores), X, atol=1e-11)


@pytest.mark.parametrize("order", ["C", "F"])
def test_a_wide_table_of_several_slabs_is_right_on_any_number_of_threads(order):
    spread = np.linspace(2, 1, 99)
    X, V = planted(100, 30_001, spread)
    X = np.asarray(X, order=order)
    fit = pca(X)
    with threadpool_limits(1, user_api="blas"):
        assert_array_equal(pca(X).directions, fit.directions)
    assert_allclose(fit.explained_variance, spread**2, rtol=1e-12)
    assert_same_up_to_sign(fit.directions, V, 1e-10)


@pytest.mark.parametrize("position", range(4))
def test_an_error_in_any_job_reaches_the_caller(position):
    with pytest.raises(ZeroDivisionError):
        shared(lambda number: 1 / (number - position), range(4), list)
    assert counts() == {2}


def test_a_gap_in_the_last_slab_is_named_by_its_place_in_the_table():
    X = np.random.default_rng(0).normal(size=(500_000, 5))
    fit = pca(X)
    X[499_998, 3] = np.nan
    for call in (pca, fit.transform):
        with pytest.raises(ValueError, match="row 499998, column 3"):
            call(X)
    assert counts() == {2}
