"""Fit the weights and powers of `related` on MEN-dev, and print them for src/semrel/measures/related.py.

    python benchmarks/fit_related.py wordnet
    python benchmarks/fit_related.py enwiki.kb

Pairs that are also in a reported data set are left out. The fit maximises Spearman plus a tenth of Pearson,
among the blends that give shuffled pairs a median score of at most 0.2.
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import spearmanr

import semrel
from semrel.evaluation.datasets import DATASETS, load_ratings

DEVELOPMENT = ("men-dev", "simverb-dev", "rare-words-dev", "rare-words")


def pairs_of(ratings):
    return [frozenset((left.lower(), right.lower())) for left, right in zip(ratings.left, ratings.right, strict=True)]


def main(name):
    source = semrel.load(name)
    reported = {
        pair
        for other, dataset in DATASETS.items()
        if other not in DEVELOPMENT and dataset.language == "en"
        for pair in pairs_of(load_ratings(other))
    }
    men = load_ratings("men-dev")
    members = ("walk", "esa") if source.supports("walk") else ("nrd:prior=1", "esa:prior=1")
    measures = [source.measure(member) for member in members]
    scores = np.array([measure.scores(men.left, men.right) for measure in measures])
    used = ~np.isnan(scores).any(axis=0) & [pair not in reported for pair in pairs_of(men)]
    shuffled = np.random.default_rng(0).permutation(men.right)
    chance = [measure.scores(men.left, shuffled) for measure in measures]

    def blend(scores, weight, first_power, second_power):
        return weight * scores[0] ** first_power + (1 - weight) * scores[1] ** second_power

    def correlations(settings):
        blended, gold = blend(scores[:, used], *settings), men.ratings[used]
        return spearmanr(blended, gold)[0], np.corrcoef(blended, gold)[0, 1]

    powers = np.arange(0.25, 1.01, 0.05).round(2)
    grid = product((0.5, 0.6, 0.7, 0.8, 0.9), powers, powers)
    calibrated = (settings for settings in grid if np.nanmedian(blend(chance, *settings)) <= 0.2)
    weight, first, second = best = max(calibrated, key=lambda settings: np.dot(correlations(settings), (1, 0.1)))
    print(f"{members[0]}: weight {weight}, power {first}; {members[1]}: weight {1 - weight:.1f}, power {second}")
    print("Spearman {:.3f}, Pearson {:.3f}".format(*correlations(best)), f"on {used.sum()} pairs")


if __name__ == "__main__":
    main(sys.argv[1])
