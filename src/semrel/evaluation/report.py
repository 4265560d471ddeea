"""Correlating measures with ratings."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from semrel.core.arguments import as_list
from semrel.core.arrays import Floats
from semrel.errors import UsageError
from semrel.evaluation.datasets import load_ratings
from semrel.evaluation.ratings import Ratings
from semrel.measures.base import Measure
from semrel.measures.explanation import json_ready, short
from semrel.readers.tables import Column


@dataclass(frozen=True)
class Result:
    """One measure on one data set. A correlation is NaN where it is undefined."""

    dataset: str
    source: str
    measure: str
    spearman: float
    pearson: float
    coverage: float
    covered: int
    pairs: int
    uncovered: str = "ranked lowest"  # the policy for pairs that the measure cannot judge


@dataclass(frozen=True)
class Report:
    results: list[Result]

    def to_dict(self) -> dict[str, Any]:
        converted: dict[str, Any] = json_ready(asdict(self))
        return converted

    def table(self) -> list[list[str]]:
        """A header and a row for each result, as text."""
        rows = [asdict(result) for result in self.results]
        cells = [[short(value) if isinstance(value, float) else str(value) for value in row.values()] for row in rows]
        return [list(Result.__dataclass_fields__), *cells]

    def __str__(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def evaluate(
    measures: Iterable[Measure],
    datasets: Iterable[str | os.PathLike[str]],
    *,
    columns: Sequence[Column] | None = None,
    encoding: str | None = None,
) -> Report:
    """Correlate each measure with each named data set or ratings file.

    Every pair counts. One that a measure cannot judge ties below all others for Spearman, and takes the lowest
    observed score for Pearson.
    """
    measures = as_list(measures, "measures")
    if not all(isinstance(measure, Measure) for measure in measures):
        raise UsageError("measures must come from a source, as in semrel.load('wordnet').measure('lin')")
    columns = None if columns is None else as_list(columns, "columns")
    loaded = [load_ratings(dataset, columns, encoding) for dataset in as_list(datasets, "datasets")]
    return Report([_result(measure, ratings) for ratings in loaded for measure in measures])


def _result(measure: Measure, gold: Ratings) -> Result:
    from scipy.stats import rankdata

    scores = measure.scores(gold.left, gold.right)
    covered = ~np.isnan(scores)
    lowest = scores[covered].min() if covered.any() else 0.0
    return Result(
        dataset=gold.name,
        source=measure.source,
        measure=measure.label,
        spearman=_correlation(rankdata(np.where(covered, scores, -np.inf)), rankdata(gold.ratings)),
        pearson=_correlation(np.where(covered, scores, lowest), gold.ratings),
        coverage=float(covered.mean()),
        covered=int(covered.sum()),
        pairs=len(scores),
    )


def _correlation(first: Floats, second: Floats) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else math.nan
