"""Wikitext, read in one go for its plain text, first paragraph, headings, links, categories and templates."""

from dataclasses import dataclass

import numpy as np

from semrel.core.arrays import Array
from semrel.core.kernels import kernel
from semrel.core.strings import Strings
from semrel.readers.wiki.lexer import BRACKET, LEXER, TOKEN, tokenize
from semrel.readers.wiki.names import Names, NameTable
from semrel.readers.wiki.prose import PROSE
from semrel.readers.wiki.render import FRAME, MENTION, PAGE, Mentions, copy, render
from semrel.readers.wiki.site import Site


@dataclass(frozen=True)
class Parsed:
    """Paragraphs and headings are parted by a blank line, and list items by a line break."""

    texts: Strings
    leads: Strings
    # Page p has the mentions from offsets[p] to offsets[p + 1]. See `Mention`.
    offsets: Array
    kinds: Array
    places: Array
    names: Strings
    anchors: Strings


class Parser:
    """Can be used from many threads."""

    def __init__(self, site: Site) -> None:
        self._site, self._names = site, NameTable(site)
        self._wide_trails = site.language not in (None, "en")

    def __reduce__(self) -> tuple[type, tuple[Site]]:
        """Its arrays would arrive writable, and its kernel be compiled again."""
        return Parser, (self._site,)

    def parse(self, pages: Strings) -> Parsed:
        # Room for the worst case costs nothing, as memory that is never touched is never taken.
        size, longest = len(pages.data) + 8, int(np.diff(pages.offsets).max(initial=0)) + 2
        states = np.zeros(1, LEXER), np.zeros(1, PAGE), np.zeros(1, PROSE)
        scratch = np.empty(longest + 2, TOKEN), np.empty(longest, BRACKET), np.empty(longest, FRAME)
        closers = np.empty(self._names.tags, np.int32)
        out, leads, names, anchors = (np.empty(2 * size, np.uint8) for _ in range(4))
        mentions = np.empty(size // 2, MENTION)
        mentions[0] = 0
        ends = np.zeros((3, len(pages) + 1), np.int64)
        table = self._names.for_one_thread(), self._wide_trails
        _parse(
            pages.offsets, pages.data, *table, *states, *scratch, closers, out, leads, (mentions, names, anchors), ends
        )
        text_ends, lead_ends, mention_ends = ends
        mentions = mentions[: mention_ends[-1] + 1]
        return Parsed(
            Strings(text_ends, out[: text_ends[-1]]),
            Strings(lead_ends, leads[: lead_ends[-1]]),
            mention_ends,
            mentions["kind"][1:].astype(np.uint8),
            mentions["place"][1:].copy(),
            Strings(mentions["name_end"], names[: mentions["name_end"][-1]]),
            Strings(mentions["anchor_end"], anchors[: mentions["anchor_end"][-1]]),
        )


@kernel
def _parse(
    offsets: Array,
    data: Array,
    names: Names,
    wide_trails: bool,
    lexers: Array,
    pages: Array,
    proses: Array,
    tokens: Array,
    stack: Array,
    frames: Array,
    closers: Array,
    out: Array,
    leads: Array,
    mentions: Mentions,
    ends: Array,
) -> None:
    page, prose = pages[0], proses[0]
    for number in range(len(offsets) - 1):
        text = data[offsets[number] : offsets[number + 1]]
        tokenize(text, names, lexers[0], tokens, stack, closers)
        render(text, tokens, names, wide_trails, page, frames, prose, out, mentions)
        # A page of lists alone starts with its first item.
        start = end = min(max(page.lead, prose.start), prose.size)
        while start > prose.start and out[start - 1] != ord("\n"):
            start -= 1
        while end < prose.size and out[end] != ord("\n"):
            end += 1
        lead_end = ends[1, number] + copy(out[start:end], leads[ends[1, number] :])
        ends[0, number + 1], ends[1, number + 1], ends[2, number + 1] = prose.size, lead_end, page.mentions
