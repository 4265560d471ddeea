"""A wiki's language and namespaces, and the conventions that follow from them."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from semrel.core.arrays import Array
from semrel.errors import InputError
from semrel.text.languages import stated_language
from semrel.text.titles import PROJECT, Titles, tidy

_REDIRECT = re.compile(r"\s*[#＃]([^\s\[:]{1,30})\s*:?\s*\[\[([^\[\]|\n]*)(\|[^\[\]\n]*)?\]\]")
_REDIRECT_BYTES = 1000


@cache
def conventions() -> dict[str, Any]:
    return tomllib.loads((files("semrel.readers.wiki") / "conventions.toml").read_text("utf-8"))


def language_of_address(address: str) -> str | None:
    host = re.match(r"(https?:)?//([a-z-]+)\.(m\.)?wikipedia\.org/", address)
    return host[2] if host else None


class Site:
    def __init__(
        self,
        language: str | None,
        name: str | None = None,
        namespaces: Mapping[int, str] | None = None,
        capitalised: bool = True,
        default_language: str | None = None,
    ) -> None:
        """`language` is the one that the dump states."""
        self.stated_language = "en" if language == "simple" else stated_language(language)
        self.language = self.stated_language or default_language
        self.name, self.namespaces = name, dict(namespaces or {})
        known = conventions()["site"]
        self.own: dict[str, Any] = known.get(self.language or "en", {})
        self._sections = known["any"], self.own
        local = {tidy(name).casefold(): number for number, name in self.namespaces.items() if name}
        self.titles = Titles(known["any"]["namespaces"] | self.own.get("namespaces", {}) | local, capitalised)
        self.roots: list[str] = self.own.get("roots", [])
        self.hidden_switches = {f"__{word}__" for word in self._words("hidden_switches")}
        self._redirect_words = set(self._words("redirects"))

    def require_same(self, other: "Site", path: Path, other_path: Path) -> None:
        for own, others in ((self.name, other.name), (self.language, other.language)):
            if own and others and own != others:
                raise InputError(f"{path} and {other_path} are of two wikis, {own} and {others}: build each by itself")

    def _words(self, kind: str) -> list[str]:
        return [word for section in self._sections for word in section.get(kind, "").split()]

    def pattern(self, kind: str) -> re.Pattern[str]:
        """Matches, in lower case, the whole names of a kind that conventions.toml lists."""
        patterns = [section[kind] for section in self._sections if kind in section]
        if kind == "maintenance" and PROJECT in self.namespaces:
            patterns.append(re.escape(self.namespaces[PROJECT].lower()) + ":.*")
        # A pattern's own flags must not reach the others.
        scoped = (f"(?x:{pattern[4:]})" if pattern.startswith("(?x)") else pattern for pattern in patterns)
        return re.compile("|".join(scoped) or "(?!)")

    def matching(self, kind: str, names: list[str]) -> Array:
        return np.fromiter(map(bool, map(self.pattern(kind).fullmatch, map(str.lower, names))), bool, len(names))

    def redirect(self, wikitext: bytes, flagged: bool = False) -> str | None:
        """The link that a redirect's text names. A word in capitals is taken for the wiki's own #REDIRECT."""
        start = wikitext[:_REDIRECT_BYTES].lstrip()
        found = _REDIRECT.match(start.decode(errors="ignore")) if start.startswith((b"#", "＃".encode())) else None
        if found and (flagged or found[1].isupper() or found[1].lower() in self._redirect_words):
            return found[2]
        return None
