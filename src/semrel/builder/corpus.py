"""From batches of documents to a corpus: their titles, their texts and an index."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np

from semrel.core import progress
from semrel.core.arrays import prefixed
from semrel.core.kernels import map_ahead
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.errors import InputError
from semrel.knowledge.indexing import IndexBuilder
from semrel.readers.records import Documents
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import Manifest
from semrel.text.analyzer import Analyzer
from semrel.text.forms import Forms, split_forms

_BATCHES_AHEAD = 3


class _Shard(NamedTuple):
    documents: Documents
    forms: Forms
    empty: int  # how many documents had no letter or digit, and were left out


def write_corpus(
    batches: Iterator[Documents],
    analyzer_of: Callable[[Strings], Analyzer],
    writer: ArrayWriter,
    workers: int,
) -> Manifest:
    """`analyzer_of` is given the first texts, from which it may tell the language."""
    with (
        ThreadPoolExecutor(1) as reading,
        ThreadPoolExecutor(workers) as splitting,
        progress.bar("Indexing", None, "B") as advance,
    ):
        # One thread reads, `workers` split, and this one merges: all three overlap.
        read = map_ahead(reading, lambda _: next(batches, None), count(), _BATCHES_AHEAD)
        shards = map_ahead(splitting, _shard, filter(None, takewhile(bool, read)), workers)
        counts = Counter({"documents": 0})
        builder = None
        for shard in shards:
            counts["empty documents left out"] += shard.empty
            if not len(shard.documents.texts):
                continue
            if builder is None:
                analyzer = analyzer_of(shard.documents.texts)
                builder = IndexBuilder(analyzer)
            writer.extend_runs(builder.add(shard.forms).arrays("index.full.documents"))
            writer.extend_runs(shard.documents.titles.arrays("concepts.titles"))
            writer.extend_runs(shard.documents.texts.arrays("concepts.texts"))
            counts["documents"] += len(shard.documents.texts)
            advance(len(shard.documents.texts.data))
    if builder is None:
        raise InputError("the input has no document with any text")
    documents = Rows.stored(writer.written(), "index.full.documents")
    with progress.stage("Inverting the index"):
        arrays = builder.finish(documents)
    writer.append(prefixed("index.full", arrays))
    counts["terms"], counts["postings"] = len(arrays["terms.keys"]), len(documents.ids)
    if not counts["terms"]:
        raise InputError("the input has only stop words: pass --stop-words none to index them")
    return {"kind": "corpus", "analyzer": analyzer.to_dict(), "counts": dict(+counts)}


def _shard(documents: Documents) -> _Shard:
    forms = split_forms(documents.texts)
    kept = np.flatnonzero(forms.texts.lengths())
    empty = len(documents.texts) - len(kept)
    if empty:
        documents = Documents(documents.titles.take(kept), documents.texts.take(kept))
        forms = replace(forms, texts=Rows.of(np.unique(forms.texts.offsets), forms.texts.ids, forms.texts.values))
    return _Shard(documents, forms, empty)
