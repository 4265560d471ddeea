"""What the measures over a taxonomy share.

Most of them fall as some cost rises, where the cost of two senses under a common ancestor is a sum of one share for
each. A word is then one row: each ancestor of its senses, with the least share that a sense pays there. The least
sum over two rows' common ancestors is the best pair of senses under their best subsumer, found in a single pass.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from semrel.core.arrays import Array, Floats
from semrel.core.kernels import kernel
from semrel.core.merging import merge
from semrel.core.sparse import Rows
from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.reading import Reader
from semrel.knowledge.taxonomy import VIRTUAL
from semrel.measures.alignment import align
from semrel.measures.cache import Encoded
from semrel.measures.explanation import Explanation, Match
from semrel.measures.products import Semiring
from semrel.measures.rows import Formula, RowMeasure
from semrel.measures.texts import find_texts, may_be_text, weighted_words

_MATCHES_SHOWN = 20


class TaxonomicMeasure(RowMeasure):
    needs = "taxonomy"
    _reader: Reader

    def __init__(self, knowledge: Knowledge, given: Mapping[str, object]) -> None:
        super().__init__(knowledge, given)
        assert knowledge.taxonomy is not None
        self._taxonomy = knowledge.taxonomy
        self._reader = self._lexicon_reader(usable=self._taxonomy.pos)
        self._product = Semiring(len(self._taxonomy), least_sum=True)

    def _share(self, node: Array, ancestor: Array, edges: Floats) -> Floats:
        """What `node` adds to the cost of meeting another at `ancestor`, which is `edges` above it."""
        return edges

    @cached_property
    def _node_rows(self) -> Rows:
        """Each node's ancestors, with its share at each."""
        ancestors = self._taxonomy.ancestors
        return ancestors.with_values(self._share(ancestors.owners(), ancestors.ids, ancestors.values.astype(float)))

    def _encode(self, queries: list[str]) -> Encoded:
        return self._encode_senses(self._reader.rows(queries))

    def _encode_senses(self, senses: Rows) -> Encoded:
        return Encoded(self._rows_of(self._nodes_of(senses)), np.empty((len(senses), 0)))

    def _rows_of(self, nodes: Rows) -> Rows:
        return merge(nodes, self._node_rows, len(self._taxonomy), minimum=True)

    def _nodes_of(self, senses: Rows) -> Rows:
        return Rows.of(senses.offsets, self._nodes(senses.ids), senses.values)

    def _nodes(self, senses: Any) -> Array:
        nodes: Array = self._taxonomy.nodes[self._reader.lexicon.concepts[senses]]
        return nodes

    # Texts have empty rows, so they come out as NaN at no cost to words, and are then aligned.

    def _score(self, left: str, right: str, formula: Formula | None = None) -> float:
        score = RowMeasure._score(self, left, right)
        if score != score and (may_be_text(left) or may_be_text(right)):
            return float(self.scores([left], [right])[0])
        return score

    def _scores(self, queries: list[str], left: Array, right: Array) -> Floats:
        scores = super()._scores(queries, left, right)
        if np.isnan(scores).any() and (texts := find_texts(queries, self._reader)):
            is_text = np.isin(np.arange(len(queries)), list(texts))
            pairs = np.flatnonzero(is_text[left] | is_text[right])
            scores[pairs] = self._aligned(queries, texts, left[pairs], right[pairs])
        return scores

    def _matrix(self, rows: list[str], columns: list[str]) -> Floats:
        scores = super()._matrix(rows, columns)
        queries = rows + columns
        if np.isnan(scores).any() and (texts := find_texts(queries, self._reader)):
            is_text = np.isin(np.arange(len(queries)), list(texts))
            left, right = np.nonzero(is_text[: len(rows), None] | is_text[len(rows) :])
            scores[left, right] = self._aligned(queries, texts, left.copy(), len(rows) + right)
        return scores

    def _aligned(self, queries: list[str], texts: dict[int, list[str]], left: Array, right: Array) -> Floats:
        words, bags = weighted_words(list(texts.values()), self._knowledge)
        # Any other query is a text of one word: itself.
        bags = Rows.picking(len(words) + np.arange(len(queries))).replacing(list(texts), bags)
        words += queries
        return align(bags, left, right, lambda *sides: RowMeasure._scores(self, words, *sides), self.range[0])

    @cached_property
    def _vocabulary_nodes(self) -> Rows:
        return self._nodes_of(self._knowledge.vocabulary_senses(self._reader))

    def _against_vocabulary(self, query: str) -> Floats:
        """Score every node, and give each word its best."""
        if find_texts([query], self._reader):
            return self.matrix([query], self._vocabulary.tolist()).ravel()
        nodes = np.arange(len(self._taxonomy))
        products = self._product.against(Encoded.take(*self._encoded([query])).rows)(self._node_rows, nodes)
        words, scores = self._vocabulary_nodes, np.empty(len(self._vocabulary))
        _best_of_each(words.offsets, words.ids, self._formula(products.ravel(), None, None), scores)
        return scores

    def _why_incomparable(self) -> str:
        return f"they have no part of speech in common, and {self.name} compares senses within one hierarchy"

    def _add_evidence(self, explanation: Explanation) -> None:
        left, right = (self._reader.senses(side.query) for side in (explanation.left, explanation.right))
        if not left or not right:
            explanation.matches = self._matches(explanation.left.words, explanation.right.words)
            return
        first, second = (self._encode_senses(Rows.picking(np.array(senses))) for senses in (left, right))
        table = self._against(second)(first, np.arange(len(left)))
        down, across = np.unravel_index(np.nanargmax(table), table.shape)
        senses = left[down], right[across]
        one, other = self._nodes(list(senses)).tolist()
        subsumer = self._subsumer(one, other)
        up, back = self._taxonomy.route(one, subsumer), self._taxonomy.route(other, subsumer)
        explanation.senses = [self._knowledge.sense(sense) for sense in senses]
        explanation.subsumer = self._title(subsumer)
        explanation.path = [self._title(node) for node in up + back[-2::-1]]
        explanation.figures = {"edges": len(explanation.path) - 1, **self._figures(one, other, subsumer)}

    def _subsumer(self, one: int, other: int) -> int:
        (first, first_shares), (second, second_shares) = self._node_rows[one], self._node_rows[other]
        common, in_first, in_second = np.intersect1d(first, second, return_indices=True)
        costs = first_shares[in_first] + second_shares[in_second]
        return int(common[costs == costs.min()].max())

    def _figures(self, one: int, other: int, subsumer: int) -> dict[str, float]:
        return {}

    def _matches(self, left: list[str], right: list[str]) -> list[Match]:
        table = np.nan_to_num(self.matrix(left, right), nan=-np.inf)
        best = {
            *enumerate(table.argmax(axis=1).tolist()),
            *zip(table.argmax(axis=0).tolist(), range(len(right)), strict=True),
        }
        found = [Match(left[i], right[j], float(table[i, j])) for i, j in sorted(best) if table[i, j] > -np.inf]
        return sorted(found, key=lambda match: -match.score)[:_MATCHES_SHOWN]

    def _title(self, node: int) -> str:
        concept = self._taxonomy.concepts[node]
        return "(root)" if concept == VIRTUAL else self._knowledge.titles[concept]


@kernel
def _best_of_each(offsets: Array, nodes: Array, by_node: Array, scores: Array) -> None:
    for word in range(len(scores)):
        best = -1.0  # below every score, and no NaN is above it
        for node in nodes[offsets[word] : offsets[word + 1]]:
            best = by_node[node] if by_node[node] > best else best
        scores[word] = best if best >= 0 else np.nan
