"""Word pairs with human ratings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semrel.core.arrays import Floats
from semrel.errors import InputError, UsageError
from semrel.readers.tables import Column, PairTable, as_number, plain_name, read_pairs

_RATING_NAME = re.compile(
    r"(human |gold )?(mean|average|avg|score|rating|gold|goldstandard|human|value|sim|similarity|relatedness|simlex\d*)"
    r"( score| rating)?"
)
_ID_NAME = re.compile(r"(pair |item |row )?(id|no|nr|number|index)|")
_POS_SUFFIX = re.compile(r"(.+)-[nvjar]")


@dataclass(frozen=True)
class Ratings:
    name: str
    left: list[str]
    right: list[str]
    ratings: Floats


def read_ratings(
    path: Path, name: str, columns: Sequence[Column] | None = None, encoding: str | None = None
) -> Ratings:
    """`columns` gives the two word columns and the rating column, where the file leaves doubt."""
    if columns is not None and len(columns) not in (2, 3):
        raise UsageError("columns names the two word columns and then the rating column, as in --columns 1,2,4")
    table = read_pairs(path, columns, encoding=encoding)
    column = table.place(columns[2]) if columns and columns[2:] else _rating_column(table)
    left, right, ratings = table.column(table.left), table.column(table.right), []
    for (line, cells), first, second, cell in zip(table.rows, left, right, table.column(column), strict=True):
        if not first or not second:
            raise InputError.at(path, line, "a word is missing")
        if (rating := as_number(cell)) is None:
            raise InputError.at(
                path, line, f"the rating {cell!r:.40} is not a number" if cell else "the rating is missing"
            )
        if table.header and table.delimiter == "," and "".join(cells[len(table.header) :]).strip():
            raise InputError.at(path, line, "more cells than the header has; a decimal comma needs quotes here")
        ratings.append(rating)
    if all(map(_POS_SUFFIX.fullmatch, left + right)):  # MEN's `berry-n`
        left, right = [word[:-2] for word in left], [word[:-2] for word in right]
    return Ratings(name, left, right, np.array(ratings))


def _rating_column(table: PairTable) -> int:
    numeric = [column for column in table.numeric_columns() if column not in (table.left, table.right)]
    if not numeric:
        raise InputError(f"{table.path} has no column of ratings: each row needs two words and a number")
    names = dict(enumerate(map(plain_name, table.header or ())))
    if len(numeric) > 1:
        numeric = [column for column in numeric if not _is_numbering(table, column, names.get(column))] or numeric
    if len(numeric) > 1:
        named = [column for column in numeric if _RATING_NAME.fullmatch(names.get(column, ""))]
        numeric = named if len(named) == 1 else _mean_columns(table, numeric) or numeric
    if len(numeric) > 1:
        listed = ", ".join(names.get(column) or str(column + 1) for column in numeric[:8])
        raise InputError(
            f"cannot tell which column of {table.path} holds the ratings ({listed}):"
            f" pass --columns, as in --columns {table.left + 1},{table.right + 1},{numeric[0] + 1}"
        )
    return numeric[0]


def _is_numbering(table: PairTable, column: int, name: str | None) -> bool:
    if name is not None and _ID_NAME.fullmatch(name):
        return True
    return column < min(table.left, table.right) and bool((np.diff(_values(table, column)) == 1).all())


def _mean_columns(table: PairTable, numeric: list[int]) -> list[int]:
    """The first or last column, if the others are single raters: it is their mean, or alone has fractions."""
    values = np.ma.masked_invalid([_values(table, column) for column in numeric])
    found = []
    for column, own, others in ((numeric[0], values[0], values[1:]), (numeric[-1], values[-1], values[:-1])):
        is_mean = np.ma.abs(own - others.mean(axis=0)).max() <= 0.051
        if len(others) > 1 and (is_mean or (len(others) > 4 and (own % 1).any() and not (others % 1).any())):
            found.append(column)
    return found


def _values(table: PairTable, column: int) -> Floats:
    return np.array([as_number(cell) for cell in table.column(column)], np.float64)
