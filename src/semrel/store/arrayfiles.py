"""A folder of raw arrays, one file each, and the listing of their types and shapes."""

import json
import os
import re
import shutil
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from semrel.core.arrays import Array, Arrays
from semrel.core.mapping import mapped
from semrel.store.checking import check, with_checksums
from semrel.store.slabs import Listing, Slab, Slabs, array_file, slabs_in

SCRATCH = "scratch"  # the prefix of arrays, and the folder of files, that go when the writing is finished
_CHECKPOINT = "checkpoint.json"
_WORD = re.compile(r"\w+")


class ArrayWriter:
    """Opened on a folder with a checkpoint, it goes back to the arrays and the `state` that it had then."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.scratch = folder, folder / SCRATCH
        self._listing: Listing = {}
        self.state: dict[str, Any] = {}
        self._unsynced: set[Path] = set()
        # Waiting for the disk is left to a thread, so that the caller can compute.
        self._disk, self._syncing = ThreadPoolExecutor(1), Future[None]()
        self._syncing.set_result(None)
        with suppress(OSError, ValueError, KeyError):
            self._restore(json.loads((self.scratch / _CHECKPOINT).read_bytes()))
        if not self._listing:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()

    def _restore(self, saved: dict[str, Any]) -> None:
        sizes = {Path(slab.path): slab.nbytes for slab in slabs_in(self.folder, saved["arrays"]).values()}
        if all(path.stat().st_size >= size for path, size in sizes.items()):
            for path in self.folder.glob("*.bin"):
                os.truncate(path, sizes[path]) if path in sizes else path.unlink()
            self._listing, self.state = saved["arrays"], saved["state"]
            for name in {path.name for path in self.scratch.iterdir()} - {_CHECKPOINT, *_WORD.findall(str(self.state))}:
                (self.scratch / name).unlink()

    def __enter__(self) -> "ArrayWriter":
        return self

    def __exit__(self, *error: object) -> None:
        self._disk.shutdown()

    def length(self, name: str) -> int:
        return int(self._listing[name]["shape"][0]) if name in self._listing else 0

    def append(self, arrays: Arrays) -> None:
        """Create each array, or extend it along its first axis."""
        for name, array in arrays.items():
            start = self.length(name)
            self.reserve(name, array.dtype, len(array), *array.shape[1:]).write(start, array)

    def extend_runs(self, arrays: Arrays) -> None:
        """Append packed strings or sparse rows, whose offsets come first and must go on from those written."""
        (name, offsets), *contents = arrays.items()
        if name in self._listing:
            offsets = offsets[1:] + self.length(contents[0][0])
        self.append({name: offsets, **dict(contents)})

    def reserve(self, name: str, dtype: DTypeLike, rows: int, *shape: int) -> Slab:
        """Create or extend an array with zeros, which any process may overwrite before the next checkpoint."""
        entry = self._listing.setdefault(name, {"dtype": np.dtype(dtype).str, "shape": [0, *shape]})
        entry["shape"][0] += int(rows)
        slab, path = slabs_in(self.folder, {name: entry})[name], array_file(self.folder, name)
        with path.open("ab") as file:
            file.truncate(slab.nbytes)
        self._unsynced.add(path)
        return slab

    def copy(self, slabs: Slabs) -> None:
        """Start each array as a copy of a whole file."""
        for name, slab in slabs.items():
            shutil.copyfile(slab.path, self.reserve(name, slab.dtype, *slab.shape).path)

    def slabs(self) -> Slabs:
        return slabs_in(self.folder, self._listing)

    def written(self) -> dict[str, Array]:
        """What has been written so far, mapped."""
        return map_arrays(self.folder, self._listing)

    def keep(self, *spilled: str) -> None:
        """Files in `scratch` that `state` names."""
        self._unsynced.update(self.scratch / name for name in spilled)

    def checkpoint(self) -> None:
        """Soon after this, a crash loses neither the arrays so far nor `state`."""
        saved, draft = json.dumps({"arrays": self._listing, "state": self.state}), self.scratch / "checkpoint.next"
        self._sync()

        def save() -> None:
            draft.write_text(saved)
            sync(draft)
            draft.replace(self.scratch / _CHECKPOINT)

        self._later(save)

    def discard(self, names: list[str]) -> None:
        """Delete files in `scratch`, once no checkpoint needs them."""
        for name in names:
            self._later((self.scratch / name).unlink)

    def finish(self) -> Listing:
        """Return once everything is on the disk."""
        temporary = {name: array_file(self.folder, name) for name in self._listing if name.startswith(f"{SCRATCH}.")}
        self._sync()
        listing = with_checksums(
            self.folder, {name: own for name, own in self._listing.items() if name not in temporary}
        )
        self._syncing.result()
        (self.scratch / _CHECKPOINT).unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        for path in temporary.values():
            path.unlink()
        return listing

    def _sync(self) -> None:
        paths, self._unsynced = self._unsynced, set()
        self._later(lambda: list(map(sync, paths)))

    def _later(self, work: Callable[[], object]) -> None:
        """After a failure nothing more is done, or a checkpoint would vouch for what is lost."""
        before = self._syncing

        def run() -> None:
            before.result()
            work()

        if before.done():
            before.result()
        self._syncing = self._disk.submit(run)


def has_checkpoint(folder: Path) -> bool:
    return (folder / SCRATCH / _CHECKPOINT).exists()


def sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def open_arrays(folder: Path, listing: Listing) -> dict[str, Array]:
    """Those that were finished. Raises ValueError if they are damaged."""
    arrays = map_arrays(folder, listing)
    check(folder, listing)
    return arrays


def map_arrays(folder: Path, listing: Listing) -> dict[str, Array]:
    """Map every listed array, read-only. Raises ValueError if a file has the wrong size."""
    arrays = {}
    for name, slab in slabs_in(folder, listing).items():
        with Path(slab.path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size != slab.nbytes:
                raise ValueError(f"{name}.bin has {size} bytes, not {slab.nbytes}")
            arrays[name] = np.frombuffer(mapped(file) if size else b"", slab.dtype).reshape(slab.shape)
    return arrays
