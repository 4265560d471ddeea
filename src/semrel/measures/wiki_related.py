"""`related` on a wiki, whose members know different words: titles, and the words of the text."""

from typing import Any

import numpy as np

from semrel.core.arrays import Floats
from semrel.core.strings import Strings
from semrel.knowledge.reading import Reader
from semrel.knowledge.terms import TermReader
from semrel.measures.base import settled
from semrel.measures.explanation import Component, Explanation
from semrel.measures.related import ON_TEXT, Part, Related
from semrel.measures.walk import shortlist
from semrel.measures.wiki_walk import WikiWalk
from semrel.text.tokens import key

_WALK = Part(WikiWalk, 0.1, 0.4)  # from benchmarks/fit_related.py, on MEN-dev
ON_A_WIKI = (_WALK, *(part._replace(weight=part.weight * (1 - _WALK.weight)) for part in ON_TEXT))


class WikiRelated(Related):
    """A member that cannot judge a pair drops out, and the others share its weight."""

    def _choose_parts(self) -> tuple[Part, ...]:
        return ON_A_WIKI if "graph" in self._knowledge.offers else ON_TEXT

    def _contributions(self, scores: Any) -> list[Any]:
        weights = [part.weight * (score == score) for part, score in zip(self._parts, scores, strict=True)]
        total = np.where(sum(weights) > 0, sum(weights), np.nan)
        parts = zip(self._parts, scores, weights, strict=True)
        return [np.fmax(score, 0) ** part.power * weight / total for part, score, weight in parts]

    def _blend(self, *scores: Any) -> Any:
        return settled(sum(self._contributions(scores)))

    def _reader_for(self, query: str) -> Reader | TermReader:
        return self._members[0]._reader_for(query)

    def _neighbours(self, query: str, k: int) -> tuple[Strings | list[str], Floats]:
        if self._parts is ON_TEXT:
            return super()._neighbours(query, k)
        # Of a title and a word of the text that differ only in case, the title stays.
        listed = [word for member in self._members[:2] for word in shortlist(member, query, k)]
        words = list({key(word): word for word in reversed(listed)}.values())
        return words, self.matrix([query], words)[0]

    def _family(self, query: str) -> set[str]:
        return {word for member in self._members[:2] for word in member._family(query)} - {""}

    def _add_evidence(self, explanation: Explanation) -> None:
        scores = [member.score(explanation.left.query, explanation.right.query) for member in self._members]
        for member, score, contribution in zip(self._members, scores, self._contributions(scores), strict=True):
            explanation.components.append(Component(member.label, score, float(contribution)))
        next(member for member, score in zip(self._members, scores, strict=True) if score == score)._add_evidence(
            explanation
        )
