"""Checking what callers pass as words, sequences and pairs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np

from semrel.core.arrays import Array
from semrel.core.repeats import number_strings
from semrel.errors import UsageError


def as_query(value: object) -> str:
    """A missing value reads as the empty text, which scores NaN."""
    if isinstance(value, str):
        return value
    is_nan = isinstance(value, float | np.floating) and value != value
    if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"):  # the last two are pandas's
        return ""
    raise UsageError(f"expected a word or a text as a string, not {type(value).__name__} {value!r:.40}")


def as_count(k: int) -> int:
    if not isinstance(k, Integral) or k < 0:
        raise UsageError(f"k must be a whole number of at least 0, not {k!r}")
    return int(k)


def _columns(values: object) -> list[Any] | None:
    """Of a data frame, or an array of two dimensions."""
    table: Any = values
    if len(getattr(table, "shape", ())) != 2:
        return None
    if hasattr(table, "iloc"):
        return [table.iloc[:, column] for column in range(table.shape[1])]
    return list(
        table.itercolumns() if hasattr(table, "itercolumns") else table.T if isinstance(table, np.ndarray) else table
    )


def as_list(values: Iterable[Any], name: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise UsageError(f"{name} must be a sequence, not a bare string: write [{values!r:.40}]")
    if isinstance(values, list):
        return values
    columns = _columns(values)
    if not isinstance(values, Iterable) and columns is None:
        raise UsageError(f"{name} must be a sequence, not {type(values).__name__}")
    if columns:
        if len(columns) > 1:
            raise UsageError(f"{name} must be one column, not a table of {len(columns)}")
        values = columns[0]
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def as_queries(values: Iterable[str], name: str) -> list[str]:
    listed = as_list(values, name)
    return listed if set(map(type, listed)) <= {str} else list(map(as_query, listed))


def numbered_pairs(
    pairs: Iterable[Sequence[str]] | Iterable[str], right: Iterable[str] | None
) -> tuple[list[str], Array, Array]:
    """The distinct queries, and each pair as two places among them."""
    if right is None and (columns := _columns(pairs)):
        if len(columns) != 2:
            raise UsageError(f"a table of pairs must have two columns, not {len(columns)}: pass those two")
        pairs, right = columns
    listed = as_list(pairs, "pairs" if right is None else "left")
    if right is not None:
        right = as_list(right, "right")
        if len(listed) != len(right):
            raise UsageError(f"left has {len(listed)} items and right has {len(right)}: they must be aligned")
    queries, places = number_strings(listed, right) or _numbered(_sides(listed) if right is None else listed + right)
    return queries, places[0], places[1]


def _sides(pairs: list[Any]) -> list[Any]:
    """All left sides, then all right sides."""
    try:
        if not any(issubclass(kind, str | bytes) for kind in set(map(type, pairs))):
            return [left for left, _ in pairs] + [right for _, right in pairs]
    except (TypeError, ValueError):
        pass
    raise UsageError("pairs must be a sequence of (left, right) pairs; or pass two sequences of words")


def _numbered(values: list[Any]) -> tuple[list[str], Array]:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    try:
        places = np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
    except TypeError:
        raise UsageError("each side of a pair must be a string") from None
    return as_queries(numbers, "pairs"), places.reshape(2, -1)
