"""Documents from Parquet files."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from semrel.readers import files
from semrel.readers.batches import from_arrow
from semrel.readers.layout import Layout
from semrel.readers.records import Documents


def is_parquet(path: Path) -> bool:
    with files.reading(path), path.open("rb") as file:
        return file.read(4) == b"PAR1"


def open_parquet(path: Path) -> Any:
    import pyarrow.parquet

    if is_parquet(path):
        return pyarrow.parquet.ParquetFile(path)
    with files.decompressed(path) as compressed:
        return pyarrow.parquet.ParquetFile(io.BytesIO(compressed.read()))


def read_parquet(paths: Sequence[Path], layout: Layout) -> Iterator[Documents]:
    import pyarrow as pa

    for path in paths:
        with files.reading(path):
            file = open_parquet(path)
            text_field, title_field = layout.fields(path, file.schema_arrow.names)
            count = 0
            for batch in file.iter_batches(2048, columns=list({text_field, title_field or text_field})):
                table = pa.table(batch)
                titles = table[title_field] if title_field else None
                yield from_arrow(path, titles, table[text_field].cast(pa.large_string()), count)
                count += len(table)
