"""The articles that a title stands for (Zesch and Gurevych 2010, section 2.3), as the senses of a lexicon."""

import re

import numpy as np

from semrel.builder.lexicon import word_arrays
from semrel.builder.wiki.directory import Directory
from semrel.core.arrays import Array
from semrel.core.sparse import Rows
from semrel.knowledge.wiki import Articles
from semrel.text.titles import split_qualifier
from semrel.text.tokens import key, spelling

_LONGEST_NAME = 5  # words
_PARTICLE = re.compile("af|al|bin|da|de[lnr]?|della|di|dos|du|el|l[ae]|te[nr]|v[ao]n|y|zu")


def candidate_arrays(articles: Articles, directory: Directory, suffixes: tuple[str, ...]) -> dict[str, Array]:
    """Words that end in one of `suffixes` may be inflections."""
    ambiguous = np.flatnonzero(articles.is_disambiguation).tolist()
    candidates = Rows.picking(np.arange(len(articles)))
    if ambiguous:
        meanings = [dict.fromkeys(_meanings(articles, page), 1.0) for page in ambiguous]
        candidates = candidates.replacing(ambiguous, Rows.from_dicts(meanings))
    titles = np.flatnonzero(directory.pages >= 0)
    hits = directory.pages[titles]
    senses = candidates.take(hits)
    owners, count = senses.owners(), len(senses.ids)
    written = np.array(list(map(spelling, directory.table.strings.take(titles).tolist())), object)
    arrays = word_arrays(
        written[owners].tolist(),
        {
            "concepts": senses.ids,
            "hits": hits[owners].astype(np.uint32),
            "pos": np.zeros(count, np.uint8),
            "counts": np.zeros(count, np.int8),
            "satellites": np.zeros(count, bool),
        },
    )
    endings = [ord(suffix[-1]) for suffix in suffixes]
    arrays["words.inflected"] = np.isin(arrays["words.data"][arrays["words.offsets"][1:] - 1], endings)
    return arrays


def _meanings(articles: Articles, page: int) -> list[int]:
    """The links of a disambiguation page to `Title`, `Title (qualifier)` or a person of that name; else its first."""
    name = key(split_qualifier(articles.titles[page])[0])
    links = articles.alternatives(page)
    return [target for title, target in links if _is_named(title, name)] or [target for _, target in links[:1]]


def _is_named(title: str, name: str) -> bool:
    title = spelling(split_qualifier(title)[0])
    if not title.casefold().endswith(f" {name}"):
        return title.casefold() == name
    words = title.split()
    is_capitalised = all(not word[0].islower() or _PARTICLE.fullmatch(word) for word in words)
    return is_capitalised and words[0][0].isalpha() and len(words) <= _LONGEST_NAME
