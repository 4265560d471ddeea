"""The graph that `walk` runs on: a lexicon's relations, and links from each concept to the words of its gloss."""

from dataclasses import replace
from typing import Any

import numpy as np

from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.knowledge.index import Index
from semrel.knowledge.indexing import index_texts
from semrel.knowledge.knowledge import Knowledge

# A relation weighs 1. A gloss word weighs its idf times these.
_GLOSS_WEIGHTS = {"definitions": 0.06, "examples": 0.02}
_SENSE_BIAS = 0.5  # a gloss word's weight is split over its senses by (count + 1) to this power
_LIGHTEST_EDGE = 0.05


def walk_graph(knowledge: Knowledge, *, glosses: bool) -> dict[str, Array]:
    """Undirected edges, each with its share of its concept's degree, and those degrees."""
    assert knowledge.edges is not None
    relations = _matrix(knowledge.edges.with_values(np.ones(len(knowledge.edges.ids))), len(knowledge.titles))
    graph = (relations + relations.T).sign()
    for column, weight in _GLOSS_WEIGHTS.items() if glosses else ():
        links = weight * _gloss_links(knowledge, column)
        graph += links + links.T
    graph.data[graph.data < _LIGHTEST_EDGE] = 0
    graph.eliminate_zeros()
    graph.sort_indices()
    rows = Rows.of(graph.indptr, graph.indices, graph.data)
    rows = rows.where(rows.ids != rows.owners())
    degrees = rows.totals()[:, 1]
    shares = rows.with_values((rows.values / degrees[rows.owners()]).astype(np.float32))
    # A concept with no edge still needs a degree to divide by.
    return {**shares.arrays("edges"), "degrees": np.where(degrees > 0, degrees, 1.0)}


def _gloss_links(knowledge: Knowledge, column: str) -> Any:
    index = Index(
        index_texts([knowledge.tagged_column(column)], replace(knowledge.analyzer, stem=False, lemmatize=False))
    )
    reader = knowledge.reader()
    words = list(map(knowledge.phrases.entry, index.terms.strings.tolist()))
    senses = reader.rows(words)
    bias = (reader.lexicon.counts[senses.ids] + 1.0) ** _SENSE_BIAS
    shares = bias / np.bincount(senses.owners(), bias, len(senses))[senses.owners()]
    meanings = Rows.of(senses.offsets, reader.lexicon.concepts[senses.ids], shares)
    idf = np.log(len(index.documents) / index.postings.lengths())
    mentions = index.documents.with_values(idf[index.documents.ids])
    return _matrix(mentions, len(words)) @ _matrix(meanings, len(knowledge.titles))


def _matrix(rows: Rows, width: int) -> Any:
    from scipy.sparse import csr_array

    # These products are the peak of memory when compiling WordNet, so their types are narrow.
    parts = rows.values.astype(np.float32), rows.ids.astype(np.int32), rows.offsets.astype(np.int32)
    return csr_array(parts, shape=(len(rows), width))
