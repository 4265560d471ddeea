"""The rows of a report. A figure is NaN where it is undefined. docs/evaluation.md explains the fields."""

from collections.abc import Sequence
from dataclasses import dataclass

from semrel.evaluation.statistics import holm
from semrel.evaluation.systems import System


@dataclass(frozen=True)
class Run:
    dataset: str
    source: str
    measure: str


@dataclass(frozen=True)
class Result(Run):
    spearman: float
    pearson: float
    coverage: float
    covered: int
    pairs: int
    uncovered: str
    used: int
    spearman_low: float
    spearman_high: float
    spearman_p: float
    pearson_low: float
    pearson_high: float
    pearson_p: float
    inter_agreement: float
    intra_agreement: float
    family: str

    @property
    def headline(self) -> tuple[float, float, float]:
        return self.spearman, self.spearman_low, self.spearman_high


@dataclass(frozen=True)
class ChoiceResult(Run):
    attempted: int
    score: float
    ties: int
    accuracy: float
    coverage: float
    problems: int
    accuracy_low: float
    accuracy_high: float
    family: str

    @property
    def headline(self) -> tuple[float, float, float]:
        return self.accuracy, self.accuracy_low, self.accuracy_high


@dataclass(frozen=True)
class Comparison(Run):
    """The measure is the better of the two."""

    other_source: str
    other_measure: str
    difference: float
    used: int
    p: float
    corrected_p: float


@dataclass(frozen=True)
class Disagreement(Run):
    left: str
    right: str
    rating: float
    score: float
    rating_rank: float
    score_rank: float


@dataclass(frozen=True)
class Mistake(Run):
    target: str
    answer: str
    chosen: str


@dataclass(frozen=True)
class Point(Run):
    documents: int
    spearman: float
    coverage: float


def corrected(dataset: str, tests: Sequence[tuple[System, System, float, int, float]]) -> list[Comparison]:
    """From all tests on a data set: two systems, the first one's lead, the number of items, and a p-value."""
    comparisons = []
    for (one, other, lead, size, p), adjusted in zip(tests, holm([test[-1] for test in tests]).tolist(), strict=True):
        better, worse = (other, one) if lead < 0 else (one, other)
        names = better.source, better.label, worse.source, worse.label
        comparisons.append(Comparison(dataset, *names, abs(lead), size, p, adjusted))
    return comparisons
