"""Sparse rows: the form of every index, graph and encoded input."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from semrel.core.arrays import Array, Arrays, frozen, offsets_of
from semrel.core.kernels import in_slices, kernel

# Below this many entries a second thread costs more than it saves.
THREAD_GRAIN = 200_000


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

    def take(self, rows: Array) -> "Rows":
        starts = self.offsets[rows]
        offsets = offsets_of(self.offsets[1:][rows] - starts)
        ids, values = np.empty(offsets[-1], np.uint32), np.empty(offsets[-1], self.values.dtype)
        _copy_rows(starts, self.ids, self.values, offsets, ids, values)
        return Rows.of(offsets, ids, values)

    def where(self, keep: Array) -> "Rows":
        """The same rows, with only the entries that `keep` marks."""
        return Rows.of(offsets_of(keep)[self.offsets], self.ids[keep], self.values[keep])

    def replacing(self, rows: Sequence[int], replacements: "Rows") -> "Rows":
        if len(rows) == len(self):
            return replacements
        order = np.arange(len(self))
        order[rows] = len(self) + np.arange(len(rows))
        return Rows.stack([self, replacements]).take(order)

    def transpose(self, width: int) -> "Rows":
        """One row per column. Each comes out sorted."""
        counts = np.zeros(width, np.int64)
        _count_columns(self.ids, counts)
        offsets = offsets_of(counts)
        cursors = offsets[:-1].copy()
        ids, values = np.empty_like(self.ids), np.empty_like(self.values)
        _scatter_columns(*self.parts, cursors, ids, values)
        return Rows.of(offsets, ids, values)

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
def _copy_rows(starts: Array, ids: Array, values: Array, offsets: Array, out_ids: Array, out_values: Array) -> None:
    for row, start in enumerate(starts):
        for entry in range(offsets[row + 1] - offsets[row]):
            out_ids[offsets[row] + entry], out_values[offsets[row] + entry] = ids[start + entry], values[start + entry]


@kernel
def _count_columns(ids: Array, counts: Array) -> None:
    for column in ids:
        counts[column] += 1


@kernel
def _scatter_columns(
    offsets: Array, ids: Array, values: Array, cursors: Array, out_ids: Array, out_values: Array
) -> None:
    for row in range(len(offsets) - 1):
        for entry in range(offsets[row], offsets[row + 1]):
            at = cursors[ids[entry]]
            out_ids[at], out_values[at] = row, values[entry]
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
