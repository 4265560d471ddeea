"""One build of a wiki: the pass over its pages, and then their links, categories and titles joined."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from semrel.builder.corpus import TextIndexer
from semrel.builder.settings import Settings
from semrel.builder.wiki.candidates import candidate_arrays
from semrel.builder.wiki.categories import FoundCategories, category_graph
from semrel.builder.wiki.directory import Directory
from semrel.builder.wiki.harvest import Harvest, Mentions, harvest, stacked
from semrel.builder.wiki.mentions import Edges, Meanings, edges_of, of_kind
from semrel.builder.wiki.tables import Tables
from semrel.core import progress
from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.errors import InputError, UsageError
from semrel.knowledge.wiki import NO_PAGE, Articles, IdMap, Mention, giant_size
from semrel.readers.formats import Input
from semrel.readers.records import NO_ID, WikiPage
from semrel.readers.wiki.export import Export
from semrel.readers.wiki.extracts import Cirrus, WikipediaParquet
from semrel.readers.wiki.site import Site
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import Manifest
from semrel.text.grammar import morphology_of
from semrel.text.titles import split_qualifier

_DISAMBIGUATION_SWITCHES = {"__DISAMBIG__"}
_NEARLY_EMPTY = 0.25  # edges for each category, and the share of pages that have one


class Dump(Protocol):
    site: Site

    def pages(self) -> Iterator[WikiPage]: ...


def write_wiki(inputs: list[Input], settings: Settings, writer: ArrayWriter) -> Manifest:
    paths: dict[str, list[Path]] = {}
    for given in inputs:
        paths.setdefault(given.format, []).extend(given.files)
    table_paths = paths.pop("sql", [])
    dump = _open_dump(paths, settings, has_tables=bool(table_paths))
    site, tables = dump.site, Tables(table_paths, dump.site.name)
    if site.stated_language and settings.language_code not in (None, site.stated_language):
        progress.notice(f"The dump says that its language is {site.stated_language}, so --language is not used")
    indexer = TextIndexer(lambda texts: settings.analyzer(texts, site.stated_language), writer)
    found = harvest(dump.pages(), site, indexer, writer, settings.threads, keep_wikitext=settings.keep_wikitext)
    if not found.articles:
        then = f" as of {settings.as_of}" if settings.as_of else ""
        raise InputError(f"{inputs[0].path} has no articles{then}, only redirects or pages of other namespaces")
    indexed = indexer.finish()

    morphology = morphology_of(indexed["analyzer"]["language"], pos="n")
    with progress.stage("Joining pages, links and categories"):
        joined = _Join(found, site, tables, writer)
        links = joined.write_links()
        categories = joined.categories()
        graph = category_graph(categories, site, settings.root)
        ambiguous = joined.disambiguation_pages(categories)
        writer.append({**graph.arrays, "pages.is_disambiguation": ambiguous})
    with progress.stage("Finding each title's articles"):
        articles = Articles(writer.written(), site.titles)
        writer.append(
            candidate_arrays(articles, joined.directory, tuple(suffix for _, suffix, _ in morphology["suffix_rules"]))
        )

    sizes = np.diff(graph.arrays["categories.pages.offsets"])[graph.arrays["categories.kinds"] == 0]
    counts = {
        "pages": len(found.articles),
        "articles": int((~ambiguous).sum()),
        "disambiguation pages": int(ambiguous.sum()),
        "redirects": len(found.redirects),
        "links": links,
        **indexed["counts"],
        **graph.counts,
    }
    remarks = {
        "giant categories passed over": int((sizes > giant_size(len(found.articles))).sum()),
        "redirects that lead to no article": joined.directory.broken_redirects,
        "repeated titles": joined.directory.repeated_titles,
        **found.counts,
        "other tables passed over": tables.passed_over,
    }
    return {
        "kind": "wikipedia",
        **({"title": site.name} if site.name else {}),
        "analyzer": indexed["analyzer"],
        "language_from": settings.language_from(site.stated_language),
        "counts": counts | {name: count for name, count in remarks.items() if count},
        "root": graph.root,
        "as_of": settings.as_of,
        "warnings": _warnings(counts, tables),
        "titles": site.titles.to_dict(),
        **morphology,
    }


def _open_dump(paths: dict[str, list[Path]], settings: Settings, *, has_tables: bool) -> Dump:
    if not paths:
        raise UsageError("SQL tables only add to a wiki's pages: give its pages-articles dump too")
    if len(paths) > 1:
        raise UsageError(f"a wiki is built from pages in one format, and its tables; these are {' and '.join(paths)}")
    ((format, files),) = paths.items()
    if settings.as_of and (format != "mediawiki" or has_tables):
        raise UsageError("--as-of needs an XML history dump alone: tables and extracts show only the present")
    if format == "mediawiki":
        return Export(files, settings.as_of, settings.language_code)
    if format == "cirrus":
        return Cirrus(files, settings.language_code)
    if settings.keep_wikitext:
        raise UsageError("--keep-wikitext needs an XML or Cirrus dump: Parquet files hold plain text only")
    return WikipediaParquet(files, settings.language_code)


@dataclass
class _Join:
    found: Harvest
    site: Site
    tables: Tables
    writer: ArrayWriter

    def __post_init__(self) -> None:
        found, written = self.found, self.writer.written()
        self.directory = Directory(found, self.site.titles)
        self._of_articles = Mentions(Rows.stored(written, "mentions"), written["mentions.kinds"])
        self._of_categories = stacked(found.category_mentions)
        self._meanings = Meanings(found, self.site, self._of_articles, self._of_categories)
        self._identifiers = np.array(found.articles.identifiers, np.int64)
        self._by_id = IdMap.of(self._identifiers, np.arange(len(self._identifiers)))
        self._hidden_ids, self._ambiguous_ids = self.tables.pages_with("hiddencat", "disambiguation")
        self.writer.append(
            {
                **Strings.of(found.articles.titles).arrays("concepts.titles"),
                "pages.ids": self._identifiers,
                **self.directory.arrays(),
                **self._meanings.names.arrays("mentions.names"),
            }
        )

    def write_links(self) -> int:
        """Each page's distinct links to other pages, through redirects. Returns how many there are."""
        size, linked = len(self._identifiers), self._meanings.articles(self.directory)
        added = Rows.from_edges(*self.tables.links("pagelinks", self._by_id, self.directory.titled), size)
        self.writer.append({"mentions.names.pages": linked})
        for start, run in of_kind(self._of_articles, Mention.LINK):
            more = added.slice(start, start + len(run))
            edges = Edges.joined([Edges(run.owners(), linked[run.ids]).known(), Edges(more.owners(), more.ids)])
            links = Rows.from_edges(*edges, len(run))
            self.writer.extend_runs(links.where(links.ids != start + links.owners()).arrays("pages.outlinks"))
        outlinks = Rows.stored(self.writer.written(), "pages.outlinks")
        self.writer.append(outlinks.transpose(size).arrays("pages.inlinks"))
        return len(outlinks.ids)

    def categories(self) -> FoundCategories:
        numbers: dict[str, int] = {}

        def number(title: str) -> int:
            return numbers.setdefault(title, len(numbers)) if title else NO_PAGE

        size, pages = len(self._identifiers), self.found.categories
        of_page = np.array(list(map(number, pages.titles)), np.int64)
        page_ids, named = np.array(pages.identifiers, np.int64), self._meanings.categories(number)
        # For the tables, category pages are numbered after the articles.
        sources = IdMap.of(np.concatenate([self._identifiers, page_ids]), np.arange(size + len(pages)))
        added = self.tables.links(
            "categorylinks",
            sources,
            lambda titles: np.array([number(self.site.titles.name(title)) for title in titles]),
        )
        of_categories = edges_of(self._of_categories, Mention.CATEGORY, named)
        starts, ends = Edges.joined(
            [
                edges_of(self._of_articles, Mention.CATEGORY, named),
                Edges(size + of_categories.sources, of_categories.targets),
                added,
            ]
        )
        hiding = edges_of(
            self._of_categories, Mention.TEMPLATE, self._meanings.flags("hiding", self.site.hidden_switches)
        )
        hidden = np.union1d(hiding.sources, np.flatnonzero(np.isin(page_ids, self._hidden_ids)))

        titles = sorted(numbers)
        rank = np.empty(len(titles), np.int64)
        rank[list(map(numbers.__getitem__, titles))] = np.arange(len(titles))
        of_page, ends, is_article = rank[of_page], rank[ends], starts < size
        identifiers = np.full(len(titles), NO_ID)
        identifiers[of_page] = page_ids
        parents = Edges(of_page[starts[~is_article] - size], ends[~is_article])
        members = Rows.from_edges(starts[is_article], ends[is_article], size)
        return FoundCategories(titles, identifiers, of_page[hidden], parents, members)

    def disambiguation_pages(self, categories: FoundCategories) -> Array:
        """Those that a table, a template, a category or the title marks as such."""
        qualifiers = [split_qualifier(title)[1] or "" for title in self.found.articles.titles]
        marked = np.isin(self._identifiers, self._ambiguous_ids) | self.site.matching("qualifier", qualifiers)
        flags = self._meanings.flags("disambiguation", _DISAMBIGUATION_SWITCHES)
        marked[edges_of(self._of_articles, Mention.TEMPLATE, flags).sources] = True
        members = categories.members
        marked[members.owners()[self.site.matching("disambiguation", categories.titles)[members.ids]]] = True
        return marked


def _warnings(counts: dict[str, int], tables: Tables) -> list[str]:
    categories, edges, pages = counts["categories"], counts["category edges"], counts["pages"]
    categorised = pages - counts["pages with no category"]
    if edges >= _NEARLY_EMPTY * categories and categorised >= _NEARLY_EMPTY * pages:
        return []
    if not counts["category pages"]:
        remedy = "The input has no category pages: build from a whole pages-articles dump"
    elif tables.has("categorylinks"):
        remedy = "Check that the pages and the tables are from one dump"
    else:
        remedy = "Templates may be adding the categories: add the categorylinks, linktarget and page_props tables"
    return [
        f"the category graph is nearly empty: {categories:,} categories with {edges:,} edges, and {categorised:,} of"
        f" {pages:,} pages in any. path, lch, wup, res, lin and jcn can say little or nothing. {remedy}."
    ]
