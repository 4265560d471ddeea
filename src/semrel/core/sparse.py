"""Sparse rows: the form of every index, graph and encoded input."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from semrel.core.arrays import Array, Arrays, Sliceables, blocks_of, frozen, offsets_of
from semrel.core.kernels import in_slices, kernel

# Below this many entries a second thread costs more than it saves.
THREAD_GRAIN = 200_000
BLOCK_ENTRIES = 1 << 20


@dataclass(frozen=True, slots=True, eq=False)
class Rows:
    """Row i holds the columns ids[offsets[i] : offsets[i + 1]], each with its value."""

    offsets: Array
    ids: Array
    values: Array

    @classmethod
    def of(cls, offsets: ArrayLike, ids: ArrayLike, values: ArrayLike) -> "Rows":
        return cls(frozen(offsets, np.int64), frozen(ids, np.uint32), frozen(values))

    @classmethod
    def from_dicts(cls, rows: Sequence[dict[int, float]]) -> "Rows":
        ids = np.fromiter(chain.from_iterable(rows), np.uint32)
        values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
        return cls.of(offsets_of([len(row) for row in rows]), ids, values)

    @classmethod
    def from_entries(cls, rows: Array, ids: Array, values: Array, height: int) -> "Rows":
        """Group entries by row, keeping their order within each."""
        order = np.argsort(rows, kind="stable")
        return cls.of(offsets_of(np.bincount(rows, minlength=height)), ids[order], values[order])

    @classmethod
    def from_edges(cls, rows: Array, ids: Array, height: int) -> "Rows":
        """Sorted rows of the distinct entries, each with the value 1."""
        edges = rows.astype(np.int64) << 32 | ids
        edges.sort()
        edges = edges[np.diff(edges, prepend=-1) > 0]
        offsets = offsets_of(np.bincount(edges >> 32, minlength=height))
        return cls.of(offsets, edges.astype(np.uint32), np.ones(len(edges), np.uint8))

    @classmethod
    def picking(cls, ids: Array) -> "Rows":
        """One row for each id, holding that id with the value 1."""
        return cls.of(np.arange(len(ids) + 1), ids, np.ones(len(ids)))

    @classmethod
    def stack(cls, parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        return cls.of(
            offsets_of(np.concatenate([part.lengths() for part in parts])),
            np.concatenate([part.ids for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    @classmethod
    def stored(cls, arrays: Arrays, name: str) -> "Rows":
        return cls.of(arrays[f"{name}.offsets"], arrays[f"{name}.ids"], arrays[f"{name}.values"])

    @classmethod
    def read(cls, arrays: Sliceables, name: str, start: int, stop: int) -> "Rows":
        offsets = arrays[f"{name}.offsets"][start : stop + 1]
        entries = slice(offsets[0], offsets[-1])
        return cls.of(offsets - offsets[0], arrays[f"{name}.ids"][entries], arrays[f"{name}.values"][entries])

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.offsets": self.offsets, f"{name}.ids": self.ids, f"{name}.values": self.values}

    @property
    def parts(self) -> tuple[Array, Array, Array]:
        """The arrays, as kernels take them."""
        return self.offsets, self.ids, self.values

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> tuple[Array, Array]:
        entries = slice(self.offsets[row], self.offsets[row + 1])
        return self.ids[entries], self.values[entries]

    def lengths(self) -> Array:
        return self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Array:
        """The row of each entry."""
        return np.arange(len(self)).repeat(self.lengths())

    def with_values(self, values: ArrayLike) -> "Rows":
        return Rows(self.offsets, self.ids, frozen(values))

    def slice(self, start: int, stop: int) -> "Rows":
        offsets = self.offsets[start : stop + 1]
        entries = slice(offsets[0], offsets[-1])
        return Rows.of(offsets - offsets[0], self.ids[entries], self.values[entries])

    def blocks(self) -> Iterator[tuple[int, "Rows"]]:
        """Each with the number of its first row."""
        return ((start, self.slice(start, stop)) for start, stop in blocks_of(self.offsets, BLOCK_ENTRIES))

    def places_of(self, column: int) -> Array:
        """Of sorted rows: where each has its first entry from that column on."""
        places = np.empty(len(self), np.int64)
        _places_of(self.offsets, self.ids, column, places)
        return frozen(places)

    def take(self, rows: Array) -> "Rows":
        starts = self.offsets[rows]
        offsets = offsets_of(self.offsets[1:][rows] - starts)
        ids, values = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], self.values.dtype)
        copy_runs(starts, self.ids, offsets, ids)
        copy_runs(starts, self.values, offsets, values)
        return Rows.of(offsets, ids, values)

    def where(self, keep: Array) -> "Rows":
        """The same rows, with only the entries that `keep` marks."""
        return Rows.of(offsets_of(keep)[self.offsets], self.ids[keep], self.values[keep])

    def heaviest(self, count: int) -> "Rows":
        """With only each row's `count` largest values."""
        keep = np.ones(len(self.ids), bool)
        for row in np.flatnonzero(self.lengths() > count).tolist():
            values = self[row][1]
            is_light = values < (least := np.partition(values, -count)[-count])
            is_light[np.flatnonzero(values == least)[count - np.count_nonzero(values > least) :]] = True
            keep[self.offsets[row] : self.offsets[row + 1]] = ~is_light
        return self.where(keep)

    def replacing(self, rows: Sequence[int], replacements: "Rows") -> "Rows":
        if len(rows) == len(self):
            return replacements
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return Rows.stack([self, replacements]).take(order)

    def joined(self, rows: "Rows") -> "Rows":
        """Row i holds, end to end, those of `rows` that this row i names."""
        taken = rows.take(self.ids)
        return Rows.of(taken.offsets[self.offsets], taken.ids, taken.values)

    def count_columns(self, counts: Array) -> Array:
        """Add each column's number of entries to `counts`."""
        _count_columns(self.ids, counts)
        return counts

    def transpose(self, width: int, order: Array | None = None, first: int = 0) -> "Rows":
        """One row per column, in any `order`. Each comes out sorted, with these rows numbered from `first`."""
        counts, columns = self.count_columns(np.zeros(width, np.int64)), slice(None) if order is None else order
        offsets, cursors = offsets_of(counts[columns]), counts
        cursors[columns] = offsets[:-1]
        ids, values = np.empty_like(self.ids), np.empty_like(self.values)
        _scatter_columns(*self.parts, first, cursors, ids, values)
        return Rows.of(offsets, ids, values)

    def undirected(self) -> "Rows":
        """Of a graph: each edge in both directions."""
        owners = self.owners()
        return Rows.from_edges(np.concatenate([owners, self.ids]), np.concatenate([self.ids, owners]), len(self))

    def reachable(self, start: int) -> Array:
        """Of a graph: `start` and all that it leads to, the nearest first."""
        levels, is_seen = [np.array([start])], np.zeros(len(self), bool)
        while len(levels[-1]):
            is_seen[levels[-1]] = True
            reached = self.take(levels[-1]).ids
            levels.append(np.unique(reached[~is_seen[reached]]))
        return np.concatenate(levels)

    def matrix(self, width: int) -> Any:
        """As SciPy's `csr_array`. Products of these are a peak of memory, so its types are narrow."""
        from scipy.sparse import csr_array

        index = np.int32 if max(len(self.ids), width) < 2**31 else np.int64
        parts = self.values.astype(np.float32), self.ids.astype(index), self.offsets.astype(index)
        return csr_array(parts, shape=(len(self), width))

    def totals(self) -> Array:
        """For each row: its largest value, the sum of its values, and the sum of their squares."""
        totals = np.zeros((len(self), 3))
        in_slices(
            lambda rows: _total(self.offsets[rows.start :], self.values, totals[rows]),
            len(self),
            grain=rows_per_thread(self.offsets),
        )
        return totals


def rows_per_thread(offsets: Array) -> int:
    return 1 + THREAD_GRAIN * len(offsets) // (int(offsets[-1]) + 1)


@kernel
def copy_runs(starts: Array, source: Array, offsets: Array, out: Array) -> None:
    for run, start in enumerate(starts):
        target = out[offsets[run] : offsets[run + 1]]
        for place, element in enumerate(source[start : start + len(target)]):
            target[place] = element


@kernel
def _places_of(offsets: Array, ids: Array, column: int, places: Array) -> None:
    for row in range(len(places)):
        places[row] = offsets[row] + np.searchsorted(ids[offsets[row] : offsets[row + 1]], column)


@kernel
def _count_columns(ids: Array, counts: Array) -> None:
    for column in ids:
        counts[column] += 1


@kernel
def _scatter_columns(
    offsets: Array, ids: Array, values: Array, first: int, cursors: Array, out_ids: Array, out_values: Array
) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            at = cursors[ids[entry]]
            out_ids[at], out_values[at] = first + row, values[entry]
            cursors[ids[entry]] = at + 1


@kernel
def _total(offsets: Array, values: Array, totals: Array) -> None:
    for row in range(len(totals)):
        largest = total = squares = 0.0
        for stored in values[offsets[row] : offsets[row + 1]]:
            value = 1.0 * stored
            largest = max(largest, value)
            total += value
            squares += value * value
        totals[row, 0], totals[row, 1], totals[row, 2] = largest, total, squares
