"""Many strings as two arrays, and an exact hash table over them. Both can be stored and mapped."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from semrel.core.arrays import Array, Arrays, frozen, offsets_of, spans, with_room
from semrel.core.kernels import inline, kernel

MISSING = -1


def _utf8(string: str) -> bytes:
    return string.encode("utf-8", "replace")


class Strings:
    """A read-only list of strings, packed as UTF-8."""

    def __init__(self, offsets: Array, data: Array) -> None:
        self.offsets = frozen(offsets, np.int64)
        self.data = frozen(data, np.uint8)

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        strings = list(strings)
        joined = "".join(strings)
        lengths = map(len, strings if joined.isascii() else map(_utf8, strings))
        offsets = offsets_of(np.fromiter(lengths, np.int64, len(strings)))
        return cls(offsets, np.frombuffer(_utf8(joined), np.uint8))

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "Strings":
        return cls(arrays[f"{name}.offsets"], arrays[f"{name}.data"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.offsets": self.offsets, f"{name}.data": self.data}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def slice(self, start: int, stop: int) -> "Strings":
        offsets = self.offsets[start : stop + 1]
        return Strings(offsets - offsets[0], self.data[offsets[0] : offsets[-1]])

    def take(self, indices: Array) -> "Strings":
        offsets, positions = spans(self.offsets, indices)
        return Strings(offsets, self.data[positions])

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:end].decode() for start, end in pairwise(self.offsets.tolist())]


class StringTable:
    """Distinct strings, numbered, with look-up by string."""

    def __init__(self, strings: Strings, slots: Array) -> None:
        self.strings = strings
        self._table = (frozen(slots), strings.offsets, strings.data)

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "StringTable":
        return cls(Strings.stored(arrays, name), arrays[f"{name}.slots"])

    def arrays(self, name: str) -> dict[str, Array]:
        return {**self.strings.arrays(name), f"{name}.slots": self._table[0]}

    def __len__(self) -> int:
        return len(self.strings)

    def find(self, string: str) -> int:
        """The string's number, or MISSING."""
        return _find(*self._table, np.frombuffer(_utf8(string), np.uint8))

    def find_all(self, strings: Sequence[str]) -> Array:
        if len(strings) < 4:
            return np.array([self.find(string) for string in strings], np.int64)
        packed = Strings.of(strings)
        numbers = np.empty(len(packed), np.int64)
        _find_all(*self._table, packed.offsets, packed.data, numbers)
        return numbers


class Interner:
    """Numbers strings in order of first appearance."""

    def __init__(self, expected: int = 0) -> None:
        self.count = 0
        self._slots = np.full(1 << max(4, (2 * expected).bit_length()), MISSING, np.int32)
        self._offsets = np.zeros(len(self._slots) // 2 + 1, np.int64)
        self._data = np.empty(0, np.uint8)

    def add(self, strings: Strings) -> Array:
        return self.add_spans(strings.data, strings.offsets, 1)

    def add_spans(self, text: Array, bounds: Array, step: int) -> Array:
        """Number the strings text[bounds[step * i] : bounds[step * i + 1]]."""
        numbers = np.empty((len(bounds) - 2) // step + 1, np.uint32)
        self._data = with_room(self._data, self._offsets[self.count] + len(text))
        done = 0
        while True:
            done, self.count = _intern(
                self._slots, self._offsets, self._data, self.count, text, bounds, step, numbers, done
            )
            if done == len(numbers):
                return numbers
            self._slots = np.full(2 * len(self._slots), MISSING, np.int32)
            self._offsets = with_room(self._offsets, len(self._slots) // 2 + 1)
            _rehash(self._slots, self._offsets, self._data, self.count)

    def strings(self) -> Strings:
        return Strings(self._offsets[: self.count + 1], self._data[: self._offsets[self.count]])

    def table(self) -> StringTable:
        return StringTable(self.strings(), self._slots)


# Stored tables depend on the hash below: changing it changes the store's format.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_ALL_BITS = np.uint64(0xFFFFFFFFFFFFFFFF)


@inline
def _eight_bytes(text: Array, start: int, end: int) -> np.uint64:
    """Up to eight bytes of the non-empty text[start:end], as one number."""
    word = np.uint64(0)
    at = np.uint64(start)
    if start + 8 <= len(text):
        # A fixed count of unsigned indexes lets LLVM fuse these into one load.
        for byte in range(8):
            word |= np.uint64(text[at + np.uint64(byte)]) << np.uint64(8 * byte)
        return word & (_ALL_BITS >> np.uint64(8 * max(8 - (end - start), 0)))
    for byte in range(end - start):
        word |= np.uint64(text[start + byte]) << np.uint64(8 * byte)
    return word


@inline
def _slot(slots: Array, offsets: Array, data: Array, text: Array, start: int, end: int) -> np.uint64:
    """The slot that holds text[start:end], or the free one where it belongs."""
    length = end - start
    head = _eight_bytes(text, start, end) if length else np.uint64(0)
    digest = head * _MULTIPLIER
    at = start + 8
    while at < end:
        digest = (digest ^ (digest >> np.uint64(29)) ^ _eight_bytes(text, at, end)) * _MULTIPLIER
        at += 8
    mask = np.uint64(len(slots) - 1)
    slot = (((digest ^ (digest >> np.uint64(32))) * _MULTIPLIER) >> np.uint64(32)) & mask
    while slots[slot] != MISSING:
        number = np.uint64(slots[slot])
        first, last = offsets[number], offsets[number + np.uint64(1)]
        if last - first == length and (length == 0 or _eight_bytes(data, first, last) == head):
            at = 8
            while at < length and _eight_bytes(data, first + at, last) == _eight_bytes(text, start + at, end):
                at += 8
            if at >= length:
                break
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _find(slots: Array, offsets: Array, data: Array, text: Array) -> int:
    number: int = slots[_slot(slots, offsets, data, text, 0, len(text))]
    return number


@kernel
def _find_all(slots: Array, offsets: Array, data: Array, bounds: Array, text: Array, numbers: Array) -> None:
    for index in range(len(numbers)):
        numbers[index] = _find(slots, offsets, data, text[bounds[index] : bounds[index + 1]])


@kernel
def _intern(
    slots: Array,
    offsets: Array,
    data: Array,
    count: int,
    text: Array,
    bounds: Array,
    step: int,
    numbers: Array,
    done: int,
) -> tuple[int, int]:
    """Go on from string `done` until all are numbered or the table is half full."""
    for index in range(done, len(numbers)):
        start, end = bounds[step * index], bounds[step * index + 1]
        slot = _slot(slots, offsets, data, text, start, end)
        if slots[slot] == MISSING:
            if 2 * count >= len(slots):
                return index, count
            for byte in range(end - start):
                data[offsets[count] + byte] = text[start + byte]
            offsets[count + 1] = offsets[count] + end - start
            slots[slot] = count
            count += 1
        numbers[index] = slots[slot]
    return len(numbers), count


@kernel
def _rehash(slots: Array, offsets: Array, data: Array, count: int) -> None:
    for number in range(count):
        slots[_slot(slots, offsets, data, data, offsets[number], offsets[number + 1])] = number
