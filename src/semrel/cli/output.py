"""Results as a drawn table on a terminal, as TSV in a pipe, as JSON, or in a file."""

import csv
import json
import os
import re
import sys
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from semrel.errors import Error

_MOST_DRAWN_ROWS = 1000
_MOST_DRAWN_COLUMNS = 12
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_FORMULA_SIGN = re.compile(r"[=+\-@]")
# What a spreadsheet would run. A signed number is harmless.
_FORMULA = re.compile(r"\s*(?![-+][\d.,]+([eE][-+]?\d+)?\s*$)[=+\-@]")


def number(score: float) -> str:
    return "NA" if score != score else f"{score:.10g}"


def table_numbers(path: Path | None) -> Callable[[float], str]:
    """Four decimals for the eye, and ten digits for programs."""
    from semrel.measures.explanation import short

    return short if path is None and sys.stdout.isatty() else number


def show(text: str) -> None:
    """Print text that may hold a user's control characters, which a terminal would obey."""
    print(_CONTROL.sub(" ", text))


def write_json(value: object, path: Path | None = None) -> None:
    from semrel.measures.explanation import json_ready

    with _opened(path) as file:
        print(json.dumps(json_ready(value), ensure_ascii=False), file=file)


def write_json_lines(records: Iterable[object], path: Path | None) -> None:
    with _opened(path) as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def wants_json(flag: bool, path: Path | None) -> bool:
    return flag or (path is not None and path.suffix.lower() == ".json")


def write_table(
    header: Sequence[str] | None,
    rows: Iterable[Sequence[str]],
    path: Path | None = None,
    delimiter: str = ",",
) -> None:
    """`delimiter` is for a .csv file; anything else gets tabs."""
    rows = iter(rows)
    if path is None and sys.stdout.isatty():
        first = list(islice(rows, _MOST_DRAWN_ROWS + 1))
        if len(first) <= _MOST_DRAWN_ROWS and max(map(len, first), default=0) <= _MOST_DRAWN_COLUMNS:
            _draw(header, first)
            return
        rows = ([_CONTROL.sub(" ", cell) for cell in row] for row in chain(first, rows))
    rows = chain([header] if header else [], rows)
    if path is not None:
        rows = map(_as_text, rows)
    is_csv = path is not None and path.suffix.lower() == ".csv"
    with _opened(path) as file:
        csv.writer(file, delimiter=delimiter if is_csv else "\t", lineterminator="\n").writerows(rows)


def write_records(records: Sequence[Mapping[str, object]], as_json: bool) -> None:
    if as_json:
        write_json(records)
    else:
        write_table(list(records[0]), ([str(value) for value in record.values()] for record in records))


def _as_text(row: Sequence[str]) -> Sequence[str]:
    if not _FORMULA_SIGN.search("".join(row)):
        return row
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row]


def _draw(header: Sequence[str] | None, rows: list[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def plain(cell: str) -> Text:
        return Text(_CONTROL.sub(" ", cell))

    table = Table(box=box.SIMPLE_HEAD, show_header=bool(header), show_edge=False)
    for name in header or [""] * max(map(len, rows), default=0):
        table.add_column(plain(name), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    Console().print(table)


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    """A file appears whole or not at all, so it may safely be the input file too."""
    if path is None:
        yield sys.stdout
        return
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            if not is_device and target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
        if not is_device:
            draft.replace(target)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from error
    finally:
        if not is_device and os.path.lexists(draft):
            draft.unlink()
