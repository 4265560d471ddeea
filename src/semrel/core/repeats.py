"""Numbering the strings of a long list without iterating over it in Python.

That iteration would take several times as long as scoring the pairs does. This kernel holds the GIL, uses only
CPython's stable ABI, and changes no object.
"""

from typing import Any

import numpy as np
from numba.types import ExternalFunction, intc, intp, void

from semrel.core.arrays import Array
from semrel.core.kernels import compiled

_list_item = ExternalFunction("PyList_GetItem", intp(intp, intp))
_tuple_size = ExternalFunction("PyTuple_Size", intp(intp))
_tuple_item = ExternalFunction("PyTuple_GetItem", intp(intp, intp))
_string_length = ExternalFunction("PyUnicode_GetLength", intp(intp))
_compare_strings = ExternalFunction("PyUnicode_Compare", intc(intp, intp))
_hash = ExternalFunction("PyObject_Hash", intp(intp))
_clear_error = ExternalFunction("PyErr_Clear", void())

_SHORTEST = 20_000  # a shorter list is not worth loading the kernel for
_MOST_DISTINCT = 200_000
_SLOTS = 1 << 18


def number_strings(first: list[Any], second: list[Any] | None) -> tuple[list[str], Array] | None:
    """The distinct strings of a list of pairs, or of two aligned lists, and two rows of their places among those.

    None if the lists are short, have very many distinct strings, or hold anything but strings or tuples of two.
    """
    if len(first) < _SHORTEST:
        return None
    places = np.empty((2, len(first)), np.int64)
    known, firsts = np.empty((2, _MOST_DISTINCT, 2), np.int64)
    slots, recent = np.full((2, _SLOTS), -1, np.int32)
    count = _number(id(first), 0 if second is None else id(second), slots, recent, known, firsts, places)
    if count < 0:
        return None
    found = firsts[:count].tolist()
    if second is None:
        return [first[item][side] for item, side in found], places
    return [(second if side else first)[item] for item, side in found], places


@compiled
def _number(first: int, second: int, slots: Array, recent: Array, known: Array, firsts: Array, places: Array) -> int:
    """`known` gets each distinct string's address and hash, and `firsts` its item and side."""
    count = 0
    for index in range(places.shape[1]):
        item = _list_item(first, index)
        is_sound = item != 0 and (second != 0 or _tuple_size(item) == 2)
        for side in range(2):
            string = 0
            if is_sound:
                string = _tuple_item(item, side) if second == 0 else _list_item(second, index) if side else item
            # The very same object mostly comes again, and its address finds it without touching it.
            by_address = (string * 0x1E3779B97F4A7C15 >> 40) & (len(recent) - 1)
            if recent[by_address] >= 0 and known[recent[by_address], 0] == string:
                places[side, index] = recent[by_address]
                continue
            if string == 0 or _string_length(string) < 0 or count == len(known):
                _clear_error()
                return -1
            digest = _hash(string)
            slot = digest & (len(slots) - 1)
            while slots[slot] >= 0:
                if known[slots[slot], 1] == digest and _compare_strings(known[slots[slot], 0], string) == 0:
                    break
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0:
                slots[slot] = recent[by_address] = count
                known[count, 0], known[count, 1] = string, digest
                firsts[count, 0], firsts[count, 1] = index, side
                count += 1
            places[side, index] = slots[slot]
    return count
