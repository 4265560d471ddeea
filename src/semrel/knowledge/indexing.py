"""Making an index: texts are split into forms in parallel, and merged here in order."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import numpy as np

from semrel.core.arrays import Array, offsets_of, spans, with_room
from semrel.core.kernels import cores, kernel, map_ahead
from semrel.core.sparse import Rows
from semrel.core.strings import Interner, Strings
from semrel.text.analyzer import Analyzer
from semrel.text.forms import Forms, split_forms

# Sentences and headings start with capitals, so a capital must be this much commoner to count as the spelling.
_LOWER_CASE_VOTES = 4


class IndexBuilder:
    """Terms are numbered in order of first use, so the index does not depend on how texts are batched."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._forms, self._terms = Interner(), Interner()
        # A form holds no content word, one, or several (`cause—effect`). Each is listed with its term.
        self._form_offsets = np.zeros(1, np.int64)
        self._words: list[str] = []
        self._word_terms = np.empty(0, np.uint32)
        self._word_counts = np.empty(0, np.int64)
        self._documents: list[Rows] = []
        self._lengths: list[Array] = []

    def add(self, forms: Forms) -> None:
        analyzed = self._forms.count
        numbers = self._forms.add(forms.distinct)
        self._analyze(analyzed)
        word_offsets, words = spans(self._form_offsets[: self._forms.count + 1], numbers)
        room = int(forms.counts @ np.diff(word_offsets))
        self._word_counts[words] += forms.counts.repeat(np.diff(word_offsets))
        offsets, terms, counts = (
            np.zeros_like(forms.offsets),
            np.empty(room, np.uint32),
            np.empty(room, np.uint32),
        )
        lengths = np.zeros(len(offsets) - 1, np.int64)
        _tally(
            forms.offsets, forms.occurrences, word_offsets, self._word_terms[words],
            np.full(self._terms.count, -1), offsets, terms, counts, lengths,
        )  # fmt: skip
        self._documents.append(Rows.of(offsets, terms[: offsets[-1]].copy(), counts[: offsets[-1]].copy()))
        self._lengths.append(lengths)

    def _analyze(self, first: int) -> None:
        forms = self._forms.strings().slice(first, self._forms.count).tolist()
        contents = [self._analyzer.content_words(form, indexing=True) for form in forms]
        words = list(chain.from_iterable(contents))
        start, stop = len(self._words), len(self._words) + len(words)
        self._words += words
        self._form_offsets = with_room(self._form_offsets, self._forms.count + 1)
        self._form_offsets[first : self._forms.count + 1] = start + offsets_of(list(map(len, contents)))
        self._word_terms = with_room(self._word_terms, stop)
        self._word_terms[start:stop] = self._terms.add(Strings.of(self._analyzer.terms(words)))
        self._word_counts = with_room(self._word_counts, stop)
        self._word_counts[start:stop] = 0

    def finish(self) -> Iterator[dict[str, Array]]:
        """The arrays of an `Index`, a few at a time so that they can be written while the rest is made."""
        documents = Rows.stack(self._documents)
        self._documents.clear()
        yield {**documents.arrays("documents"), "lengths": np.concatenate(self._lengths)}
        with ThreadPoolExecutor(1) as helper:
            postings = helper.submit(documents.transpose, self._terms.count)
            yield {**self._terms.table().arrays("terms"), **self._spellings().arrays("words")}
            yield postings.result().arrays("postings")

    def _spellings(self) -> Strings:
        count = len(self._words)
        lower_case = np.fromiter(map(str.islower, self._words), bool, count)
        votes = self._word_counts[:count] * np.where(lower_case, _LOWER_CASE_VOTES, 1)
        terms = self._word_terms[:count]
        most = np.zeros(self._terms.count, np.int64)
        np.maximum.at(most, terms, votes)
        leaders = np.flatnonzero(votes == most[terms])
        first = np.full(self._terms.count, count)
        np.minimum.at(first, terms[leaders], leaders)
        return Strings.of(map(self._words.__getitem__, first.tolist()))


def index_texts(batches: Iterable[Strings], analyzer: Analyzer) -> dict[str, Array]:
    builder = IndexBuilder(analyzer)
    with ThreadPoolExecutor(cores()) as pool:
        for forms in map_ahead(pool, split_forms, batches, cores()):
            builder.add(forms)
    return {name: array for arrays in builder.finish() for name, array in arrays.items()}


@kernel
def _tally(
    offsets: Array,
    occurrences: Array,
    word_offsets: Array,
    word_terms: Array,
    entry_of: Array,
    out_offsets: Array,
    out_terms: Array,
    out_counts: Array,
    lengths: Array,
) -> None:
    size = 0
    for document in range(len(lengths)):
        start = size
        for form in occurrences[offsets[document] : offsets[document + 1]]:
            for term in word_terms[word_offsets[form] : word_offsets[form + 1]]:
                if entry_of[term] < start:
                    entry_of[term], out_terms[size], out_counts[size] = size, term, 0
                    size += 1
                out_counts[entry_of[term]] += 1
                lengths[document] += 1
        out_offsets[document + 1] = size
