"""From words to index terms. A source stores its analyzer, so queries are read as its text was."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import Stemmer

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

    def is_stop_word(self, word: str) -> bool:
        return lower(word, self.language).casefold() in self.stop_words

    def content_words(self, text: str, *, indexing: bool = False) -> list[str]:
        return [word for word in tokens(text, indexing=indexing) if not self.is_stop_word(word)]

    def terms(self, words: Iterable[str]) -> list[str]:
        """One term for each word."""
        forms = [lower(word, self.language) for word in words]
        if self.lemmatize:
            forms = list(map(self.base_form or self._dictionary_form, forms))
        forms = list(map(str.casefold, forms))
        if not self.stem:
            return forms
        # A stemmer must not be shared between threads, and a new one costs a microsecond.
        stems: list[str] = Stemmer.Stemmer(self.language, 0).stemWords(forms)
        return stems

    def _dictionary_form(self, word: str) -> str:
        import simplemma

        return simplemma.lemmatize(word, self.language)
