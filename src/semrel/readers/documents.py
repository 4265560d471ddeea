"""Documents from JSON Lines, CSV, Parquet and plain text files."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from semrel.core.strings import Strings
from semrel.errors import InputError
from semrel.readers import files
from semrel.readers.files import Block
from semrel.readers.records import Documents

_TEXT_FIELDS = ("text", "body", "content", "contents", "document", "article", "abstract")
_TITLE_FIELDS = ("title", "headline", "name", "id")
_DELIMITERS = "\t,;|"
_ROWS_ABOVE_HEADER = 10
_SAMPLED_RECORDS = 20
_FIELD_NAME = re.compile(r"\s*[\w-]{1,30}\s*")
_VISIBLE = re.compile(rb"\S")


@dataclass(frozen=True)
class Layout:
    """What the user said about the files. None leaves it to the reader."""

    text_field: str | None = None
    title_field: str | None = None
    encoding: str | None = None

    def fields(self, path: Path, names: Sequence[str]) -> tuple[str, str | None]:
        """The text field and the title field, among a file's fields."""
        titles = _named(names, [self.title_field] if self.title_field else _TITLE_FIELDS)
        listed = ", ".join(repr(name[:40]) for name in names[:20])
        if self.title_field and not titles:
            raise InputError(f"{path} has no field {self.title_field!r} for --title-field; it has {listed}")
        texts = self.text_fields(names)
        if self.text_field and not texts:
            raise InputError(f"{path} has no field {self.text_field!r} for --text-field; it has {listed}")
        texts = texts or [name for name in names if name.strip() and name not in titles]
        # A lone other field is the text, unless it looks like a document of a table with no header.
        if len(texts) != 1 or not (self.text_field or _FIELD_NAME.fullmatch(texts[0])):
            raise InputError(f"cannot tell which field of {path} is the text: pass --text-field, one of {listed}")
        return texts[0], titles[0] if titles else None

    def text_fields(self, names: Sequence[str]) -> list[str]:
        if self.text_field:
            return [self.text_field] if self.text_field in names else _named(names, [self.text_field])
        return _named(names, ["text"]) or _named(names, _TEXT_FIELDS)


def _named(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    return [name for want in wanted for name in names if name.strip().casefold() == want.casefold()]


def read_lines(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    """A document a line."""
    return _batches(
        (f"{path.name}:{number}", line.rstrip("\r\n"))
        for path in paths
        for number, line in enumerate(files.lines(path, layout.encoding), 1)
    )


def read_texts(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    """A document a file."""
    return _batches(
        (path.name.rpartition(files.extension(path) or "/")[0] or path.name, text)
        for path in paths
        for text in ["".join(files.lines(path, layout.encoding))]
    )


def read_csv(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    return _batches(chain.from_iterable(_csv_records(path, layout) for path in paths))


def _csv_records(path: Path, layout: Layout) -> Iterator[tuple[str, str]]:
    head = list(islice(files.lines(path, layout.encoding), _ROWS_ABOVE_HEADER + 1))
    if not "".join(head).strip():
        return
    above, delimiter = header_line(head, layout) or _first_line(head)
    rows = files.delimited_rows(
        path, lambda: chain(["\n"] * above, islice(files.lines(path, layout.encoding), above, None)), delimiter
    )
    _, header = next(rows, (0, list[str]()))
    text_field, title_field = layout.fields(path, header)
    text_column = header.index(text_field)
    title_column = header.index(title_field) if title_field else len(header)
    for line, row in rows:
        if len(row) <= text_column or "".join(row[len(header) :]).strip():
            problem = f"{len(row)} cells where the header has {len(header)}; a cell with {delimiter!r} needs quotes"
            raise InputError.at(path, line, problem)
        titled = title_field and title_column < len(row)
        yield row[title_column].strip() if titled else f"{path.name}:{line}", row[text_column]


def header_line(head: Sequence[str], layout: Layout) -> tuple[int, str] | None:
    """The place of the first line that names a text field, and its delimiter."""
    for place, line in enumerate(head):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            if layout.text_fields(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])):
                return place, delimiter
    return None


def _first_line(head: Sequence[str]) -> tuple[int, str]:
    place, line = next((place, line) for place, line in enumerate(head) if line.strip())
    return place, max(",\t;|", key=line.count)


def read_jsonl(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    for path in paths:
        fields, numbered, count = None, False, 0
        for block in files.blocks(path, layout.encoding):
            if not _VISIBLE.search(block.data):
                continue
            if fields is None:
                sample = _sample_record(block)
                fields = layout.fields(path, list(sample))
                numbered = isinstance(sample.get(fields[1] or ""), int)
            titles, texts = _json_columns(block, *fields, numbered) or _json_columns_by_line(block, *fields)
            yield _from_arrow(path, titles, texts, count)
            count += len(texts)


def _sample_record(block: Block) -> dict[str, Any]:
    """The fields of the first records, as any one of them may lack some."""
    head = b"".join(
        islice(io.BytesIO(block.data), block.data.count(b"\n", 0, block.data.find(b"{")) + _SAMPLED_RECORDS)
    )
    return {name: value for _, record in _json_records(block._replace(data=head)) for name, value in record.items()}


def _json_records(block: Block) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(block.lines(), block.first_line):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            problem = f"not valid JSON ({getattr(error, 'msg', 'too deep or too long')})"
            raise InputError.at(block.path, number, f"{problem}; JSON Lines has one object a line") from None
        if not isinstance(record, dict):
            raise InputError.at(block.path, number, "not a JSON object; JSON Lines has one object a line")
        yield number, record


def _json_columns(block: Block, text_field: str, title_field: str | None, numbered: bool) -> tuple[Any, Any] | None:
    """Parse without the GIL. None if any record is unusual: `_json_columns_by_line` reads or names it."""
    import pyarrow as pa
    import pyarrow.json

    if not block.data.startswith(b"{"):
        return None
    schema = pa.schema(
        {title_field or text_field: pa.int64() if numbered else pa.large_string(), text_field: pa.large_string()}
    )
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(block.data),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.data) + 1),
            pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore"),
            pa.system_memory_pool(),
        )
        table.validate(full=True)
    except pa.ArrowInvalid:
        return None
    return None if table[text_field].null_count else (table[title_field] if title_field else None, table[text_field])


def _json_columns_by_line(block: Block, text_field: str, title_field: str | None) -> tuple[Any, Any]:
    import pyarrow as pa

    titles, texts = [], []
    for number, record in _json_records(block):
        if text_field not in record:
            raise InputError.at(block.path, number, f"the field {text_field!r} is missing")
        if not isinstance(record[text_field], str | None):
            raise InputError.at(block.path, number, f"the field {text_field!r} is not a string")
        title = record.get(title_field) if title_field else None
        # JSON can escape half of a surrogate pair, which UTF-8 cannot hold.
        titles.append(None if title is None else str(title).encode(errors="replace"))
        texts.append((record[text_field] or "").encode(errors="replace"))
    return pa.chunked_array([titles], pa.large_string()), pa.chunked_array([texts], pa.large_string())


def is_parquet(path: Path) -> bool:
    with files.reading(path), path.open("rb") as file:
        return file.read(4) == b"PAR1"


def read_parquet(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    import pyarrow as pa
    import pyarrow.parquet

    for path in paths:
        with files.reading(path):
            if is_parquet(path):
                file = pyarrow.parquet.ParquetFile(path)
            else:
                with files.decompressed(path) as compressed:
                    file = pyarrow.parquet.ParquetFile(io.BytesIO(compressed.read()))
            text_field, title_field = layout.fields(path, file.schema_arrow.names)
            count = 0
            for batch in file.iter_batches(2048, columns=list({text_field, title_field or text_field})):
                table = pa.table(batch)
                titles = table[title_field] if title_field else None
                yield _from_arrow(path, titles, table[text_field].cast(pa.large_string()), count)
                count += len(table)


def _from_arrow(path: Path, titles: Any, texts: Any, earlier: int) -> Documents:
    names = [None] * len(texts) if titles is None else titles.cast(texts.type).to_pylist()
    column = texts.chunk(0) if texts.num_chunks == 1 else texts.combine_chunks()
    if column.null_count:
        column = column.fill_null("")
    _, offsets, data = column.buffers()
    packed = Strings(np.frombuffer(offsets, np.int64), np.frombuffer(data or b"", np.uint8))
    return Documents(
        Strings.of(name or f"{path.name}:{number}" for number, name in enumerate(names, earlier + 1)),
        packed.slice(column.offset, column.offset + len(column)),
    )


def _batches(records: Iterable[tuple[str, str]]) -> Iterator[Documents]:
    titles, texts, size = [], [], 0
    for title, text in records:
        titles.append(title)
        texts.append(text)
        size += len(text) + len(title)
        if size >= files.BLOCK_BYTES:
            yield Documents(Strings.of(titles), Strings.of(texts))
            titles, texts, size = [], [], 0
    if texts:
        yield Documents(Strings.of(titles), Strings.of(texts))


READERS: dict[str, Callable[[Sequence[Path], Layout], Iterator[Documents]]] = {
    "jsonl": read_jsonl,
    "csv": read_csv,
    "parquet": read_parquet,
    "lines": read_lines,
    "text": read_texts,
}
