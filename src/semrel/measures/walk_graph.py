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
    assert knowledge.edges is not None
    relations = knowledge.edges.with_values(np.ones(len(knowledge.edges.ids))).matrix(len(knowledge.titles))
    graph = (relations + relations.T).sign()
    for column, weight in _GLOSS_WEIGHTS.items() if glosses else ():
        links = weight * _gloss_links(knowledge, column)
        graph += links + links.T
    graph.data[graph.data < _LIGHTEST_EDGE] = 0
    graph.eliminate_zeros()
    return walk_arrays(graph)


def walk_arrays(graph: Any) -> dict[str, Array]:
    """From a symmetric matrix: the edges, each with its share of its concept's degree, and those degrees."""
    graph.sort_indices()
    rows = Rows.of(graph.indptr, graph.indices, graph.data)
    rows = rows.where(rows.ids != np.arange(len(rows), dtype=np.uint32).repeat(rows.lengths()))
    degrees = rows.totals()[:, 1]
    shares = rows.with_values(
        (rows.values / degrees.astype(np.float32).repeat(rows.lengths())).astype(np.float32, copy=False)
    )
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
    return mentions.matrix(len(words)) @ meanings.matrix(len(knowledge.titles))
