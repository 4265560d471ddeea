"""The names that wikitext gives meaning to, in one table that the parser's kernels can search.

Each starts with the sign that introduces it: `[category`, `{convert`, `<ref`, `&nbsp`.
"""

import html.entities
from collections.abc import Iterator
from typing import Any

import numpy as np

from semrel.core.arrays import Array, frozen
from semrel.core.kernels import inline, kernel, signed
from semrel.core.strings import Strings
from semrel.core.stringtable import MISSING, StringTable, Table, find
from semrel.readers.wiki.site import Site, conventions
from semrel.text import titles

# A link's prefix or ending.
CATEGORY, FILE, LANGUAGE = 1, 2, 3
# A tag.
LITERAL, HIDDEN, OPAQUE, SPACING, INLINE, TABLE = 1, 2, 3, 4, 5, 6
# A template: bit n shows argument n, and the higher bits are these.
ALL_ARGUMENTS, LAST, AMOUNT, ENDS_TABLE = 0xFFFE, 1 << 16, 1 << 17, 1 << 18

LONGEST_NAME = 48  # bytes
_MEANING = np.dtype([("action", np.int32), ("joiner", np.int32), ("words", np.int32)])

# The table, each name's meaning, the offsets and data of the words that templates show, and room to spell a name.
Names = tuple[Table, Array, Array, Array, Array]


class NameTable:
    def __init__(self, site: Site) -> None:
        meanings = {name: (action, 0, "") for name, action in _actions(site)} | dict(_templates(site))
        self._table = StringTable.of(meanings)
        actions, joiners, words = zip(*meanings.values(), strict=True)
        self._meanings = frozen(np.array(list(zip(actions, joiners, range(len(words)), strict=True)), _MEANING))
        self._words = Strings.of(words)
        self.tags = sum(name[0] == "<" for name in meanings)  # they come first

    def for_one_thread(self) -> Names:
        spelling = np.zeros(LONGEST_NAME + 16, np.uint8)
        return self._table.parts, self._meanings, self._words.offsets, self._words.data, spelling


def _casings(sign: str, name: str) -> set[str]:
    """Kernels fold only ASCII letters, so other scripts are listed in each casing that editors use."""
    return {sign + form.encode().lower().decode() for form in (name, name.capitalize(), name.title(), name.upper())}


def _actions(site: Site) -> Iterator[tuple[str, int]]:
    known = conventions()
    kinds = {"literal": LITERAL, "hidden": HIDDEN, "opaque": OPAQUE, "spacing": SPACING, "inline": INLINE}
    yield from ((f"<{tag}", kinds[kind]) for kind, tags in known["tags"].items() for tag in tags.split())
    yield "<table", TABLE
    yield from ((f"[{code}", LANGUAGE) for code in known["languages"].split() if code != site.language)
    for name, namespace in site.titles.namespaces.items():
        action = {titles.CATEGORY: CATEGORY, titles.FILE: FILE}.get(namespace, 0)
        # Folding case is not reversible, so the dump's own spelling is listed too.
        for spelling in (name, site.namespaces.get(namespace) or name):
            yield from ((casing, action) for casing in _casings("[", spelling))
    yield from ((f".{ending}", FILE) for ending in known["file_endings"].split())
    entities = html.entities.html5.items()
    yield from ((f"&{name[:-1]}", ord(text)) for name, text in entities if name[-1] == ";" and len(text) == 1)
    yield from ((f"~{word}", 1) for word in known["templates"]["words_in_ranges"].split())
    yield from ((f"={word}", 1) for word in known["templates"]["names_of_the_text"].split())
    yield from ((f"={number}", number) for number in range(1, 10))


def _templates(site: Site) -> Iterator[tuple[str, tuple[int, int, str]]]:
    def shown(arguments: str) -> int:
        special = {"all": ALL_ARGUMENTS, "last": ALL_ARGUMENTS | LAST, "amount": ALL_ARGUMENTS | AMOUNT}
        return special.get(arguments) or sum(1 << int(number) for number in arguments.split())

    rules: dict[str, Any] = {
        "show": lambda arguments: (shown(arguments), ord(" "), ""),
        "join": lambda joiner: (ALL_ARGUMENTS, ord(joiner or "\0"), ""),
        "dates": lambda joiner: (shown("1 2 3"), ord(joiner), ""),
        "introduce": lambda words: (shown("1"), 0, words),
        "stand_for": lambda words: (0, 0, words),
        "end_tables": lambda _: (ENDS_TABLE, 0, ""),
    }
    if pattern := site.own.get("language_template"):
        codes = conventions()["languages"].split()
        yield from ((f"{{{pattern.format(code).lower()}", rules["show"]("1")) for code in codes)
    for kind, rule in rules.items():
        for setting, listed in conventions()["templates"][kind].items():
            for name in " ".join(listed.split()).split(", "):
                yield from ((casing, rule(setting)) for casing in _casings("{", name))


@inline
def trimmed(text: Array, start: int, end: int) -> tuple[int, int]:
    while start < end and text[start] <= 32:
        start += 1
    while end > start and text[end - 1] <= 32:
        end -= 1
    return start, end


@kernel
def look_up(names: Names, sign: int, text: Array, start: int, end: int) -> int:
    """The number of the name text[start:end], or MISSING. Only an entity's case matters."""
    start, end = trimmed(text, start, end)
    if end - start > LONGEST_NAME:
        return MISSING
    spelling = names[4]
    spelling[0] = sign
    for at in range(start, end):
        byte = text[at]
        is_capital = ord("A") <= byte <= ord("Z") and sign != ord("&")
        spelling[1 + at - start] = byte | 32 if is_capital else ord(" ") if byte == ord("_") else byte
    return find(*names[0], spelling, 0, 1 + end - start)


@inline
def action_of(names: Names, sign: int, text: Array, start: int, end: int) -> int:
    """What the name does, or 0."""
    name = look_up(names, signed(sign), text, signed(start), signed(end))
    action: int = 0 if name == MISSING else names[1][name].action
    return action
