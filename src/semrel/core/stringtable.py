"""An exact hash table over strings, which can be stored and mapped.

Each string has a key of two 64-bit words. Under 16 bytes the key is the string itself, so that one comparison with
no branch on the length settles nearly every look-up. Stored tables depend on the key and the hash: changing either
changes the store's format.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from semrel.core.arrays import Array, Arrays, frozen, with_room
from semrel.core.kernels import inline, kernel
from semrel.core.strings import Strings, utf8

Table = tuple[Array, Array, Array, Array]  # slots, keys, and the strings' offsets and data

MISSING = -1
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# By how many of eight bytes are text, a mask that fills the rest with 0xFF, which UTF-8 never uses.
_PADDING = np.array([(1 << 64) - (1 << 8 * count) for count in range(9)], np.uint64)


def _readable(text: Array) -> Array:
    """The kernels read eight bytes at a time, so a shorter array is padded."""
    return text if len(text) >= 8 else np.frombuffer(text.tobytes().ljust(8), np.uint8)


def keys_of(strings: Strings) -> Array:
    keys = np.empty((len(strings), 2), np.uint64)
    _keys_of(strings.offsets, _readable(strings.data), keys)
    return keys


def scrambled(strings: Strings) -> Array:
    """A hash that has nothing in common with the table's own."""
    keys, multiplier = keys_of(strings), np.uint64(0xD6E8FEB86659FD93)
    digests = (keys[:, 0] * multiplier + keys[:, 1]) * multiplier
    return np.asarray((digests ^ digests >> 29) * multiplier)


def table_size(count: int) -> int:
    return 1 << max(4, (2 * count).bit_length())


def home_slots(keys: Array, size: int) -> Array:
    """Where the look-up of each key starts. It goes on upwards, round the end, to the first free slot."""
    homes = np.empty(len(keys), np.int64)
    _home_slots(keys, size, homes)
    return homes


class StringTable:
    """Distinct strings, numbered, with look-up by string."""

    def __init__(self, strings: Strings, slots: Array, keys: Array) -> None:
        self.strings = strings
        self.parts = (frozen(slots), frozen(keys), strings.offsets, strings.data)

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "StringTable":
        return cls(Strings.stored(arrays, name), arrays[f"{name}.slots"], arrays[f"{name}.keys"])

    @classmethod
    def of(cls, distinct: Iterable[str]) -> "StringTable":
        interner = Interner()
        interner.add(Strings.of(distinct))
        return interner.table()

    def arrays(self, name: str) -> dict[str, Array]:
        return {**self.strings.arrays(name), f"{name}.slots": self.parts[0], f"{name}.keys": self.parts[1]}

    def __len__(self) -> int:
        return len(self.strings)

    def find(self, string: str) -> int:
        """The string's number, or MISSING."""
        text = utf8(string)
        return find(*self.parts, np.frombuffer(text.ljust(8), np.uint8), 0, len(text))

    def find_all(self, strings: Sequence[str]) -> Array:
        if len(strings) < 8:
            return np.array([self.find(string) for string in strings], np.int64)
        return self.find_packed(Strings.of(strings))

    def find_packed(self, packed: Strings) -> Array:
        numbers = np.empty(len(packed), np.int64)
        _find_all(*self.parts, packed.offsets, _readable(packed.data), numbers)
        return numbers


class Interner:
    """Numbers strings in order of first appearance."""

    def __init__(self, expected: int = 0) -> None:
        self.count = 0
        self._offsets, self._data = np.zeros(1, np.int64), np.empty(0, np.uint8)
        self._keys = np.empty((0, 2), np.uint64)
        self._resize(table_size(expected))

    def _resize(self, slots: int) -> None:
        self._slots = np.full(slots, MISSING, np.int32)
        self._keys, self._offsets = with_room(self._keys, slots // 2), with_room(self._offsets, slots // 2 + 1)
        _rehash(self._slots, self._keys, self.count)

    def add(self, strings: Strings) -> Array:
        numbers = np.empty(len(strings), np.uint32)
        self.run(_intern_all, strings, numbers)
        return numbers

    def run(self, work: Callable[..., tuple[int, int]], strings: Strings, *arguments: Array) -> None:
        """Run a kernel that calls `intern` on parts of `strings`, and let it go on whenever the table has grown.

        It takes the table, its count, the strings' offsets and data, how many are done, and `arguments`.
        It returns how many are done, and the new count.
        """
        self._data = with_room(self._data, self._offsets[self.count] + len(strings.data))
        done = 0
        while True:
            table = (self._slots, self._keys, self._offsets, self._data)
            done, self.count = work(table, self.count, strings.offsets, _readable(strings.data), done, *arguments)
            if done == len(strings):
                return
            self._resize(2 * len(self._slots))

    def strings(self) -> Strings:
        return Strings(self._offsets[: self.count + 1], self._data[: self._offsets[self.count]])

    def table(self) -> StringTable:
        return StringTable(self.strings(), self._slots, self._keys[: self.count])


@inline
def _eight_bytes(text: Array, start: int, end: int) -> np.uint64:
    """Up to eight bytes of text[start:end], padded, as one number."""
    at = min(start, len(text) - 8)
    word = np.uint64(0)
    for byte in range(8):  # a fixed count of unsigned indexes lets LLVM fuse these into one load
        word |= np.uint64(text[np.uint64(at) + np.uint64(byte)]) << np.uint64(8 * byte)
    padding = np.uint64(_PADDING[np.uint64(max(min(end - start, 8), 0))])
    return (word >> np.uint64(8 * (start - at) & 63)) | padding


@inline
def _key(text: Array, start: int, end: int) -> tuple[np.uint64, np.uint64]:
    tail = _eight_bytes(text, start + 8, end)
    for at in range(start + 16, end + 1, 8):
        # The top bit stays clear, so that a long string's key is never a short one's.
        tail = (((tail ^ (tail >> np.uint64(29))) * _MULTIPLIER) ^ _eight_bytes(text, at, end)) >> np.uint64(1)
    return _eight_bytes(text, start, end), tail


@inline
def _first_slot(size: int, head: np.uint64, tail: np.uint64) -> np.uint64:
    digest = (head * _MULTIPLIER + tail) * _MULTIPLIER
    return (((digest ^ (digest >> np.uint64(32))) * _MULTIPLIER) >> np.uint64(32)) & np.uint64(size - 1)


@inline
def _slot(slots: Array, keys: Array, offsets: Array, data: Array, text: Array, start: int, end: int) -> np.uint64:
    """The slot that holds text[start:end], or the free one where it belongs."""
    head, tail = _key(text, start, end)
    slot = _first_slot(len(slots), head, tail)
    while slots[slot] != MISSING:
        number = np.uint64(slots[slot])
        if (keys[number, 0] == head) & (keys[number, 1] == tail) and (
            end - start < 16 or _equal(data[offsets[number] : offsets[number + np.uint64(1)]], text[start:end])
        ):
            break
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@inline
def _equal(first: Array, second: Array) -> bool:
    at = 0
    while at < min(len(first), len(second)) and first[at] == second[at]:
        at += 1
    return at == len(first) == len(second)


@kernel
def find(slots: Array, keys: Array, offsets: Array, data: Array, text: Array, start: int, end: int) -> int:
    """The number of text[start:end] in a table's `parts`, or MISSING. `text` has at least eight bytes."""
    number: int = slots[_slot(slots, keys, offsets, data, text, start, end)]
    return number


@kernel
def _find_all(slots: Array, keys: Array, offsets: Array, data: Array, bounds: Array, text: Array, out: Array) -> None:
    for index in range(len(out)):
        out[index] = find(slots, keys, offsets, data, text, bounds[index], bounds[index + 1])


@inline
def intern(table: Table, count: int, text: Array, start: int, end: int) -> int:
    """The number of text[start:end]: `count` if it is new, and MISSING if the table is too full to take it."""
    slots, keys = table[0], table[1]
    if end - start < 16:  # by far the commonest case, kept apart so that the caller's loop stays small
        head, tail = _key(text, start, end)
        number: int = slots[_first_slot(len(slots), head, tail)]
        if number != MISSING and (keys[np.uint32(number), 0] == head) & (keys[np.uint32(number), 1] == tail):
            return number
    return _find_or_add(table, count, text, start, end)


@kernel
def _find_or_add(table: Table, count: int, text: Array, start: int, end: int) -> int:
    slots, keys, offsets, data = table
    slot = _slot(slots, keys, offsets, data, text, start, end)
    if slots[slot] == MISSING and 2 * count < len(slots):
        slots[slot] = count
        keys[count, 0], keys[count, 1] = _key(text, start, end)
        offsets[count + 1] = offsets[count] + end - start
        copy = data[offsets[count] :]
        for place, byte in enumerate(text[start:end]):
            copy[place] = byte
    number: int = slots[slot]
    return number


@kernel
def _intern_all(table: Table, count: int, bounds: Array, text: Array, done: int, numbers: Array) -> tuple[int, int]:
    slots, keys = table[0], table[1]
    for index in range(done, len(numbers)):
        if index % 64 == 0:
            # Look ahead in a loop with no branch, so that the cache misses of a large table overlap.
            for ahead in range(index, min(index + 64, len(numbers))):
                head, tail = _key(text, bounds[ahead], bounds[ahead + 1])
                numbers[ahead] = slots[_first_slot(len(slots), head, tail)]
            for ahead in range(index, min(index + 64, len(numbers))):
                numbers[ahead] = keys[min(numbers[ahead], len(keys) - 1), 0]
        number = numbers[index] = intern(table, count, text, bounds[index], bounds[index + 1])
        if number == MISSING:
            return index, count
        count += number == count
    return len(numbers), count


@kernel
def _rehash(slots: Array, keys: Array, count: int) -> None:
    for number in range(count):
        slot = _first_slot(len(slots), keys[number, 0], keys[number, 1])
        while slots[slot] != MISSING:
            slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
        slots[slot] = number


@kernel
def _keys_of(bounds: Array, text: Array, keys: Array) -> None:
    for index in range(len(keys)):
        keys[index, 0], keys[index, 1] = _key(text, bounds[index], bounds[index + 1])


@kernel
def _home_slots(keys: Array, size: int, homes: Array) -> None:
    for index in range(len(keys)):
        homes[index] = _first_slot(size, keys[index, 0], keys[index, 1])
