"""The one pass over a wiki's pages. Articles' texts go to the disk and the index; the rest waits to be joined."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from semrel.builder.corpus import TextIndexer, in_parallel
from semrel.core import progress
from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.core.stringtable import Interner
from semrel.readers import files
from semrel.readers.records import WikiPage
from semrel.readers.wiki.site import Site
from semrel.readers.wiki.wikitext import Parsed, Parser
from semrel.store.arrayfiles import ArrayWriter
from semrel.text.forms import Forms, split_forms
from semrel.text.titles import ARTICLE, CATEGORY, TEMPLATE

_PAGE_OVERHEAD = 200  # bytes
_NOT_INCLUDED = re.compile(rb"<noinclude>.*?(</noinclude>|\Z)|<nowiki>.*?(</nowiki>|\Z)|<!--.*?(-->|\Z)", re.DOTALL)
_SWITCH = re.compile(rb"__[A-Z_]{1,30}__")


class Mentions(NamedTuple):
    """By page: the names that it mentions, with their places. Each has a kind."""

    rows: Rows
    kinds: Array


@dataclass
class Listing:
    """Pages of one sort, in the dump's order."""

    identifiers: list[int] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)

    def extend(self, pages: list[WikiPage]) -> None:
        self.identifiers += [page.identifier for page in pages]
        self.titles += [page.title for page in pages]

    def __len__(self) -> int:
        return len(self.titles)


@dataclass
class Harvest:
    articles: Listing = field(default_factory=Listing)
    redirects: Listing = field(default_factory=Listing)
    redirect_targets: list[str] = field(default_factory=list)
    later: Listing = field(default_factory=Listing)  # created after the date of the build
    categories: Listing = field(default_factory=Listing)
    category_mentions: list[Mentions] = field(default_factory=list)
    # Of every mention, as written.
    names: Interner = field(default_factory=Interner)
    template_redirects: dict[str, str] = field(default_factory=dict)
    template_switches: dict[str, set[str]] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def mentions(self, parsed: Parsed) -> Mentions:
        return Mentions(Rows.of(parsed.offsets, self.names.add(parsed.names), parsed.places), parsed.kinds)


class _Shard(NamedTuple):
    articles: list[WikiPage]
    parsed: Parsed
    forms: Forms
    categories: list[WikiPage]
    parsed_categories: Parsed
    others: list[WikiPage]


def harvest(
    pages: Iterator[WikiPage],
    site: Site,
    indexer: TextIndexer,
    writer: ArrayWriter,
    workers: int,
    *,
    keep_wikitext: bool,
) -> Harvest:
    found = Harvest()
    shard_of = partial(_shard, Parser(site).parse)
    with (
        in_parallel(shard_of, _in_batches(pages), workers) as shards,
        progress.bar("Reading", None, " pages") as advance,
    ):
        for shard in shards:
            if shard.articles:
                _write_articles(shard, found, writer)
                indexer.add(shard.parsed.texts, shard.forms)
                if keep_wikitext:
                    wikitexts = Strings.of_bytes([page.wikitext for page in shard.articles])
                    writer.extend_runs(wikitexts.arrays("concepts.wikitexts"))
            found.categories.extend(shard.categories)
            found.category_mentions.append(found.mentions(shard.parsed_categories))
            _note_others(shard.others, found)
            advance(len(shard.articles) + len(shard.categories) + len(shard.others))
    return found


def _in_batches(pages: Iterator[WikiPage]) -> Iterator[list[WikiPage]]:
    batch, size = [], 0
    for page in pages:
        batch.append(page)
        size += len(page.wikitext) + len(page.added) + _PAGE_OVERHEAD
        if size >= files.BLOCK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _shard(parse: Callable[[Strings], Parsed], batch: list[WikiPage]) -> _Shard:
    groups: dict[int | None, list[WikiPage]] = {ARTICLE: [], CATEGORY: [], None: []}
    for page in batch:
        is_parsed = not page.is_later and (
            page.namespace == CATEGORY or (page.namespace, page.redirect) == (ARTICLE, None)
        )
        groups[page.namespace if is_parsed else None].append(page)
    articles, categories = (
        parse(Strings.of_bytes([page.wikitext + page.added for page in groups[namespace]]))
        for namespace in (ARTICLE, CATEGORY)
    )
    return _Shard(groups[ARTICLE], articles, split_forms(articles.texts), groups[CATEGORY], categories, groups[None])


def _write_articles(shard: _Shard, found: Harvest, writer: ArrayWriter) -> None:
    found.articles.extend(shard.articles)
    mentions = found.mentions(shard.parsed)
    writer.extend_runs(shard.parsed.leads.arrays("concepts.leads"))
    writer.extend_runs(mentions.rows.arrays("mentions"))
    writer.extend_runs(shard.parsed.anchors.arrays("mentions.anchors"))
    writer.append({"mentions.kinds": mentions.kinds})


def _note_others(pages: list[WikiPage], found: Harvest) -> None:
    later = [page for page in pages if page.is_later]
    found.later.extend([page for page in later if page.namespace == ARTICLE])
    redirects = [page for page in pages if page.namespace == ARTICLE and not page.is_later]
    found.redirects.extend(redirects)
    found.redirect_targets += [page.redirect or "" for page in redirects]
    found.counts["pages left out as created later"] += len(later)
    found.counts["pages left out in other namespaces"] += len(pages) - len(later) - len(redirects)
    for page in pages:
        if page.namespace == TEMPLATE and page.redirect:
            found.template_redirects[page.title] = page.redirect
        elif page.namespace == TEMPLATE and b"__" in page.wikitext:
            switches = _SWITCH.findall(_NOT_INCLUDED.sub(b"", page.wikitext))
            found.template_switches[page.title] = {switch.decode() for switch in switches}


def stacked(parts: list[Mentions]) -> Mentions:
    return Mentions(Rows.stack([part.rows for part in parts]), np.concatenate([part.kinds for part in parts]))
