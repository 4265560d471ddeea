"""Finding the repeated objects of a long list by their addresses.

A large batch mostly names a few thousand strings again and again, and merely iterating over it in Python takes
several times as long as scoring it. This kernel holds the GIL, uses only CPython's stable ABI, and changes no object.
"""

from typing import Any

import numba
import numpy as np
from numba.types import ExternalFunction, intp, void

from semrel.core.arrays import Array

_list_item = ExternalFunction("PyList_GetItem", intp(intp, intp))
_tuple_size = ExternalFunction("PyTuple_Size", intp(intp))
_tuple_item = ExternalFunction("PyTuple_GetItem", intp(intp, intp))
_clear_error = ExternalFunction("PyErr_Clear", void())

_SHORTEST = 50_000  # a shorter list is not worth loading the kernel for
_MEMO_BITS = 17


def without_repeats(listed: list[Any], *, pairs: bool) -> tuple[list[Any], Array] | None:
    """Objects, nearly all distinct, and the place among them of each item or, with `pairs`, of each side.

    The places of all left sides come first. None if there is little to gain, or if a pair is no tuple of two.
    """
    if len(listed) < _SHORTEST:
        return None
    places = np.empty((1 + pairs, len(listed)), np.int64)
    firsts = np.empty((places.size // 4, 2), np.int64)
    count = _find_repeats(id(listed), np.zeros((1 << _MEMO_BITS, 2), np.int64), places, firsts)
    if count < 0:
        return None
    items, sides = firsts[:count].T.tolist()
    found = map(listed.__getitem__, items)
    return list(map(tuple.__getitem__, found, sides) if pairs else found), places.ravel()


@numba.njit(cache=True, _nrt=False)  # type: ignore[untyped-decorator]
def _find_repeats(listed: int, memo: Array, places: Array, firsts: Array) -> int:
    """The memo holds (address, place) in two slots per hash, and forgets on a third: that only costs a repeat."""
    count, in_pairs = 0, len(places) == 2
    for index in range(places.shape[1]):
        item = _list_item(listed, index)
        if item == 0 or (in_pairs and _tuple_size(item) != 2):
            _clear_error()
            return -1
        for side in range(len(places)):
            address = _tuple_item(item, side) if in_pairs else item
            slot = (address * 0x1E3779B97F4A7C15 >> 40) & (len(memo) - 1)
            slot ^= (memo[slot, 0] != address) & (memo[slot, 0] != 0)
            if memo[slot, 0] != address:
                if count == len(firsts):
                    return -1
                memo[slot, 0], memo[slot, 1] = address, count
                firsts[count, 0], firsts[count, 1] = index, side
                count += 1
            places[side, index] = memo[slot, 1]
    return count
