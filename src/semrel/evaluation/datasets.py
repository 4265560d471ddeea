"""Published data sets, by name."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from semrel.builder.downloads import Remote
from semrel.errors import InputError, UsageError, choices
from semrel.evaluation.ratings import Ratings, read_ratings
from semrel.readers.tables import Column


@dataclass(frozen=True)
class Dataset:
    language: str
    task: str
    pairs: int
    citation: str
    columns: list[int]
    url: str
    sha256: str


DATASETS = {
    name: Dataset(**fields)
    for name, fields in tomllib.loads((files("semrel.evaluation") / "datasets.toml").read_text("utf-8")).items()
}
# `WS-353` and `ws353` are one name.
_NAMES = {name.replace("-", ""): name for name in DATASETS}


def load_ratings(
    given: str | os.PathLike[str], columns: Sequence[Column] | None = None, encoding: str | None = None
) -> Ratings:
    """A data set's name or a file's path. `columns` and `encoding` apply to files."""
    if not isinstance(given, str | os.PathLike):
        raise UsageError(f"a data set is a name or a path, not {type(given).__name__}")
    if isinstance(given, str) and (name := _NAMES.get(given.lower().replace("-", ""))):
        dataset = DATASETS[name]
        return read_ratings(Remote(dataset.url, dataset.sha256).fetch(), name, dataset.columns, "utf-8")
    path = Path(given).expanduser()
    if not path.exists():
        remedy = "" if path.suffix or path.parent.name else f", and is no data set: {choices(str(given), DATASETS)}"
        raise InputError(f"{given} does not exist{remedy}")
    return read_ratings(path, str(given), columns, encoding)
