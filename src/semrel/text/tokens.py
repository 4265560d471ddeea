"""What a word is, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

# Scripts written without spaces. With no dictionary to split them, pairs of characters stand in for words.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_UNSPACED_CHARACTER = regex.compile(rf"(?V1)[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*")
_SPACED_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"(?V1)({_SPACED_LETTER}[{_SPACED_LETTER}\p{{M}}]*)|((?:[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*)+)"
)
# Text with neither marks nor unspaced scripts, which is most text, splits alike under a much quicker pattern.
_BEYOND_SIMPLE = re.compile("[^\0-\u02ff\u0370-\u0482\u2010-\u206f\u20a0-\u20bf]")
_SIMPLE_TOKEN = re.compile(r"[^\W_]+")
# Soft hyphens, joiners and direction marks. The zero-width space stays: it separates words.
_INVISIBLE = regex.compile(r"(?V1)[\p{Cf}--\u200b]")
_PLAIN_PUNCTUATION = str.maketrans("’‘‐‑", "''--")
_DOTLESS_I = str.maketrans("Iİ", "ıi")


def normalize(text: str) -> str:
    """One Unicode form for text that looks the same."""
    return unicodedata.normalize("NFKC", text if text.isprintable() else _INVISIBLE.sub("", text))


def lower(words: Iterable[str], language: str) -> Iterator[str]:
    if language in ("tr", "az"):
        words = (word.translate(_DOTLESS_I) for word in words)
    return map(str.lower, words)


def spelling(phrase: str) -> str:
    """A word or phrase with its case kept, and single spaces for underscores and white space."""
    if not phrase.isascii():
        phrase = normalize(phrase).translate(_PLAIN_PUNCTUATION)
    return phrase if phrase.isalnum() else " ".join(phrase.replace("_", " ").split())


def key(phrase: str) -> str:
    """The form under which a lexicon lists a word."""
    return spelling(phrase).casefold()


def without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def tokens(text: str, *, indexing: bool = False) -> list[str]:
    """The runs of letters and digits, in their own case.

    An index also lists single characters of unspaced scripts, so that one-character queries find them.
    """
    text = normalize(text)
    if not _BEYOND_SIMPLE.search(text):
        return _SIMPLE_TOKEN.findall(text)
    found = []
    for word, run in _TOKEN.findall(text):
        if word:
            found.append(word)
            continue
        characters = _UNSPACED_CHARACTER.findall(run)
        found += [first + second for first, second in pairwise(characters)]
        if indexing or len(characters) == 1:
            found += characters
    return found
