"""Texts under a measure of words: each word takes its best match in the other text, weighted by its rarity.

Mihalcea, Corley and Strapparava (2006).
"""

from collections.abc import Callable

import numpy as np

from semrel.core.arrays import Array, Floats, offsets_of
from semrel.core.kernels import kernel
from semrel.core.sparse import Rows

_WORD_PAIRS_AT_ONCE = 1 << 21


def align(
    texts: Rows, left: Array, right: Array, score_words: Callable[[Array, Array], Floats], floor: float
) -> Floats:
    """Score pairs of texts, which are rows of words with weights.

    A word that can be compared with none of the other text's counts as `floor`. If all are such, the score is NaN.
    """
    lengths = texts.lengths()
    sizes = lengths[left] * lengths[right]
    scores = np.empty(len(left))
    batches = np.flatnonzero(np.diff(sizes.cumsum() // _WORD_PAIRS_AT_ONCE)) + 1
    for pairs in np.split(np.arange(len(left)), batches):
        offsets = offsets_of(sizes[pairs])
        owners = pairs.repeat(sizes[pairs])
        down, across = np.divmod(np.arange(offsets[-1]) - offsets[:-1].repeat(sizes[pairs]), lengths[right[owners]])
        words = (
            texts.ids[texts.offsets[left[owners]] + down],
            texts.ids[texts.offsets[right[owners]] + across],
        )
        table = score_words(*(side.astype(np.int64) for side in words))
        _best_matches(texts.offsets, texts.values, left, right, pairs, offsets, table, floor, scores)
    return scores


@kernel
def _best_matches(
    text_offsets: Array,
    weights: Array,
    left: Array,
    right: Array,
    pairs: Array,
    offsets: Array,
    table: Array,
    floor: float,
    scores: Array,
) -> None:
    for place, pair in enumerate(pairs):
        first = weights[text_offsets[left[pair]] : text_offsets[left[pair] + 1]]
        second = weights[text_offsets[right[pair]] : text_offsets[right[pair] + 1]]
        cells = table[offsets[place] : offsets[place + 1]]
        forwards = _mean_best(cells, first, len(second), len(second), 1, floor)
        scores[pair] = (forwards + _mean_best(cells, second, len(first), 1, len(second), floor)) / 2


@kernel
def _mean_best(cells: Array, weights: Array, partners: int, word_step: int, partner_step: int, floor: float) -> float:
    total = weight = 0.0
    comparable = False
    for word in range(len(weights)):
        best = floor
        for partner in range(partners):
            score = cells[word * word_step + partner * partner_step]
            comparable |= score == score
            best = score if score > best else best
        total += weights[word] * best
        weight += weights[word]
    return total / weight if comparable else np.nan
