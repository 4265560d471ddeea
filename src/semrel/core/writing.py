"""Files that appear whole or not at all, and tables in which a user's text stays text."""

import csv
import os
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from semrel.errors import Error

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_FORMULA_SIGN = re.compile(r"\n[^\S\n]*[=+\-@]")
# What a spreadsheet would run. A signed number is harmless.
_FORMULA = re.compile(r"\s*(?![-+][\d.,]+([eE][-+]?\d+)?\s*$)[=+\-@]")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+(e[-+]\d\d)?)?", re.ASCII)
_CELLS_AT_ONCE = 1 << 12
_SHEET_LIMITS = {"rows": 1 << 20, "columns": 1 << 14, "characters in a cell": (1 << 15) - 1}


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey, or a document refuse."""
    return _CONTROL.sub(" ", text)


def score_texts(scores: Sequence[float], form: str = "%.10g") -> list[str]:
    """One call for all is twice as quick."""
    return (f"{form} " * len(scores) % tuple(scores)).replace("nan", "NA").split()


@contextmanager
def opened(path: Path, *, binary: bool = False) -> Iterator[IO[Any]]:
    """The file appears whole, or not at all."""
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    draft = target if is_device else target.with_name(f".{target.name}.{uuid.uuid4().hex}")
    try:
        with draft.open("wb") if binary else draft.open("w", encoding="utf-8", newline="") as file:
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


def save_table(rows: Iterable[Sequence[str]], path: Path, delimiter: str = ",") -> None:
    """`delimiter` is for a .csv file. Any other but .xlsx gets tabs."""
    if path.suffix.lower() == ".xlsx":
        save_workbook(rows, path)
        return
    with opened(path) as file:
        write_delimited(rows, file, delimiter if path.suffix.lower() == ".csv" else "\t")


def write_delimited(rows: Iterable[Sequence[str]], file: IO[str], delimiter: str, *, guarded: bool = True) -> None:
    """`guarded` against formulas. Most batches of rows need neither that nor quotes, and are just joined."""
    rows, writer = iter(rows), csv.writer(file, delimiter=delimiter, lineterminator="\n")
    for first in rows:
        batch = [first, *islice(rows, _CELLS_AT_ONCE // (len(first) + 1))]
        text, widths = "\n".join(map(delimiter.join, batch)), list(map(len, batch))
        is_plain = text.count(delimiter) + text.count("\n") == sum(widths) - 1 and min(widths) > 1
        if guarded and _FORMULA_SIGN.search(f"\n{text}".replace(delimiter, "\n")):
            writer.writerows([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in batch)
        elif is_plain and '"' not in text and "\r" not in text:
            file.write(text + "\n")
        else:
            writer.writerows(batch)


def save_workbook(rows: Iterable[Sequence[str]], path: Path, prepare: Callable[[Any], None] | None = None) -> None:
    """`prepare` gets openpyxl's sheet before its first row."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell(text: str) -> Any:
        if not text or _PLAIN_NUMBER.fullmatch(text):
            return float(text) if text else None
        written = WriteOnlyCell(sheet, printable(text))
        written.data_type = "s"  # or a leading `=` would make a formula
        return written

    rows = list(islice(rows, _SHEET_LIMITS["rows"] + 1))
    sizes = len(rows), max(map(len, rows), default=0), max((len(text) for row in rows for text in row), default=0)
    for (what, most), size in zip(_SHEET_LIMITS.items(), sizes, strict=True):
        if size > most:
            raise Error(f"cannot write {path}: a spreadsheet holds at most {most:,} {what}, so write a .csv file")
    with opened(path, binary=True) as file:
        workbook = Workbook(write_only=True)
        sheet = workbook.create_sheet("semrel")
        if prepare:
            prepare(sheet)
        for row in rows:
            sheet.append(list(map(cell, row)))
        workbook.save(file)
