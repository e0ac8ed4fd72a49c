"""How the work is shared among threads: by BLAS where it does that well, and otherwise by us."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache, lru_cache, reduce
from operator import iadd
from threading import Lock
from typing import Any

NARROW = 64  # BLAS cannot share out a product with so few rows or columns
# Multiplications: below the first, BLAS wakes no thread; above the second, they earn their keep.
WORTH_A_THOUGHT, WORTH_SHARING = 500_000, 400_000_000
MOST_WORKERS = 8  # more would queue for Python's lock, and for the memory

_allowed = ContextVar("allowed", default=1)  # the user's own setting, while BLAS is held at 1
_holding = Lock()


def threads_for(n: int, p: int, narrow: int = NARROW) -> AbstractContextManager[Any]:
    """Return the setting under which to decompose a table of this shape.

    A short step takes less time than it takes to hand part of it to another thread. If that
    thread's core is busy, as it is just after any call to SciPy's own BLAS, the wait is far longer.
    """
    work = n * p * min(n, p)
    if work > WORTH_A_THOUGHT and (work < WORTH_SHARING or min(n, p) <= narrow):
        return one_thread()
    return nullcontext()


def shared[Result](
    function: Callable[[Any], Any], jobs: Sequence[Any], combine: Callable[[Iterable[Any]], Result]
) -> Result:
    """Return ``combine(map(function, jobs))``, on as many threads as BLAS was allowed.

    >>> shared(abs, [-1, 2, -3], sum)
    6
    """
    if len(jobs) == 1:
        return combine(map(function, jobs))
    from concurrent.futures import wait

    with one_thread() as allowed:
        if allowed == 1:
            return combine(map(function, jobs))
        pool = _pool(min(allowed, MOST_WORKERS) - 1, os.getpid())  # this thread works too
        futures = {i: pool.submit(function, job) for i, job in enumerate(jobs)}
        try:
            return combine(_helped_along(futures, function, jobs))
        finally:  # an error or an interrupt waits only for the jobs that have begun
            wait([future for future in futures.values() if not future.cancel()])


def added(arrays: Iterable[Any]) -> Any:
    """Return the sum of some arrays, which is written over the first."""
    return reduce(iadd, arrays)


@contextmanager
def one_thread() -> Iterator[int]:
    """Hold BLAS at one thread, and give the number that it was allowed before."""
    # One call holds it at a time. A second would take the 1 for the user's setting, and restore it.
    if not _holding.acquire(blocking=False):
        yield _allowed.get()
        return
    try:
        libraries = _libraries()
        _allowed.set(max((blas.num_threads or 1 for blas in libraries.lib_controllers), default=1))
        with libraries.limit(limits=1):
            yield _allowed.get()
    finally:
        _allowed.set(1)
        _holding.release()


def kernels() -> set[str]:
    """Return OpenBLAS's name for the code that it runs on this processor, if it is the BLAS."""
    return {getattr(blas, "architecture", "") for blas in _libraries().lib_controllers}


def _helped_along(
    futures: dict[int, Any], function: Callable[[Any], Any], jobs: Sequence[Any]
) -> Iterator[Any]:
    """Yield the results in order. Rather than wait for one, do a job that nobody has begun."""
    ours, untried = {}, iter(range(len(jobs)))
    for i in range(len(jobs)):
        while not futures[i].done() and (j := next(untried, None)) is not None:
            if j >= i and futures[j].cancel():
                ours[j] = function(jobs[j])
        future = futures.pop(i)  # so that its result is freed once it has been used
        yield ours.pop(i) if i in ours else future.result()


@lru_cache(maxsize=1)
def _pool(workers: int, process: int) -> Any:
    """Keep the threads, which are slow to start. A forked process inherits none, so it gets new."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, thread_name_prefix="pcalesson")


def _libraries() -> Any:
    """Find the loaded copies of BLAS, which is slow: once, and again when SciPy brings its own."""
    return _search("scipy.linalg" in sys.modules)


@cache
def _search(with_scipy: bool) -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
