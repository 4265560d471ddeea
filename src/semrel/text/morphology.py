"""Base forms by exception lists and suffix rules, as in WordNet's Morphy."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

_SEPARATOR = re.compile(r"([ -])")
_LONGEST_PHRASE = 9  # words, as in WordNet's longest entry
_ENGLISH = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
}
ENGLISH_RULES = [(pos, *rule.partition(":")[::2]) for pos, rules in _ENGLISH.items() for rule in rules.split()]


def has_dictionary(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES


def dictionary_form(word: str, language: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, language)


class Morphology:
    """Proposes base forms. Only a lexicon can say which of them are words.

    A rule is (part of speech, suffix, ending), and an exception is (part of speech, form, base form).
    `dictionary` is a language whose dictionary forms are proposed too.
    """

    def __init__(
        self, rules: Iterable[Sequence[str]], exceptions: Iterable[Sequence[str]], dictionary: str | None = None
    ) -> None:
        self._dictionary = dictionary
        self._rules: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for pos, suffix, ending in rules:
            self._rules[pos].append((suffix, ending))
        self._suffixes = {pos: tuple(suffix for suffix, _ in listed) for pos, listed in self._rules.items()}
        self._exceptions: dict[tuple[str, str], list[str]] = {}
        for pos, form, base in exceptions:
            self._exceptions.setdefault((pos, form), []).append(base)

    def is_irregular(self, form: str, pos: str) -> bool:
        return (pos, form) in self._exceptions

    def candidates(self, form: str, pos: str) -> list[str]:
        """Possible base forms of a word or phrase, likeliest first."""
        found = self._of_word(form, pos)
        if not form.isalnum() and not self.is_irregular(form, pos):
            found = [*found, *self._of_phrase(form, pos)]
        return [base for base in found if base != form]

    def _of_word(self, form: str, pos: str) -> list[str]:
        if (pos, form) in self._exceptions:
            return self._exceptions[pos, form]
        if self._dictionary and pos == "n" and form:
            return [dictionary_form(form, self._dictionary).casefold()]
        if pos == "n" and form.endswith("sful"):
            return [base + "ful" for base in self._of_word(form[:-3], pos)]
        if not form.endswith(self._suffixes.get(pos, ())):
            return []
        if pos == "n" and (len(form) <= 2 or form.endswith("ss")):
            return []
        return [form[: -len(suffix)] + ending for suffix, ending in self._rules[pos] if form.endswith(suffix)]

    def _of_phrase(self, phrase: str, pos: str) -> Iterator[str]:
        """A verb phrase inflects its first word (took off), a noun phrase any one (attorneys general)."""
        parts = _SEPARATOR.split(phrase, _LONGEST_PHRASE)
        if len(parts) > 2 * _LONGEST_PHRASE or pos not in "nv":
            return
        for place in range(0, len(parts) if pos == "n" else 1, 2):
            for base in self._of_word(parts[place], pos):
                yield "".join([*parts[:place], base, *parts[place + 1 :]])
