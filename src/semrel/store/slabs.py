"""Arrays on disk that are read and written a part at a time, by any process that sees the file."""

import json
import math
import uuid
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from semrel.core.arrays import Array, Arrays, frozen

Listing = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Slab:
    path: str
    dtype: str
    shape: tuple[int, ...]
    start: int = 0  # in bytes

    def __len__(self) -> int:
        return self.shape[0]

    @property
    def nbytes(self) -> int:
        return self._place(len(self)) - self.start

    def _place(self, row: int) -> int:
        return self.start + int(row) * math.prod(self.shape[1:]) * np.dtype(self.dtype).itemsize

    def __getitem__(self, rows: slice) -> Array:
        first, stop, _ = rows.indices(len(self))
        array = np.empty((max(stop - first, 0), *self.shape[1:]), self.dtype)
        if array.size:
            with Path(self.path).open("rb") as file:
                file.seek(self._place(first))
                if file.readinto(array.data) < array.nbytes:
                    raise OSError(f"{self.path} is cut short")
        return array

    def write(self, row: int, array: Array) -> None:
        """Not through a mapping, where a full disk would kill the process."""
        with Path(self.path).open("r+b") as file:
            file.seek(self._place(row))
            file.write(frozen(array, self.dtype).data)


Slabs = dict[str, Slab]


def array_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.bin"


def slabs_in(folder: Path, listing: Listing) -> Slabs:
    return {
        name: Slab(str(array_file(folder, name)), own["dtype"], tuple(own["shape"])) for name, own in listing.items()
    }


def spill(folder: Path, arrays: Arrays) -> str:
    """Put the arrays into one new file. Its name is unique, as a cluster may run a task twice."""
    path, listing, start = folder / uuid.uuid4().hex, {}, 0
    for name, array in arrays.items():
        listing[name], start = (array.dtype.str, array.shape, start), start + array.nbytes
    with path.open("wb") as file:
        file.write(json.dumps(listing).encode() + b"\n")
        file.writelines(frozen(array).data for array in arrays.values())
    return path.name


def spilled(folder: Path, name: str) -> Slabs:
    with (folder / name).open("rb") as file:
        header = file.readline()
    base = Slab(str(folder / name), "", ())
    return {
        own: replace(base, dtype=dtype, shape=tuple(shape), start=len(header) + start)
        for own, (dtype, shape, start) in json.loads(header).items()
    }
