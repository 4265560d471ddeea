"""Checking what callers pass as words, sequences and pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from semrel.core.arrays import Array
from semrel.errors import UsageError


def as_query(value: object) -> str:
    """A missing value reads as the empty text, which scores NaN."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and value != value):
        return ""
    raise UsageError(f"expected a word or a text as a string, not {type(value).__name__} {value!r:.40}")


def as_list(values: Iterable[Any], name: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise UsageError(f"{name} must be a sequence, not a bare string: write [{values!r:.40}]")
    if isinstance(values, list):
        return values
    if not isinstance(values, Iterable):
        raise UsageError(f"{name} must be a sequence, not {type(values).__name__}")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def as_queries(values: Iterable[str], name: str) -> list[str]:
    listed = as_list(values, name)
    return listed if set(map(type, listed)) <= {str} else list(map(as_query, listed))


def numbered_pairs(
    pairs: Iterable[Sequence[str]] | Iterable[str], right: Iterable[str] | None
) -> tuple[list[str], Array, Array]:
    """The distinct queries, and each pair as two places among them."""
    if right is None:
        listed = as_list(pairs, "pairs")
        kinds = set(map(type, listed))
        if any(issubclass(kind, str | bytes) or not hasattr(kind, "__len__") for kind in kinds) or set(
            map(len, listed)
        ) - {2}:
            raise UsageError("pairs must be a sequence of (left, right) pairs; or pass two sequences of words")
        queries, places = _numbered(chain.from_iterable(listed), 2 * len(listed))
        return queries, places[0::2].copy(), places[1::2].copy()
    listed, right = as_list(pairs, "left"), as_list(right, "right")
    if len(listed) != len(right):
        raise UsageError(f"left has {len(listed)} items and right has {len(right)}: they must be aligned")
    queries, places = _numbered(chain(listed, right), 2 * len(listed))
    return queries, places[: len(listed)], places[len(listed) :]


def _numbered(values: Iterable[Any], size: int) -> tuple[list[str], Array]:
    # This runs no Python code per value, which is most of a large batch's speed.
    numbers: dict[Any, int] = defaultdict(count().__next__)
    try:
        places = np.fromiter(map(numbers.__getitem__, values), np.int64, size)
    except TypeError:
        raise UsageError("each side of a pair must be a string") from None
    return as_queries(numbers, "pairs"), places
