"""Texts on a lexicon, as weighted bags of its words."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from semrel.core.sparse import Rows
from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.reading import Reader
from semrel.knowledge.terms import TermReader


def may_be_text(query: str) -> bool:
    return not (query.isascii() and query.isalnum())


def find_texts(queries: Sequence[str], reader: Reader) -> dict[int, list[str]]:
    """The usable words of each query that is a known text, by its place."""
    places = [place for place, query in enumerate(queries) if may_be_text(query)]
    senseless = np.flatnonzero(reader.rows([queries[place] for place in places]).lengths() == 0).tolist()
    texts = {
        places[at]: reader.text(queries[places[at]])
        for at in senseless
        if not reader.entry(queries[places[at]])
    }
    usable = {
        place: list(filter(reader.senses, text.known)) for place, text in texts.items() if text.is_known
    }
    return {place: words for place, words in usable.items() if words}


def weighted_words(texts: Sequence[list[str]], knowledge: Knowledge) -> tuple[list[str], Rows]:
    """The texts' distinct words, and each text as a row over them, weighted by (1 + ln tf) x idf."""
    numbers: dict[str, int] = {}
    counts = Rows.from_dicts(
        [
            {numbers.setdefault(word, len(numbers)): count for word, count in Counter(text).items()}
            for text in texts
        ]
    )
    words = list(numbers)
    rarity = TermReader(knowledge.index(), knowledge.index_analyzer).rarity(words)
    return words, counts.with_values((1 + np.log(counts.values)) * rarity[counts.ids])
