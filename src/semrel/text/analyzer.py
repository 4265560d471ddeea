"""From words to index terms. A source stores its analyzer, so queries are read as its text was."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from operator import not_
from typing import Any

import numpy as np
import Stemmer

from semrel.core.arrays import Array, offsets_of
from semrel.text.morphology import dictionary_form
from semrel.text.tokens import lower, tokens


@dataclass(frozen=True)
class Analyzer:
    language: str
    stem: bool
    lemmatize: bool
    stop_words: frozenset[str]
    # A lexicon's own morphology, which then replaces the general lemmatiser.
    base_form: Callable[[str], str] | None = None

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Analyzer":
        return cls(stored["language"], stored["stem"], stored["lemmatize"], frozenset(stored["stop_words"]))

    def to_dict(self) -> dict[str, Any]:
        return {
            "language": self.language,
            "stem": self.stem,
            "lemmatize": self.lemmatize,
            "stop_words": sorted(self.stop_words),
        }

    @property
    def lowers_plainly(self) -> bool:
        """Whether an ASCII word's term is the stem of its ASCII lower case."""
        return not self.lemmatize and next(lower("I", self.language)) == "i"

    def is_stop_word(self, word: str) -> bool:
        return next(self._are_stop_words([word]))

    def _are_stop_words(self, words: Iterable[str]) -> Iterator[bool]:
        return map(self.stop_words.__contains__, map(str.casefold, lower(words, self.language)))

    def content_words(self, text: str) -> list[str]:
        words = tokens(text)
        return list(compress(words, map(not_, self._are_stop_words(words))))

    def content_words_of(self, texts: Sequence[str], *, indexing: bool = False) -> tuple[list[str], Array]:
        """The content words of all the texts, and where each text's start."""
        split = [(text,) if text.isascii() and text.isalnum() else tokens(text, indexing=indexing) for text in texts]
        words = list(chain.from_iterable(split))
        kept = ~np.fromiter(self._are_stop_words(words), bool, len(words))
        offsets = offsets_of(np.fromiter(map(len, split), np.int64, len(split)))
        return list(compress(words, kept.tolist())), offsets_of(kept)[offsets]

    def terms(self, words: Iterable[str]) -> list[str]:
        """One term for each word."""
        forms = list(lower(words, self.language))
        if self.lemmatize:
            forms = list(map(self.base_form or partial(dictionary_form, language=self.language), forms))
        return self.stems(list(map(str.casefold, forms)))

    def stems(self, forms: list[str]) -> list[str]:
        if not self.stem:
            return forms
        # A stemmer must not be shared between threads, and a new one costs a microsecond.
        stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(forms)
        return stems
