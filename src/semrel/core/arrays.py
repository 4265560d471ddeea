"""Array types, and the few NumPy idioms that semrel repeats."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from semrel.core.mapping import release

Array = NDArray[Any]
Floats = NDArray[np.float64]
Arrays = Mapping[str, Array]

_Value = TypeVar("_Value")


class Sliceable(Protocol):
    """An array, in memory or on disk."""

    def __len__(self) -> int: ...

    def __getitem__(self, part: slice, /) -> Array: ...


Sliceables = Mapping[str, Sliceable]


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


def blocks_of(offsets: Array, most: int) -> Iterator[tuple[int, int]]:
    """Ranges of consecutive runs with at most `most` runs and elements, or else one run."""
    start = 0
    while start < len(offsets) - 1:
        window = offsets[start : start + most + 1]
        stop = start + max(int(np.searchsorted(window, window[0] + most, side="right")) - 1, 1)
        yield start, stop
        release()
        start = stop


def best_places(scores: Array, count: int) -> Array:
    """Those of the `count` highest scores and of their ties, in no order. NaN is never among them."""
    # Partitioning is slow among many ties, so the maxima of some stretches first rule out nearly all scores.
    maxima = (
        np.fmax.reduceat(scores, np.arange(0, len(scores), 1 + len(scores) // (8 * count))) if len(scores) else scores
    )
    maxima = np.sort(maxima[~np.isnan(maxima)])
    places = np.flatnonzero(scores >= (maxima[-count] if len(maxima) >= count else -np.inf))
    return places[scores[places] >= np.sort(scores[places])[-count]] if len(places) > count else places


def with_room(array: Array, size: int) -> Array:
    """The array itself if it holds `size` elements, else a copy with room to grow."""
    if size <= len(array):
        return array
    larger = np.empty((max(size, 2 * len(array)), *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


def prefixed(prefix: str, named: Mapping[str, _Value]) -> dict[str, _Value]:
    return {f"{prefix}.{name}": value for name, value in named.items()}


def section(arrays: Mapping[str, _Value], prefix: str) -> dict[str, _Value]:
    """The inverse of `prefixed`."""
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(f"{prefix}.")}
