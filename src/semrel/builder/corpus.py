"""From batches of documents to a corpus: their titles, their texts and an index."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from semrel.core import progress
from semrel.core.arrays import prefixed
from semrel.core.kernels import map_ahead, read_ahead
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

_Batch = TypeVar("_Batch")
_Result = TypeVar("_Result")


class _Shard(NamedTuple):
    documents: Documents
    forms: Forms
    empty: int  # how many documents had no letter or digit, and were left out


@contextmanager
def in_parallel(
    work: Callable[[_Batch], _Result], batches: Iterator[_Batch], workers: int
) -> Iterator[Iterator[_Result]]:
    """One thread reads the batches, `workers` work on them, and the caller merges the results: all three overlap."""
    with read_ahead(batches, _BATCHES_AHEAD) as read, ThreadPoolExecutor(workers) as working:
        yield map_ahead(working, work, read, workers)


class TextIndexer:
    """Writes texts and their index. `analyzer_of` is given the first texts, from which it may tell the language."""

    def __init__(self, analyzer_of: Callable[[Strings], Analyzer], writer: ArrayWriter) -> None:
        self._analyzer_of, self._writer = analyzer_of, writer
        self._builder: IndexBuilder | None = None

    def add(self, texts: Strings, forms: Forms) -> None:
        self._builder = self._builder or IndexBuilder(self._analyzer_of(texts))
        self._writer.extend_runs(self._builder.add(forms).arrays("index.full.documents"))
        self._writer.extend_runs(texts.arrays("concepts.texts"))

    def finish(self) -> Manifest:
        if self._builder is None:
            raise InputError("the input has no document with any text")
        documents = Rows.stored(self._writer.written(), "index.full.documents")
        with progress.stage("Inverting the index"):
            arrays = self._builder.finish(documents)
        self._writer.append(prefixed("index.full", arrays))
        counts = {"terms": len(arrays["terms.keys"]), "postings": len(documents.ids)}
        return {"analyzer": self._builder.analyzer.to_dict(), "counts": counts}


def write_corpus(
    batches: Iterator[Documents], analyzer_of: Callable[[Strings], Analyzer], writer: ArrayWriter, workers: int
) -> Manifest:
    indexer, counts = TextIndexer(analyzer_of, writer), Counter({"documents": 0})
    with in_parallel(_shard, batches, workers) as shards, progress.bar("Indexing", None, "B") as advance:
        for shard in shards:
            counts["empty documents left out"] += shard.empty
            if len(shard.documents.texts):
                indexer.add(shard.documents.texts, shard.forms)
                writer.extend_runs(shard.documents.titles.arrays("concepts.titles"))
                counts["documents"] += len(shard.documents.texts)
                advance(len(shard.documents.texts.data))
    indexed = indexer.finish()
    if not indexed["counts"]["terms"]:
        raise InputError("the input has only stop words: pass --stop-words none to index them")
    return {"kind": "corpus", **indexed, "counts": dict(+counts) | indexed["counts"]}


def _shard(documents: Documents) -> _Shard:
    forms = split_forms(documents.texts)
    kept = np.flatnonzero(forms.texts.lengths())
    empty = len(documents.texts) - len(kept)
    if empty:
        documents = Documents(documents.titles.take(kept), documents.texts.take(kept))
        forms = replace(forms, texts=Rows.of(np.unique(forms.texts.offsets), forms.texts.ids, forms.texts.values))
    return _Shard(documents, forms, empty)
