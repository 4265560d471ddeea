"""Which article each title and page id stands for."""

from collections.abc import Iterable

import numpy as np

from semrel.builder.wiki.harvest import Harvest
from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.core.stringtable import MISSING, Interner
from semrel.errors import InputError
from semrel.knowledge.wiki import BROKEN, LATER, NO_PAGE, IdMap
from semrel.readers.records import NO_ID
from semrel.text.titles import ARTICLE, Titles


class Directory:
    """Titles are numbered: those of articles, then of redirects, then of pages that were left out."""

    def __init__(self, found: Harvest, titles: Titles) -> None:
        self._titles, self._count = titles, len(found.articles)
        listings = found.articles, found.redirects, found.later
        written = [title for listing in listings for title in listing.titles]
        identifiers = np.array([number for listing in listings for number in listing.identifiers], np.int64)
        interner = Interner(expected=len(written))
        numbers = interner.add(Strings.of(written))
        self.table = interner.table()
        # Two pages share a title if one was moved while the dump was written. The first keeps it.
        first = np.empty(len(self.table), np.int64)
        first[numbers[::-1]] = np.arange(len(written))[::-1]
        self.repeated_titles = len(written) - len(first)

        targets = self._numbers(found.redirect_targets)
        steps = np.arange(len(written))
        redirects = slice(self._count, self._count + len(targets))
        steps[redirects] = np.where(targets == MISSING, steps[redirects], first[targets])
        for _ in range(len(targets).bit_length()):  # each round doubles the length of the chains followed
            steps[redirects] = steps[steps[redirects]]
        pages = np.where(steps < self._count, steps, BROKEN)
        pages[redirects.stop :] = LATER
        self.pages = pages[first]  # by title
        self.is_redirect = first >= self._count
        self.broken_redirects = int((pages == BROKEN).sum())

        known = np.flatnonzero(identifiers != NO_ID)
        self._by_id = IdMap.of(identifiers[known], pages[known])
        if len(twice := self._by_id.repeated()):
            title = written[np.flatnonzero(identifiers == twice[0])[0]]
            raise InputError(
                f"the page {title!r} (id {twice[0]}) is in the input twice: give the parts or the whole dump"
            )

    def _numbers(self, links: Iterable[str]) -> Array:
        targets = map(self._titles.target, links)
        return self.table.find_all([name if namespace == ARTICLE else "" for namespace, name, _ in targets])

    def _pages(self, numbers: Array) -> Array:
        return np.maximum(np.where(numbers == MISSING, NO_PAGE, self.pages[numbers]), NO_PAGE)

    def linked(self, links: Iterable[str]) -> Array:
        """The article that each link leads to, or NO_PAGE."""
        return self._pages(self._numbers(links))

    def titled(self, titles: Iterable[str]) -> Array:
        return self._pages(self.table.find_all(list(map(self._titles.name, titles))))

    def arrays(self) -> dict[str, Array]:
        redirects = np.flatnonzero(self.is_redirect & (self.pages >= 0))
        return {
            **self.table.arrays("titles"),
            "titles.pages": self.pages.astype(np.int32),
            **self._by_id.arrays("pages.by_id"),
            **Rows.from_edges(self.pages[redirects], redirects, self._count).arrays("pages.redirects"),
        }
