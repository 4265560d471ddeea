"""The fast first pass of indexing: cut UTF-8 text into surface forms and number them.

It cuts only at ASCII characters that can be no part of a word. The analyzer then reads each distinct form once,
so Unicode is handled in one place and costs nothing per occurrence.
"""

from dataclasses import dataclass

import numpy as np

from semrel.core.arrays import Array, frozen
from semrel.core.kernels import kernel
from semrel.core.strings import Interner, Strings

_IN_FORM = np.array([byte >= 128 or chr(byte).isalnum() for byte in range(256)], np.uint8)


@dataclass(frozen=True)
class Forms:
    """Text i is the run of distinct[n] for n in occurrences[offsets[i] : offsets[i + 1]]."""

    distinct: Strings
    counts: Array  # how often each occurs
    offsets: Array
    occurrences: Array


def split_forms(texts: Strings) -> Forms:
    bounds = np.empty(len(texts.data) + len(texts) + 1, np.int64)
    offsets = np.zeros(len(texts) + 1, np.int64)
    _find_bounds(texts.offsets, texts.data, bounds, offsets)
    forms = Interner(expected=offsets[-1].item() // 12)
    occurrences = forms.add_spans(texts.data, frozen(bounds[: 2 * offsets[-1]]), 2)
    return Forms(forms.strings(), np.bincount(occurrences, minlength=forms.count), offsets, occurrences)


@kernel
def _find_bounds(text_offsets: Array, text: Array, bounds: Array, offsets: Array) -> None:
    """Write each form's start and end. No branch depends on the text, as none could be predicted."""
    count = np.uint64(0)
    for index in range(len(text_offsets) - 1):
        start, end = text_offsets[index], text_offsets[index + 1]
        inside = np.uint8(0)
        for at, byte in enumerate(text[start:end]):
            bounds[count] = start + at
            count += np.uint64(_IN_FORM[byte] ^ inside)
            inside = _IN_FORM[byte]
        bounds[count] = end
        count += np.uint64(inside)
        offsets[index + 1] = count >> np.uint64(1)
