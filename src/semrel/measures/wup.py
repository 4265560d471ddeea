"""Wu and Palmer's measure.

Its subsumer is the lowest one, not the one that scores best: `organism` lies deeper by its shortest route than its
own hyponym `person` does. A word's senses therefore cannot be merged, and every pair of them is compared.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from semrel.core.arrays import Array, Floats, frozen
from semrel.core.kernels import in_slices, kernel
from semrel.core.sparse import Rows
from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.taxonomy import Taxonomy
from semrel.measures.products import Against
from semrel.measures.taxonomic import TaxonomicMeasure

_PAIRS_PER_THREAD = 5000


class WuPalmer(TaxonomicMeasure):
    """2 x depth / (2 x depth + edges), for the depth of the lowest common subsumer and the edges through it."""

    name = "wup"
    summary = "Depth of the lowest common subsumer, against the senses' own"
    citation = "Wu and Palmer 1994"

    def __init__(self, knowledge: Knowledge, given: Mapping[str, object]) -> None:
        super().__init__(knowledge, given)
        self._product = _BestSenses(self._taxonomy)

    @cached_property
    def _node_rows(self) -> Rows:
        return Rows.picking(np.arange(len(self._taxonomy)))

    def _rows_of(self, nodes: Rows) -> Rows:
        return nodes

    def _formula(self, score: Any, left: Any, right: Any) -> Any:
        return score

    def _subsumer(self, one: int, other: int) -> int:
        return int(np.intersect1d(self._taxonomy.ancestors[one][0], self._taxonomy.ancestors[other][0]).max())

    def _figures(self, one: int, other: int, subsumer: int) -> dict[str, float]:
        return {"subsumer depth": float(self._taxonomy.depths[subsumer])}


class _BestSenses:
    """The `Product` of two rows of nodes."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = (*taxonomy.ancestors.parts, frozen(taxonomy.depths))

    def one(self, rows: Rows, left: int, right: int) -> float:
        return _best(*self._taxonomy, rows[left][0], rows[right][0])

    def pairs(self, rows: Rows, left: Array, right: Array, columns: Rows | None = None) -> Floats:
        scores, columns = np.empty(len(left)), rows if columns is None else columns
        words = (rows.offsets, rows.ids, columns.offsets, columns.ids)
        in_slices(
            lambda part: _pairs(*self._taxonomy, *words, left[part], right[part], scores[part]),
            len(left),
            _PAIRS_PER_THREAD,
        )
        return scores

    def against(self, columns: Rows) -> Against:
        def compare(rows: Rows, chosen: Array) -> Floats:
            right = np.tile(np.arange(len(columns)), len(chosen))
            return self.pairs(rows, chosen.repeat(len(columns)), right, columns).reshape(len(chosen), -1)

        return compare


@kernel
def _best(offsets: Array, ancestors: Array, edges: Array, depths: Array, left: Array, right: Array) -> float:
    best = 0.0
    for one in left:
        for other in right:
            if ancestors[offsets[one]] != ancestors[offsets[other]]:  # under different roots
                continue
            # Nodes are numbered by level, so the first match from the end is the lowest subsumer.
            i, j = np.uint64(offsets[one + 1] - 1), np.uint64(offsets[other + 1] - 1)
            while ancestors[i] != ancestors[j]:
                lower = np.uint64(ancestors[i] > ancestors[j])
                i -= lower
                j -= np.uint64(1) - lower
            twice_depth = 2 * depths[ancestors[i]]
            best = max(best, twice_depth / (twice_depth + edges[i] + edges[j]))
    return best if best else np.nan


@kernel
def _pairs(
    offsets: Array,
    ancestors: Array,
    edges: Array,
    depths: Array,
    left_offsets: Array,
    left_nodes: Array,
    right_offsets: Array,
    right_nodes: Array,
    left: Array,
    right: Array,
    scores: Array,
) -> None:
    for pair in range(len(scores)):
        first = left_nodes[left_offsets[left[pair]] : left_offsets[left[pair] + 1]]
        second = right_nodes[right_offsets[right[pair]] : right_offsets[right[pair] + 1]]
        scores[pair] = _best(offsets, ancestors, edges, depths, first, second)
