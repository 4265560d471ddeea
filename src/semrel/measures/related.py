"""The default measure: a blend of the best that a source supports."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from semrel.core.arrays import Array, Floats
from semrel.core.strings import Strings
from semrel.knowledge.knowledge import Knowledge
from semrel.measures.base import Measure, settled
from semrel.measures.esa import ExplicitSemanticAnalysis
from semrel.measures.explanation import Component, Explanation
from semrel.measures.indexed import SELECTION, WIKI_SELECTION
from semrel.measures.relevance import NormalizedRelevanceDistance
from semrel.measures.walk import Walk, rescored


class Part(NamedTuple):
    measure: type[Measure]
    weight: float
    power: float


# From benchmarks/fit_related.py, on MEN-dev. The weights of a blend add up to 1.
ON_A_GRAPH = (Part(Walk, 0.7, 0.3), Part(ExplicitSemanticAnalysis, 0.3, 0.4))
ON_TEXT = (Part(NormalizedRelevanceDistance, 0.7, 0.7), Part(ExplicitSemanticAnalysis, 0.3, 0.6))
# Keeps words of a single document from crowding the nearest words, for .001 of Spearman on MEN-dev.
_PRIOR = 1
_PIECE = 1 << 16


def _has_a_view(scores: Any) -> Any:
    """A member defers to the first where it cannot judge, or sees one stem in `animal` and `animation`."""
    return scores < 1


class Related(Measure):
    """A weighted mean of powers of other measures' scores. The powers spread out cosines, which crowd near 0."""

    name = "related"
    summary = "The default: a blend of the best of walk, nrd and esa that the source supports"
    citation = "semrel"
    needs, family = "text", "blend"
    accepts = SELECTION
    accepts_on_a_wiki = WIKI_SELECTION

    def __init__(self, knowledge: Knowledge, given: Mapping[str, object]) -> None:
        super().__init__(knowledge, given)
        self._parts = self._choose_parts()
        settings = self.options if self._parts is ON_A_GRAPH else {**self.options, "prior": _PRIOR}
        self._members = [
            measure(knowledge, {name: settings[name] for name in settings.keys() & measure.accepted_on(knowledge)})
            for measure, _, _ in self._parts
        ]
        self._reader = self._members[0]._reader

    def _choose_parts(self) -> tuple[Part, ...]:
        return ON_A_GRAPH if "graph" in self._knowledge.offers else ON_TEXT

    def _blend(self, *members: Any) -> Any:
        """The first member decides what is known."""
        first = members[0] ** self._parts[0].power
        total = self._parts[0].weight * first
        for part, scores in zip(self._parts[1:], members[1:], strict=True):
            total += part.weight * np.where(_has_a_view(scores), scores**part.power, first)
        return settled(total)

    def _blend_arrays(self, score_with: Callable[[Measure], Floats]) -> Floats:
        """A piece at a time and in place, as a matrix may be large."""
        scores = [score_with(member) for member in self._members]
        flat = [array.reshape(-1) for array in scores]
        for start in range(0, len(flat[0]), _PIECE):
            flat[0][start : start + _PIECE] = self._blend(*(array[start : start + _PIECE] for array in flat))
        return flat[0].reshape(scores[0].shape)

    def _score(self, left: str, right: str) -> float:
        return float(self._blend(*[member._score(left, right) for member in self._members]))

    def _scores(self, queries: list[str], left: Array, right: Array) -> Floats:
        return self._blend_arrays(lambda member: member._scores(queries, left, right))

    def _matrix(self, rows: list[str], columns: list[str]) -> Floats:
        return self._blend_arrays(lambda member: member._matrix(rows, columns))

    def _against_vocabulary(self, query: str) -> Floats:
        return self._blend_arrays(lambda member: member._against_vocabulary(query))

    def _neighbours(self, query: str, k: int) -> tuple[Strings | list[str], Floats]:
        return rescored(self, query, k) if self._parts is ON_A_GRAPH else super()._neighbours(query, k)

    @property
    def documents(self) -> int:
        return max(member.documents for member in self._members)

    def prepare(self) -> None:
        for member in self._members:
            member.prepare()

    def _add_evidence(self, explanation: Explanation) -> None:
        queries = explanation.left.query, explanation.right.query
        rest = explanation.score
        for part, member in zip(self._parts[1:], self._members[1:], strict=True):
            score = member.score(*queries)
            contribution = part.weight * score**part.power if _has_a_view(score) else 0.0
            explanation.components.append(Component(member.label, score, contribution))
            rest -= contribution
        explanation.components.insert(0, Component(self._members[0].label, self._members[0].score(*queries), rest))
        self._members[0]._add_evidence(explanation)
