"""Fit the weights and powers of `related` on MEN-dev, and print them for src/semrel/measures/related.py.

    python benchmarks/fit_related.py wordnet
    python benchmarks/fit_related.py enwiki.kb

On a wiki, the first member is `walk` and the second is the blend for text, which stays as it is.

Pairs that are also in a reported data set are left out. The fit maximises Spearman plus a tenth of Pearson,
among the blends that give shuffled pairs a median score of at most 0.2.
"""

import sys
from itertools import product

import numpy as np
from scipy.stats import spearmanr

import semrel
from semrel.evaluation.datasets import DATASETS, load_ratings
from semrel.measures.related import ON_TEXT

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
    is_wiki = source.info()["kind"] == "wikipedia"
    members = ("walk", "text" if is_wiki else "esa") if source.supports("walk") else ("nrd:prior=1", "esa:prior=1")

    def member_scores(member, right):
        if member != "text":
            return source.measure(member).scores(men.left, right)
        parts = ((member_scores(f"{part.measure.name}:prior=1", right), part) for part in ON_TEXT)
        return sum(part.weight * scores**part.power for scores, part in parts)

    scores = np.array([member_scores(member, men.right) for member in members])
    used = ~np.isnan(scores).any(axis=0) & [pair not in reported for pair in pairs_of(men)]
    shuffled = np.random.default_rng(0).permutation(men.right)
    chance = [member_scores(member, shuffled) for member in members]

    def blend(scores, weight, first_power, second_power):
        return weight * scores[0] ** first_power + (1 - weight) * scores[1] ** second_power

    def correlations(settings):
        blended, gold = blend(scores[:, used], *settings), men.ratings[used]
        return spearmanr(blended, gold)[0], np.corrcoef(blended, gold)[0, 1]

    powers = np.arange(0.25, 1.01, 0.05).round(2)
    grid = product(np.arange(1, 10) / 10, powers, [1] if is_wiki else powers)
    calibrated = (settings for settings in grid if np.nanmedian(blend(chance, *settings)) <= 0.2)
    weight, first, second = best = max(calibrated, key=lambda settings: np.dot(correlations(settings), (1, 0.1)))
    print(f"{members[0]}: weight {weight}, power {first}; {members[1]}: weight {1 - weight:.1f}, power {second}")
    print("Spearman {:.3f}, Pearson {:.3f}".format(*correlations(best)), f"on {used.sum()} pairs")


if __name__ == "__main__":
    main(sys.argv[1])
