"""A folder of raw arrays, one file each, and the listing of their types and shapes."""

import math
import mmap
import os
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from semrel.core.arrays import Array, Arrays, frozen

Listing = dict[str, dict[str, Any]]


class ArrayWriter:
    """Writes in the background, so that the disk works while the caller computes."""

    _MOST_WAITING = 32

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listing: Listing = {}
        self._disk = ThreadPoolExecutor(1)
        self._writes: list[Future[None]] = []

    def __enter__(self) -> "ArrayWriter":
        return self

    def __exit__(self, *error: object) -> None:
        self._disk.shutdown(cancel_futures=True)

    def append(self, arrays: Arrays) -> None:
        """Create each array, or extend it along its first axis. The caller must not change them afterwards."""
        for name, array in arrays.items():
            entry = self._listing.setdefault(name, {"dtype": array.dtype.str, "shape": [0, *array.shape[1:]]})
            entry["shape"][0] += len(array)
            self._writes.append(self._disk.submit(self._write, name, frozen(array, entry["dtype"])))
        self._wait(self._MOST_WAITING)

    def extend_runs(self, arrays: Arrays) -> None:
        """Append packed strings or sparse rows, whose offsets come first and must go on from those written."""
        (name, offsets), *contents = arrays.items()
        if name in self._listing:
            offsets = offsets[1:] + self._listing[contents[0][0]]["shape"][0]
        self.append({name: offsets, **dict(contents)})

    def written(self) -> dict[str, Array]:
        """What has been written so far, mapped."""
        return map_arrays(self.folder, self.finish())

    def finish(self) -> Listing:
        """Return once everything is on the disk."""
        self._wait(0)
        return self._listing

    def _wait(self, most_waiting: int) -> None:
        while len(self._writes) > most_waiting:
            self._writes.pop(0).result()

    def _write(self, name: str, array: Array) -> None:
        with (self.folder / f"{name}.bin").open("ab") as file:
            file.write(array.data)
            file.flush()
            os.fsync(file.fileno())


def map_arrays(folder: Path, listing: Listing) -> dict[str, Array]:
    """Map every listed array, read-only. Raises ValueError if a file has the wrong size."""
    arrays = {}
    for name, entry in listing.items():
        dtype = np.dtype(entry["dtype"])
        expected = math.prod(entry["shape"]) * dtype.itemsize
        with (folder / f"{name}.bin").open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size != expected:
                raise ValueError(f"{name}.bin has {size} bytes, not {expected}")
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""
        arrays[name] = np.frombuffer(data, dtype).reshape(entry["shape"])
    return arrays
