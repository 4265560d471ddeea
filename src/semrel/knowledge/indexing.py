"""Making an index: texts are split into forms in parallel, and merged here in order."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from semrel.core.arrays import Array, spans, with_room
from semrel.core.kernels import cores, kernel, map_ahead
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.core.stringtable import Interner
from semrel.text.analyzer import Analyzer
from semrel.text.forms import Forms, split_forms

# Sentences and headings start with capitals, so a capital must be this much commoner to count as the spelling.
_LOWER_CASE_VOTES = 4


class IndexBuilder:
    """Terms are numbered in order of first use, so the index does not depend on how texts are batched."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        self._forms, self._terms = Interner(), Interner()
        # A form holds no content word, one, or several (`cause—effect`). Each is listed with its term.
        self._form_offsets = np.zeros(1, np.int64)
        self._words: list[str] = []
        self._word_terms = np.empty(0, np.uint32)
        self._word_counts = np.empty(0, np.int64)
        self._seen = np.zeros(0, np.uint32)

    def add(self, forms: Forms) -> Rows:
        """The texts' rows of term counts."""
        analyzed = self._forms.count
        numbers = self._forms.add(forms.distinct)
        self._analyze(analyzed)
        word_offsets, words = spans(self._form_offsets[: self._forms.count + 1], numbers)
        totals, spread = np.zeros((2, len(numbers)), np.int64)
        _count_forms(forms.texts.ids, forms.texts.values, totals, spread)
        self._word_counts[words] += totals.repeat(np.diff(word_offsets))
        room = int(spread @ np.diff(word_offsets)) + 1
        offsets = np.zeros(len(forms.texts) + 1, np.int64)
        terms, counts = np.empty(room, np.uint32), np.empty(room, np.uint32)
        if len(self._seen) < self._terms.count:
            self._seen = np.zeros(2 * self._terms.count, np.uint32)
        _tally(*forms.texts.parts, word_offsets, self._word_terms[words], self._seen, offsets, terms, counts)
        return Rows.of(offsets, terms[: offsets[-1]], counts[: offsets[-1]])

    def _analyze(self, first: int) -> None:
        forms = self._forms.strings().slice(first, self._forms.count).tolist()
        words, offsets = self.analyzer.content_words_of(forms, indexing=True)
        start, stop = len(self._words), len(self._words) + len(words)
        self._words += words
        self._form_offsets = with_room(self._form_offsets, self._forms.count + 1)
        self._form_offsets[first : self._forms.count + 1] = start + offsets
        self._word_terms = with_room(self._word_terms, stop)
        self._word_terms[start:stop] = self._terms.add(Strings.of(self.analyzer.terms(words)))
        self._word_counts = with_room(self._word_counts, stop)
        self._word_counts[start:stop] = 0

    def finish(self, documents: Rows) -> dict[str, Array]:
        """The other arrays of an `Index`, given all the rows that `add` returned."""
        with ThreadPoolExecutor(1) as helper:
            postings = helper.submit(documents.transpose, self._terms.count)
            return {
                "lengths": documents.totals()[:, 1].astype(np.int64),
                **self._terms.table().arrays("terms"),
                **self._spellings().arrays("words"),
                **postings.result().arrays("postings"),
            }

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
        documents = Rows.stack([builder.add(forms) for forms in map_ahead(pool, split_forms, batches, cores())])
    return {**documents.arrays("documents"), **builder.finish(documents)}


@kernel
def _count_forms(forms: Array, counts: Array, totals: Array, spread: Array) -> None:
    for entry, form in enumerate(forms):
        totals[form] += counts[entry]
        spread[form] += 1


@kernel
def _tally(
    offsets: Array,
    forms: Array,
    form_counts: Array,
    word_offsets: Array,
    word_terms: Array,
    seen: Array,
    out_offsets: Array,
    terms: Array,
    counts: Array,
) -> None:
    """Turn each document's counts of forms into counts of terms."""
    size = np.uint64(0)
    for document in range(len(offsets) - 1):
        first = size
        for entry in range(np.uint64(offsets[document]), np.uint64(offsets[document + 1])):
            word, end = np.uint64(word_offsets[forms[entry]]), np.uint64(word_offsets[forms[entry] + 1])
            while word < end:
                term = terms[size] = word_terms[word]
                size += np.uint64(seen[term] == 0)
                seen[term] += form_counts[entry]
                word += np.uint64(1)
        for entry in range(first, size):
            counts[entry] = seen[terms[entry]]
            seen[terms[entry]] = 0
        out_offsets[document + 1] = size
