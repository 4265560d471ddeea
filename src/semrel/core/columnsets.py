"""A dense row with a bit for each column in use, and a bit for each 64 of those.

Reading the bits back yields the columns in order, with no sort, and leaves the set empty for the next row.
"""

import threading

import numpy as np

from semrel.core.arrays import Array
from semrel.core.kernels import inline

ONE = np.uint64(1)
_workspace = threading.local()


def column_set(width: int) -> tuple[Array, Array, Array]:
    """This thread's dense row, column bits and group bits."""
    if getattr(_workspace, "width", -1) < width:
        _workspace.width = width
        _workspace.buffers = (
            np.empty(width),
            *(np.zeros((width >> bits) + 1, np.uint64) for bits in (6, 12)),
        )
    dense, columns, groups = _workspace.buffers
    return dense, columns, groups[: (width >> 12) + 1]


@inline
def put(dense: Array, columns: Array, groups: Array, column: np.uint32, value: float, minimum: bool) -> None:
    """Add to a column's value or, with `minimum`, keep the lesser one."""
    bit = ONE << np.uint64(column & 63)
    if columns[column >> 6] & bit:
        value = min(value, dense[column]) if minimum else value + dense[column]
    dense[column] = value
    columns[column >> 6] |= bit
    groups[column >> 12] |= ONE << np.uint64((column >> 6) & 63)
