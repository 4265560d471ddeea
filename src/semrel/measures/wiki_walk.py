"""`walk` on a wiki: over its links and categories, from a word's articles or from those that use it most."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from semrel.core.arrays import Arrays
from semrel.core.sparse import Rows
from semrel.knowledge.knowledge import Reads
from semrel.knowledge.terms import TermReader
from semrel.knowledge.wiki import Mention
from semrel.knowledge.wiki_knowledge import WikiKnowledge
from semrel.measures.esa import ExplicitSemanticAnalysis
from semrel.measures.walk import Walk
from semrel.measures.walk_graph import walk_arrays

# Links that go both ways say most about relatedness (Agirre, Barrena and Soroa 2015).
_MUTUAL, _ONE_WAY, _IN_THE_LEAD, _CATEGORY = 1.0, 0.2, 0.4, 0.5
_TEXT_SEEDS = 100
_PAGES_AT_ONCE = 1 << 16


class WikiWalk(Walk):
    summary = "Overlap of random walks over links and categories"
    accepts = {}
    _knowledge: WikiKnowledge

    def __init__(self, knowledge: WikiKnowledge, given: Mapping[str, object]) -> None:
        super().__init__(knowledge, given)

    def _graph(self) -> Arrays:
        return self._knowledge.store.derived("the graph", None, lambda: _wiki_graph(self._knowledge))

    @cached_property
    def _esa(self) -> ExplicitSemanticAnalysis:
        return ExplicitSemanticAnalysis(self._knowledge, {})

    def _reader_for(self, query: str) -> Reads:
        reader = self._knowledge.reader_for(query, self._reader)
        return self._esa._terms if isinstance(reader, TermReader) else reader

    def _query_walks(self, queries: list[str]) -> Rows:
        seeds = self._seeds(self._reader.rows(queries))
        untitled = [
            place for place in np.flatnonzero(seeds.lengths() == 0).tolist() if not self._reader.entry(queries[place])
        ]
        if untitled:
            rows = self._esa._encode([queries[place] for place in untitled]).rows
            seeds = seeds.replacing(untitled, Rows.from_dicts([_heaviest(rows, row) for row in range(len(rows))]))
        return self._walks(seeds)

    def prepare(self) -> None:
        """The graph is made with the measure. The senses of all titles, which only `nearest` needs, can wait."""


def _heaviest(rows: Rows, row: int) -> dict[int, float]:
    articles, weights = rows[row]
    top = np.argsort(-weights, kind="stable")[:_TEXT_SEEDS]
    return dict(zip(articles[top].tolist(), weights[top].tolist(), strict=True))


def _wiki_graph(knowledge: WikiKnowledge) -> Arrays:
    """Articles, and then categories. Disambiguation pages join what has only a name in common, and are left out."""
    from scipy.sparse import block_array

    articles, categories = knowledge.articles, knowledge.categories
    is_article = ~articles.is_disambiguation

    def between_articles(links: Rows) -> Rows:
        return links.where(is_article.repeat(links.lengths()) & is_article[links.ids])

    links = between_articles(articles.outlinks).matrix(len(articles))
    links = links + links.T
    links.data = np.where(links.data > 1, np.float32(_MUTUAL), np.float32(_ONE_WAY))
    leads = _IN_THE_LEAD * between_articles(_lead_links(knowledge)).matrix(len(articles))
    members = articles.categories
    members = members.where(is_article.repeat(members.lengths()) & knowledge.counted()[members.ids])
    below, above = (_CATEGORY * rows.matrix(len(categories)) for rows in (members, categories.parents))
    return walk_arrays(block_array([[links + leads + leads.T, below], [below.T, above + above.T]], format="csr"))


def _lead_links(knowledge: WikiKnowledge) -> Rows:
    """Those shown within as many bytes of an article's start as its first paragraph has."""
    articles, lengths, parts = knowledge.articles, np.diff(knowledge.column("leads").offsets), []
    for start in range(0, len(articles), _PAGES_AT_ONCE):
        run = articles.mentions.slice(start, start + _PAGES_AT_ONCE)
        owners, targets = run.owners(), articles.linked[run.ids]
        is_link = articles.mention_kinds[articles.mentions.offsets[start] :][: len(owners)] == Mention.LINK
        keep = is_link & (targets >= 0) & (run.values >= 0) & (run.values < lengths[start + owners])
        parts.append(Rows.from_edges(owners[keep], targets[keep], len(run)))
    return Rows.stack(parts)
