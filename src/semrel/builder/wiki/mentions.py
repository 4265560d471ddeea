"""What the names that pages mention stand for. Each distinct name is read once."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from semrel.builder.wiki.directory import Directory
from semrel.builder.wiki.harvest import Harvest, Mentions
from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.knowledge.wiki import NO_PAGE, Mention
from semrel.readers.wiki.site import Site
from semrel.text.titles import CATEGORY

_NAMES_AT_ONCE = 1 << 18
_PAGES_AT_ONCE = 1 << 16
_LONGEST_CHAIN = 5


class Edges(NamedTuple):
    sources: Array
    targets: Array

    @classmethod
    def joined(cls, parts: list["Edges"]) -> "Edges":
        nothing = cls(np.empty(0, np.int32), np.empty(0, np.int32))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))

    def known(self) -> "Edges":
        keep = (self.sources >= 0) & (self.targets >= 0)
        return Edges(self.sources[keep].astype(np.int32), self.targets[keep].astype(np.int32))


def of_kind(mentions: Mentions, kind: Mention) -> Iterator[tuple[int, Rows]]:
    """Runs of pages: the first one's number, and their mentions of one kind."""
    rows = mentions.rows
    for start in range(0, len(rows), _PAGES_AT_ONCE):
        run = rows.slice(start, start + _PAGES_AT_ONCE)
        yield start, run.where(mentions.kinds[rows.offsets[start] :][: len(run.ids)] == kind)


def edges_of(mentions: Mentions, kind: Mention, meanings: Array) -> Edges:
    """From pages to whatever their mentions of a kind mean."""
    runs = of_kind(mentions, kind)
    return Edges.joined([Edges(start + run.owners(), meanings[run.ids]).known() for start, run in runs])


class Meanings:
    def __init__(self, found: Harvest, site: Site, of_articles: Mentions, of_categories: Mentions) -> None:
        self._found, self._site, self._mentions = found, site, (of_articles, of_categories)
        self.names: Strings = found.names.strings()

    def _read(self, kind: Mention, read: Callable[[list[str]], Array | list[int]]) -> Array:
        """By name: what `read` makes of those of a kind, and NO_PAGE for the others."""
        is_used = np.zeros(len(self.names), bool)
        for mentions in self._mentions:
            for _, run in of_kind(mentions, kind):
                is_used[run.ids] = True
        used, meanings = np.flatnonzero(is_used), np.full(len(self.names), NO_PAGE, np.int32)
        for start in range(0, len(used), _NAMES_AT_ONCE):
            chosen = used[start : start + _NAMES_AT_ONCE]
            meanings[chosen] = read(self.names.take(chosen).tolist())
        return meanings

    def articles(self, directory: Directory) -> Array:
        return self._read(Mention.LINK, directory.linked)

    def categories(self, number: Callable[[str], int]) -> Array:
        def read(links: list[str]) -> list[int]:
            targets = map(self._site.titles.target, links)
            return [number(name) if namespace == CATEGORY and name else NO_PAGE for namespace, name, _ in targets]

        return self._read(Mention.CATEGORY, read)

    def flags(self, kind: str, switches: set[str]) -> Array:
        """0 for the switches, the templates that hold one, and those that conventions list as of `kind`."""
        found, titles = self._found, self._site.titles

        def is_flag(link: str) -> bool:
            name = titles.target(link)[1]
            for _ in range(_LONGEST_CHAIN):
                if matches(name.lower()) or not switches.isdisjoint(found.template_switches.get(name, ())):
                    return True
                if name not in found.template_redirects:
                    break
                name = titles.target(found.template_redirects[name])[1]
            return link in switches

        matches = self._site.pattern(kind).fullmatch
        return self._read(Mention.TEMPLATE, lambda links: [0 if is_flag(link) else NO_PAGE for link in links])
