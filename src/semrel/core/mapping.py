"""Mapped files. What has been read of them counts as resident memory, until it is handed back."""

import mmap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from weakref import WeakSet

_mappings = WeakSet[mmap.mmap]()
_lock = threading.Lock()
_sparing: list[None] = []


def mapped(file: IO[bytes]) -> mmap.mmap:
    mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with _lock:
        _mappings.add(mapping)
    return mapping


@contextmanager
def sparing() -> Iterator[None]:
    """While this lasts, `release` takes effect. Queries would rather keep what they have read."""
    _sparing.append(None)
    try:
        yield
    finally:
        _sparing.pop()


def release() -> None:
    """For loops over arrays that may be larger than memory."""
    if _sparing and hasattr(mmap, "MADV_DONTNEED"):
        with _lock:
            mappings = list(_mappings)
        for mapping in mappings:
            mapping.madvise(mmap.MADV_DONTNEED)
