"""Merging sparse rows: a word's senses into one row, or a text's words."""

import threading

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from semrel.core.arrays import Array, offsets_of
from semrel.core.kernels import kernel
from semrel.core.sparse import Rows

_workspace = threading.local()


def merge(mix: Rows, rows: Rows, width: int, *, minimum: bool = False) -> Rows:
    """Output row i joins the rows that mix[i] names, each times its weight there, and is sorted.

    Values in one column add up or, with `minimum`, the least one stays.
    """
    room = offsets_of(rows.offsets[1:][mix.ids] - rows.offsets[mix.ids])[mix.offsets]
    size = np.minimum(room[1:] - room[:-1], width).sum()
    offsets, ids, values = np.zeros(len(mix) + 1, np.int64), np.empty(size, np.uint32), np.empty(size)
    _merge(*mix.parts, *rows.parts, minimum, *_buffers(width), offsets, ids, values)
    return Rows.of(offsets, ids[: offsets[-1]], values[: offsets[-1]])


def _buffers(width: int) -> tuple[Array, Array, Array]:
    """This thread's dense row, a bit for each column in use, and a bit for each 64 of those."""
    if getattr(_workspace, "width", -1) < width:
        _workspace.width = width
        _workspace.buffers = (
            np.empty(width),
            *(np.zeros((width >> bits) + 1, np.uint64) for bits in (6, 12)),
        )
    dense, columns, groups = _workspace.buffers
    return dense, columns, groups[: (width >> 12) + 1]


@kernel
def _merge(
    mix_offsets: Array,
    mix_ids: Array,
    weights: Array,
    offsets: Array,
    ids: Array,
    values: Array,
    minimum: bool,
    dense: Array,
    columns: Array,
    groups: Array,
    out_offsets: Array,
    out_ids: Array,
    out_values: Array,
) -> None:
    one = np.uint64(1)
    size = 0
    for row in range(len(mix_offsets) - 1):
        for part in range(mix_offsets[row], mix_offsets[row + 1]):
            for entry in range(offsets[mix_ids[part]], offsets[mix_ids[part] + 1]):
                column, value = ids[entry], weights[part] * values[entry]
                bit = one << np.uint64(column & 63)
                if columns[column >> 6] & bit:
                    value = min(value, dense[column]) if minimum else value + dense[column]
                dense[column] = value
                columns[column >> 6] |= bit
                groups[column >> 12] |= one << np.uint64((column >> 6) & 63)
        # Reading the bits back yields the columns in order, with no sort, and leaves the buffers clear.
        for group in range(len(groups)):
            while groups[group]:
                word = 64 * group + np.int64(trailing_zeros(groups[group]))
                groups[group] &= groups[group] - one
                while columns[word]:
                    found = 64 * word + np.int64(trailing_zeros(columns[word]))
                    columns[word] &= columns[word] - one
                    out_ids[size], out_values[size] = found, dense[found]
                    size += 1
        out_offsets[row + 1] = size
