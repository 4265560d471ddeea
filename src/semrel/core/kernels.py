"""Compiling kernels, and running them on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice, pairwise, repeat, takewhile
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

from semrel.core import progress

_Function = TypeVar("_Function", bound=Callable[..., Any])
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Within kernels, where an unsigned or narrow number would otherwise make a float or a second compilation.
signed = cast(Callable[[Any], int], np.int64)


def compiled(function: _Function, **options: object) -> _Function:
    try:
        return cast(_Function, numba.njit(cache=True, _nrt=False, **options)(function))
    except RuntimeError:  # neither semrel's folder nor the user's cache can be written, so each process compiles
        return cast(_Function, numba.njit(_nrt=False, **options)(function))


def kernel(function: _Function) -> _Function:
    """Compile on first call and cache on disk. Kernels release the GIL.

    They cannot allocate: the caller passes the output in. That spares the reference counting on every slice
    and inner call, and half of the compile time.
    """
    return compiled(function, nogil=True, error_model="numpy")


def summing(function: _Function) -> _Function:
    """A kernel that may add up in any order, and so several numbers at a time."""
    return compiled(function, nogil=True, fastmath={"reassoc", "contract"})


def inline(function: _Function) -> _Function:
    """A kernel that only other kernels call, inside their hot loops."""
    return cast(_Function, numba.njit(error_model="numpy", _nrt=False, forceinline=True)(function))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_slices(work: Callable[[slice], _Result], count: int, grain: int) -> list[_Result]:
    """Run `work` over slices of range(count), on a thread each where every thread gets `grain` items."""
    threads = 1 if count < 2 * grain else min(cores(), count // grain)
    if threads == 1:
        return [work(slice(0, count))]
    bounds = [count * part // threads for part in range(threads + 1)]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, (slice(*ends) for ends in pairwise(bounds))))


def map_ahead(
    executor: Executor, work: Callable[[_Item], _Result], items: Iterable[_Item], ahead: int
) -> Iterator[_Result]:
    """`executor.map`, with at most `ahead` results waiting in memory."""
    pending: deque[Future[_Result]] = deque()
    for item in items:
        pending.append(executor.submit(work, item))
        while pending and (len(pending) > ahead or pending[0].done()):
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def read_ahead(items: Iterator[_Item], ahead: int) -> Iterator[Iterator[_Item]]:
    """The items, made by a thread of their own."""
    with ThreadPoolExecutor(1) as reading:
        runs = map_ahead(reading, lambda _: list(islice(items, 1)), repeat(None), ahead)
        yield chain.from_iterable(takewhile(bool, runs))


class _CompileStatus(event.Listener):  # type: ignore[misc]
    """Says why the first call after installing takes a while."""

    def on_start(self, started: Any) -> None:
        self._report(started, progress.begin)

    def on_end(self, ended: Any) -> None:
        self._report(ended, progress.end)

    def _report(self, compiling: Any, report: Callable[[str], None]) -> None:
        function = compiling.data["dispatcher"].py_func
        if (function.__module__ or "").startswith("semrel."):
            report(f"Compiling the kernel {function.__name__.strip('_')} (first use only)")


event.register("numba:compile", _CompileStatus())
