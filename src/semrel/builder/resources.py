"""What a build may use: memory, workers and disk."""

import re
import shutil
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from semrel.core.kernels import cores
from semrel.errors import SourceError, UsageError, needs_extra
from semrel.readers.formats import Input

# Measured, in bytes: Python with its libraries and the readers' buffers, and the least and most that a task can use.
BASE, _LEAST_SHARE, _LARGEST_SHARE = 400_000_000, 100_000_000, 1_000_000_000
_SIZE = re.compile(r"(\d+\.?\d*) ?([kmgt]?)(i?)b?", re.IGNORECASE)
_CONNECTING = 15  # seconds
# The least that is usual: how much a file unpacks to, and the peak of disk for each unpacked byte.
_UNPACKING = {".gz": 3.0, ".zst": 3.0, ".bz2": 3.5, ".xz": 3.5, ".parquet": 1.5}
_DISK = {"mediawiki": 1.0, "cirrus": 0.4, "sql": 0.1}
_DISK_FOR_TEXT = 2.5


def size_in_bytes(given: int | str | None) -> int | None:
    if given is None:
        return None
    if not (found := _SIZE.fullmatch(str(given).strip())):
        raise UsageError(f"--memory takes a size such as 2GB or 1500MB, not {given!r}")
    size = int(float(found[1]) * (1024 if found[3] else 1000) ** " kmgt".index(found[2].lower() or " "))
    if size < BASE + _LEAST_SHARE:
        raise UsageError(f"--memory must be at least {in_words(BASE + _LEAST_SHARE)}, and is {in_words(size)}")
    return size


def in_words(size: float) -> str:
    return f"{size / 1e9:,.1f}GB" if size >= 1e9 else f"{size / 1e6:,.0f}MB" if size >= 1e6 else f"{size:,.0f} bytes"


@dataclass(frozen=True)
class Resources:
    """None of these changes what is built."""

    workers: int | None = None
    memory: int | None = None
    executor: Any = None  # an Executor, a Dask client, or a Dask scheduler's address
    check_disk: bool = True

    def __post_init__(self) -> None:
        if self.workers is not None and (not isinstance(self.workers, int) or self.workers < 1):
            raise UsageError(f"workers must be a whole number of at least 1, not {self.workers!r}")
        if not isinstance(self.executor, Executor | str | None) and not hasattr(self.executor, "get_executor"):
            raise UsageError("executor must be a concurrent.futures.Executor, a Dask client or a scheduler's address")

    def allows(self, size: int) -> bool:
        return self.memory is None or BASE + size <= self.memory

    @contextmanager
    def running(self) -> Iterator[tuple[Executor, int, int]]:
        """An executor, how many tasks it runs at once, and each one's share of memory."""
        if self.executor is None:
            import psutil

            room = (self.memory or psutil.virtual_memory().total // 2) - BASE
            workers = max(min(self.workers or cores(), room // _LEAST_SHARE), 1)
            pool = ThreadPoolExecutor(workers)
            try:
                yield pool, workers, min(max(room // workers, _LEAST_SHARE), _LARGEST_SHARE)
            finally:
                pool.shutdown(cancel_futures=True)
        elif isinstance(self.executor, Executor):
            yield self._elsewhere(self.executor, cores())
        elif isinstance(self.executor, str):
            with _connected(self.executor) as client:
                yield self._on_dask(client)
        else:
            yield self._on_dask(self.executor)

    def _on_dask(self, client: Any) -> tuple[Executor, int, int]:
        try:
            client.wait_for_workers(1, timeout=_CONNECTING)
        except TimeoutError:
            raise SourceError("the scheduler has no workers: start some with `dask worker ADDRESS`") from None
        return self._elsewhere(client.get_executor(pure=False), sum(client.nthreads().values()))

    def _elsewhere(self, executor: Executor, threads: int) -> tuple[Executor, int, int]:
        """Each worker may be a process, with a Python of its own."""
        workers = self.workers or threads
        share = (self.memory - BASE) // workers - BASE if self.memory else _LARGEST_SHARE // 2
        if self.memory and share < _LEAST_SHARE:
            least = BASE + workers * (BASE + _LEAST_SHARE)
            raise UsageError(f"--memory is for all {workers} workers together, and must be at least {in_words(least)}")
        return executor, workers, min(share, _LARGEST_SHARE)

    def require_disk(self, inputs: list[Input], folder: Path, more: int) -> None:
        """What a resumed build has written already counts as free."""
        if not self.check_disk:
            return
        unpacked = (
            path.stat().st_size * _UNPACKING.get(path.suffix, 1) * _DISK.get(given.format, _DISK_FOR_TEXT)
            for given in inputs
            for path in given.files
            if "meta-history" not in path.name  # of which only one revision of each page stays
        )
        needed = more + sum(unpacked)
        free = shutil.disk_usage(folder).free + sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
        if needed > free:
            raise SourceError(
                f"the build needs about {in_words(needed)} or more of disk beside its output, and {in_words(free)} is"
                " free: make room, choose another output, or pass --no-check-disk if little of the input is text"
            )


def _connected(address: str) -> Any:
    with needs_extra("dask", "--scheduler"):
        from distributed import Client
    try:
        return Client(address, timeout=_CONNECTING, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SourceError(
            f"no Dask scheduler answers at {address} ({error}): start one with `dask scheduler`"
        ) from error
