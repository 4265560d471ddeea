"""Many strings as two arrays, which can be stored and mapped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from semrel.core.arrays import Array, Arrays, Sliceables, blocks_of, frozen, offsets_of
from semrel.core.sparse import copy_runs

_BYTES_AT_ONCE = 1 << 20


def utf8(string: str) -> bytes:
    return string.encode("utf-8", "replace")


class Strings:
    """A read-only list of strings, packed as UTF-8."""

    def __init__(self, offsets: Array, data: Array) -> None:
        self.offsets = frozen(offsets, np.int64)
        self.data = frozen(data, np.uint8)

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        strings = list(strings)
        data = np.frombuffer(utf8("\0".join([*strings, ""])), np.uint8)
        ends = np.flatnonzero(data == 0)
        if len(ends) == len(strings):  # finding separators is far quicker than measuring each string
            return cls(np.append(0, ends - np.arange(len(ends))), data[data != 0])
        return cls.of_bytes(list(map(utf8, strings)))

    @classmethod
    def of_bytes(cls, encoded: list[bytes]) -> "Strings":
        return cls(offsets_of(list(map(len, encoded))), np.frombuffer(b"".join(encoded), np.uint8))

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "Strings":
        return cls(arrays[f"{name}.offsets"], arrays[f"{name}.data"])

    @classmethod
    def read(cls, arrays: Sliceables, name: str, start: int, stop: int) -> "Strings":
        offsets = arrays[f"{name}.offsets"][start : stop + 1]
        return cls(offsets - offsets[0], arrays[f"{name}.data"][offsets[0] : offsets[-1]])

    @classmethod
    def stack(cls, parts: Sequence["Strings"]) -> "Strings":
        parts = parts or [cls.of([])]
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(offsets_of(lengths), np.concatenate([part.data for part in parts]))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.offsets": self.offsets, f"{name}.data": self.data}

    def __reduce__(self) -> tuple[type, tuple[Array, Array]]:
        return Strings, (self.offsets, self.data)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def slice(self, start: int, stop: int) -> "Strings":
        offsets = self.offsets[start : stop + 1]
        return Strings(offsets - offsets[0], self.data[offsets[0] : offsets[-1]])

    def take(self, indices: Array) -> "Strings":
        starts = self.offsets[indices]
        offsets = offsets_of(self.offsets[1:][indices] - starts)
        data = np.empty(offsets[-1], np.uint8)
        copy_runs(starts, self.data, offsets, data)
        return Strings(offsets, data)

    def blocks(self) -> Iterator["Strings"]:
        """At least one."""
        return (self.slice(*ends) for ends in blocks_of(self.offsets, _BYTES_AT_ONCE)) if len(self) else iter([self])

    def changed(self, change: Callable[[str], str]) -> "Strings":
        """A block at a time, as Python's strings take several times the memory."""
        return Strings.stack([Strings.of(map(change, block.tolist())) for block in self.blocks()])

    def matching(self, test: Callable[[str], object]) -> Array:
        return np.concatenate([np.fromiter(map(bool, map(test, block.tolist())), bool) for block in self.blocks()])

    def tolist(self, errors: str = "strict") -> list[str]:
        if not self.data.all():
            return [self.data[start:end].tobytes().decode(errors=errors) for start, end in pairwise(self.offsets)]
        return np.insert(self.data, self.offsets[1:], 0).tobytes().decode(errors=errors).split("\0")[:-1]
