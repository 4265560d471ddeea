"""A bounded cache of encoded inputs, held as one block of rows so that kernels use it in place."""

import threading
from collections.abc import Callable
from itertools import repeat
from typing import NamedTuple

import numpy as np

from semrel.core.arrays import Array, Floats, with_room
from semrel.core.sparse import Rows

# What a query costs besides its row, in entries of 12 bytes: its place in the dictionary, and its text.
ROW_OVERHEAD = 12


class Encoded(NamedTuple):
    """A row for each input, and the few numbers about that row which the measure's formula needs."""

    rows: Rows
    features: Floats

    def take(self, places: Array) -> "Encoded":
        return Encoded(self.rows.take(places), self.features[places])


class Shelf:
    """Rows are only ever added, and `encoded` is updated before `places`, so readers need no lock."""

    def __init__(self, queries: list[str], first: Encoded) -> None:
        self.encoded = first
        self.places = dict(zip(queries, range(len(queries)), strict=True))
        self.size = _size(queries, first)
        self._buffers = [*first.rows.parts, first.features]

    def add(self, queries: list[str], more: Encoded, room: int) -> None:
        count, entries = len(self.encoded.rows), len(self.encoded.rows.ids)
        starts = (count + 1, entries, entries, count)
        added = (more.rows.offsets[1:] + entries, more.rows.ids, more.rows.values, more.features)
        # Untouched pages cost nothing, so taking all the room at once spares every later copy.
        reserved = (0, room, room, 0)
        filled = []
        for place, (start, new, least) in enumerate(zip(starts, added, reserved, strict=True)):
            if len(new):
                self._buffers[place] = with_room(self._buffers[place], max(start + len(new), least))
                self._buffers[place][start : start + len(new)] = new
            filled.append(self._buffers[place][: start + len(new)])
        self.encoded = Encoded(Rows.of(*filled[:3]), filled[3])
        self.places.update(zip(queries, range(count, count + len(queries)), strict=True))
        self.size += _size(queries, more)


def _size(queries: list[str], encoded: Encoded) -> int:
    return len(encoded.rows.ids) + ROW_OVERHEAD * len(queries) + sum(map(len, queries)) // 12


class RowCache:
    """Holds about `room` entries. When full, it starts afresh with the rows of the request at hand."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.shelf = Shelf([], Encoded(Rows.from_dicts([]), np.empty((0, 0))))
        self._lock = threading.Lock()

    def get(self, queries: list[str], encode: Callable[[list[str]], Encoded]) -> tuple[Encoded, Array]:
        """Rows that include the queries', and the place of each query among them."""
        shelf = self.shelf
        places = _places(shelf, queries)
        if missing := list(dict.fromkeys(map(queries.__getitem__, np.flatnonzero(places < 0).tolist()))):
            encoded = encode(missing)
            with self._lock:
                if shelf.places and shelf.size + _size(missing, encoded) <= self.room:
                    shelf.add(missing, encoded, self.room)
                else:
                    held = list(dict.fromkeys(map(queries.__getitem__, np.flatnonzero(places >= 0).tolist())))
                    old, shelf = shelf, Shelf(missing, encoded)
                    if held:
                        shelf.add(held, old.encoded.take(_places(old, held)), 0)
                    self.shelf = shelf
            places = _places(shelf, queries)
        return shelf.encoded, places


def _places(shelf: Shelf, queries: list[str]) -> Array:
    return np.fromiter(map(shelf.places.get, queries, repeat(-1)), np.int64, len(queries))
