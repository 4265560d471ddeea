"""Correlations, their uncertainty, and the agreement of raters."""

import math
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from semrel.core.arrays import Array, Floats

_CELLS_AT_ONCE = 1 << 18
_LEVEL = 0.95
_ALMOST_ONE = 1 - 1e-12


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def pearson(first: Floats, second: Floats) -> float:
    """NaN where it is undefined."""
    return float(_weighted_pearson(first, second, np.ones((1, len(first))))[0])


def spearman(first: Floats, second: Floats) -> float:
    return pearson(ranks(first), ranks(second))


def ranks(values: Floats) -> Floats:
    """From 1. Equal values share the mean of their places."""
    return np.asarray(_ranker(values)(np.ones((1, len(values))))[0])


def spearman_estimate(first: Floats, second: Floats, resamples: int, seed: int) -> Estimate:
    one, other = _ranker(first), _ranker(second)
    return _bootstrap(lambda counts: _weighted_pearson(one(counts), other(counts), counts), len(first), resamples, seed)


def pearson_estimate(first: Floats, second: Floats, resamples: int, seed: int) -> Estimate:
    return _bootstrap(lambda counts: _weighted_pearson(first, second, counts), len(first), resamples, seed)


def mean_estimate(values: Floats, resamples: int, seed: int) -> Estimate:
    return _bootstrap(lambda counts: counts @ values / len(values), len(values), resamples, seed)


def _bootstrap(statistic: Callable[[Floats], Floats], size: int, resamples: int, seed: int) -> Estimate:
    """A percentile interval. The statistic takes resamples as rows that say how often each item was drawn."""
    if not size:
        return Estimate(math.nan, math.nan, math.nan)
    rng, step, values = np.random.default_rng(seed), 1 + _CELLS_AT_ONCE // size, [np.empty(0)]
    for done in range(0, resamples, step):
        count = min(step, resamples - done)
        drawn = rng.integers(size, size=(count, size)) + size * np.arange(count)[:, None]
        values.append(
            statistic(np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(np.float64))
        )
    defined = (found := np.concatenate(values))[~np.isnan(found)]
    low, high = np.quantile(defined, [(1 - _LEVEL) / 2, (1 + _LEVEL) / 2]) if len(defined) else (math.nan, math.nan)
    return Estimate(float(statistic(np.ones((1, size)))[0]), float(low), float(high))


def _ranker(values: Floats) -> Callable[[Floats], Floats]:
    """The items' ranks within each resample, which follow from its counts with no further sorting."""
    order = np.argsort(values, kind="stable")
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)

    def rank(counts: Floats) -> Floats:
        up_to = counts.take(order, axis=1).cumsum(axis=1).take(sizes.cumsum() - 1, axis=1)
        middles: Floats = (up_to - (np.diff(up_to, prepend=0) - 1) / 2).take(groups, axis=1)
        return middles

    return rank


def _weighted_pearson(first: Floats, second: Floats, counts: Floats) -> Floats:
    if counts.shape[1] < 2:
        return np.full(len(counts), np.nan)

    def deviations(values: Floats) -> tuple[Floats, Floats]:
        values = values / max(np.abs(values).max(), 1e-300)
        centred = values - np.vecdot(counts, values)[:, None] / counts.shape[1]
        squares = np.vecdot(counts * centred, centred)
        return centred, np.where(squares > 1e-28 * counts.shape[1], squares, np.nan)  # rounding leaves no spread

    (one, one_squares), (other, other_squares) = deviations(first), deviations(second)
    correlations: Floats = np.vecdot(counts * one, other) / np.sqrt(one_squares * other_squares)
    return correlations.clip(-1, 1)


def _two_tailed(t: float, degrees: int) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(degrees, -abs(t))) if degrees > 0 else math.nan


def significance(correlation: float, pairs: int) -> float:
    """The p-value of a t-test against no correlation."""
    return _two_tailed(correlation * math.sqrt(max(pairs - 2, 0) / max(1 - correlation**2, 1e-300)), pairs - 2)


def williams(first: float, second: float, between: float, pairs: int) -> float:
    """The p-value of Williams's test, that two measures correlate equally with the same ratings."""
    if pairs <= 3 or between >= _ALMOST_ONE:
        return math.nan if pairs <= 3 else 1.0
    determinant = max(1 - first**2 - second**2 - between**2 + 2 * first * second * between, 0)
    spread = 2 * determinant * (pairs - 1) / (pairs - 3) + ((first + second) / 2) ** 2 * (1 - between) ** 3
    return _two_tailed((first - second) * math.sqrt((pairs - 1) * (1 + between) / max(spread, 1e-300)), pairs - 3)


def paired_t(differences: Floats) -> float:
    if len(differences) < 2 or not differences.any():
        return math.nan if len(differences) < 2 else 1.0
    error = max(float(differences.std(ddof=1)), 1e-300) / math.sqrt(len(differences))
    return _two_tailed(float(differences.mean()) / error, len(differences) - 1)


def holm(p_values: Sequence[float]) -> Floats:
    """Corrected for being one of many. A test that could not be made does not count."""
    corrected = np.array(p_values, np.float64)
    order = np.argsort(corrected)[: (~np.isnan(corrected)).sum()]
    corrected[order] = np.minimum(np.maximum.accumulate(corrected[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def agreement(ratings: Floats, raters: Array, rounds: Array) -> tuple[float, float]:
    """Between raters within a round, and between the rounds of a rater: Pearson's r, averaged by Fisher's z.

    `ratings` has a row for each round of each rater, with NaN for what was left out.
    """
    between: list[float] = []
    within: list[float] = []
    for one, other in combinations(range(len(ratings)), 2):
        both = ~np.isnan(ratings[one] + ratings[other])
        if both.sum() > 2 and (raters[one] == raters[other] or rounds[one] == rounds[other]):
            (within if raters[one] == raters[other] else between).append(pearson(*ratings[[one, other]][:, both]))
    return _fisher_mean(between), _fisher_mean(within)


def _fisher_mean(correlations: list[float]) -> float:
    """A perfect correlation has no finite z, and would decide the mean alone. It counts as .999."""
    defined = np.array([r for r in correlations if not math.isnan(r)])
    if not len(defined) or (defined >= _ALMOST_ONE).all():
        return 1.0 if len(defined) else math.nan
    return float(np.tanh(np.arctanh(defined.clip(-0.999, 0.999)).mean()))
