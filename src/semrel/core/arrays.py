"""Array types, and the few NumPy idioms that semrel repeats."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Arrays = Mapping[str, Array]

_Value = TypeVar("_Value")


def frozen(values: ArrayLike, dtype: DTypeLike | None = None) -> Array:
    """A contiguous, read-only view.

    Numba compiles a kernel again for every mix of writable and read-only arguments. Stored arrays are
    read-only, so whatever may stand in for one is frozen too.
    """
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


def offsets_of(lengths: ArrayLike) -> Array:
    """Where each of several consecutive runs starts, followed by where the last one ends."""
    lengths = np.asarray(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def spans(offsets: Array, runs: Array) -> tuple[Array, Array]:
    """The chosen runs laid end to end: their new offsets, and the old position of each element."""
    starts = offsets[runs]
    lengths = offsets[1:][runs] - starts
    packed = offsets_of(lengths)
    return packed, np.arange(packed[-1]) + (starts - packed[:-1]).repeat(lengths)


def with_room(array: Array, size: int) -> Array:
    """The array itself if it holds `size` elements, else a copy with room to grow."""
    if size <= len(array):
        return array
    larger = np.empty((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def prefixed(prefix: str, named: Mapping[str, _Value]) -> dict[str, _Value]:
    return {f"{prefix}.{name}": value for name, value in named.items()}


def section(arrays: Arrays, prefix: str) -> dict[str, Array]:
    """The inverse of `prefixed`."""
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
