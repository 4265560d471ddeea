"""What a wiki's SQL tables add to its pages: the categories, links and flags that templates make."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from semrel.builder.wiki.mentions import Edges
from semrel.core import progress
from semrel.core.arrays import Array
from semrel.core.strings import Strings
from semrel.core.stringtable import Interner
from semrel.errors import InputError
from semrel.knowledge.wiki import NO_PAGE, IdMap
from semrel.readers.wiki.sql import Table
from semrel.text.titles import ARTICLE, CATEGORY

# A link table names its target either in columns of its own, as it used to, or by a row of linktarget.
_OWN_TARGET = {"categorylinks": ["cl_to"], "pagelinks": ["pl_namespace", "pl_title"]}
_PREFIX = {"categorylinks": "cl", "pagelinks": "pl"}
_COLUMNS = {"linktarget": ["lt_id", "lt_namespace", "lt_title"], "page_props": ["pp_page", "pp_propname"]}
_SAMPLE = 100  # rows, below which a share says nothing

Numbering = Callable[[list[str]], Array]


class Tables:
    """Whatever is wrong with their columns is found here, before the long work starts."""

    def __init__(self, paths: Sequence[Path], wiki: str | None) -> None:
        opened = list(map(Table.open, paths))
        self._tables = [table for table in opened if table.name in (*_PREFIX, *_COLUMNS)]
        self.passed_over = len(opened) - len(self._tables)
        for table in self._tables:
            if wiki and table.database and table.database != wiki and table.database.endswith("wiki"):
                raise InputError(f"{table.path} is a table of {table.database}, but the pages are those of {wiki}")
            if table.name in _COLUMNS:
                table.require(_COLUMNS[table.name])
            elif not _names_targets(table):
                table.require([f"{_PREFIX[table.name]}_from", f"{_PREFIX[table.name]}_target_id"])
                if not self.has("linktarget"):
                    needed = table.path.name.replace(table.name, "linktarget")
                    raise InputError(
                        f"{table.path} names its targets by id, so it needs the linktarget table of the same dump:"
                        f" add {needed if 'linktarget' in needed else 'it'} to the inputs"
                    )

    def has(self, name: str) -> bool:
        return any(self._named(name))

    def _named(self, name: str) -> Iterator[Table]:
        return (table for table in self._tables if table.name == name)

    def pages_with(self, *properties: str) -> list[Array]:
        """For each property, the ids of the pages that have it."""
        names = Interner()
        names.add(Strings.of(properties))
        found = [[np.empty(0, np.int64)] for _ in properties]
        for table in self._named("page_props"):
            for (pages,), texts in _rows(table, ["pp_page"], "pp_propname"):
                numbers = names.add(texts)
                for number, parts in enumerate(found):
                    parts.append(pages[numbers == number])
        return list(map(np.concatenate, found))

    def links(self, name: str, sources: IdMap, number: Numbering) -> Edges:
        """The rows of categorylinks or pagelinks that start at one of `sources`, with the targets' titles numbered."""
        namespace, prefix, parts = CATEGORY if name == "categorylinks" else ARTICLE, _PREFIX[name], []
        for table in self._named(name):
            if _names_targets(table):
                *spaces, title = _OWN_TARGET[name]
                for (pages, *namespaces), titles in _rows(table, [f"{prefix}_from", *spaces], title):
                    starts = sources.find_all(pages)
                    rows = np.flatnonzero((starts >= 0) & (namespaces[0] == namespace if namespaces else True))
                    parts.append(Edges(starts[rows], _numbered(titles.take(rows), number)).known())
            else:
                parts.append(self._through_linktarget(table, namespace, sources, number))
        return Edges.joined(parts)

    def _through_linktarget(self, table: Table, namespace: int, sources: IdMap, number: Numbering) -> Edges:
        identifiers, titles = [np.empty(0, np.int64)], Interner()
        numbers = [np.empty(0, np.uint32)]
        for targets in self._named("linktarget"):
            for (found, namespaces), texts in _rows(targets, _COLUMNS["linktarget"][:2], "lt_title"):
                rows = np.flatnonzero(namespaces == namespace)
                identifiers.append(found[rows])
                numbers.append(titles.add(texts.take(rows)))
        by_id, prefix = IdMap.of(np.concatenate(identifiers), np.concatenate(numbers)), _PREFIX[table.name]
        parts, wanted = [], 0
        for (pages, linked), _ in _rows(table, [f"{prefix}_from", f"{prefix}_target_id"]):
            starts = sources.find_all(pages)
            wanted += int((starts >= 0).sum())
            parts.append(Edges(starts, by_id.find_all(linked)).known())
        edges = Edges.joined(parts)
        if namespace == CATEGORY and wanted >= _SAMPLE and 2 * len(edges.sources) < wanted:
            raise InputError(
                f"linktarget lacks most of the categories that {table.path} names: take both from one dump"
            )
        # Only the titles in use are numbered, as linktarget also lists those of talk and user pages' categories.
        used = np.flatnonzero(np.bincount(edges.targets, minlength=titles.count))
        meanings = np.full(titles.count, NO_PAGE)
        meanings[used] = _numbered(titles.strings().take(used), number)
        return Edges(edges.sources, meanings[edges.targets]).known()


def _names_targets(table: Table) -> bool:
    return set(table.columns) >= {f"{_PREFIX[table.name]}_from", *_OWN_TARGET[table.name]}


def _rows(table: Table, numbers: list[str], text: str | None = None) -> Iterator[tuple[Array, Strings]]:
    with progress.bar(f"Reading {table.name}", None, " rows") as advance:
        for values, texts in table.rows(numbers, text):
            yield values, texts
            advance(len(texts))


def _numbered(titles: Strings, number: Numbering) -> Array:
    distinct = Interner()
    places = distinct.add(titles)
    numbers: Array = np.asarray(number(distinct.strings().tolist(errors="replace")), np.int64)[places]
    return numbers
