"""When two spellings name the same wiki page, by MediaWiki's rules."""

import html
import re
import unicodedata
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import numpy as np

from semrel.core.arrays import Array
from semrel.core.strings import Strings

ARTICLE, PROJECT, FILE, TEMPLATE, CATEGORY = 0, 4, 6, 10, 14

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_QUALIFIED = re.compile(r"(.+) \(([^()]+)\)")
_IS_PLAIN = np.array([ord(" ") <= byte <= ord("~") and byte not in b"_%&#:" for byte in range(256)])


def tidy(title: str) -> str:
    """One Unicode form, and single spaces for underscores and white space."""
    if not title.isascii():
        title = unicodedata.normalize("NFC", _DIRECTION_MARKS.sub("", title))
    return " ".join(title.replace("_", " ").split())


def split_qualifier(title: str) -> tuple[str, str | None]:
    """`Bank` and `sea floor` for `Bank (sea floor)`."""
    qualified = _QUALIFIED.fullmatch(title) if title.endswith(")") else None
    return (qualified[1], qualified[2]) if qualified else (title, None)


class Titles:
    """A wiki's namespaces by their names without case, and whether its titles start with a capital."""

    def __init__(self, namespaces: Mapping[str, int], capitalised: bool) -> None:
        self.namespaces, self.capitalised = dict(namespaces), capitalised

    def to_dict(self) -> dict[str, Any]:
        return {"namespaces": self.namespaces, "capitalised": self.capitalised}

    def name(self, written: str) -> str:
        """A title within its namespace."""
        name = tidy(written)
        if not self.capitalised or not name[:1].islower():
            return name
        first = name[0].upper()
        # ß has no single capital, and Georgian titles are never capitalised.
        return name if len(first) > 1 or "\u10d0" <= name[0] <= "\u10ff" else first + name[1:]

    def split(self, title: str) -> tuple[int, str]:
        """The namespace and the name. An unknown prefix is part of the name."""
        if ":" in title:
            prefix, _, rest = title.partition(":")
            if (namespace := self.namespaces.get(tidy(prefix).casefold())) is not None:
                return namespace, self.name(rest)
        return ARTICLE, self.name(title)

    def target(self, link: str) -> tuple[int, str, str]:
        """The namespace, name and section that a link leads to."""
        title, section = _decoded(link)
        return *self.split(title), section

    def plain_targets(self, links: Strings) -> tuple[Array, Strings]:
        """Which links need no more than a capital to be an article's name, and the links with that capital.

        Most do, and are spared a call of `target` each.
        """
        data, is_plain = links.data.copy(), np.diff(links.offsets) > 0
        firsts, lasts = links.offsets[:-1][is_plain], links.offsets[1:][is_plain] - 1
        is_space, is_odd = data == ord(" "), ~_IS_PLAIN.take(data)
        is_odd[1:] |= is_space[1:] & is_space[:-1]
        is_odd[firsts] |= is_space[firsts] | is_space[lasts]
        is_plain[np.searchsorted(links.offsets, np.flatnonzero(is_odd), "right") - 1] = False
        if self.capitalised:
            data[firsts[data[firsts] - ord("a") < 26]] -= ord("a") - ord("A")
        return is_plain, Strings(links.offsets, data)

    def full_target(self, link: str) -> tuple[str, str]:
        """The title with any prefix, and the section."""
        title, section = _decoded(link)
        namespace, name = self.split(title)
        return f"{self.name(title.partition(':')[0])}:{name}" if namespace else name, section


def _decoded(link: str) -> tuple[str, str]:
    if "%" in link:
        link = unquote(link)
    if "&" in link:
        link = _ENTITY.sub(lambda entity: html.unescape(entity[0]), link)
    title, _, section = link.partition("#")
    return title.lstrip(" _").removeprefix(":"), section and tidy(section)
