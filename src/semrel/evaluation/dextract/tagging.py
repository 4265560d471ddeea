"""Parts of speech and lemmas, from the Hanover Tagger."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from semrel.errors import UsageError, needs_extra
from semrel.text.tokens import normalize

# Its model, and which of its tags (C5 and STTS) start so. Names and auxiliaries have other tags.
_MODELS = {
    "en": ("morphmodel_en.pgz", {"NN": "n", "VV": "v", "AJ": "a", "AV": "r"}),
    "de": ("morphmodel_ger.pgz", {"NN": "n", "VV": "v", "ADJ": "a", "ADV": "r"}),
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*|\S")
_LONGEST_SENTENCE = 80  # tokens; longer ones are tables and lists
_LONGEST_WORD = 40


@cache
def _tagger(language: str) -> Any:
    if language not in _MODELS:
        raise UsageError(f"dextract tags English and German, and this corpus is in {language}")
    with needs_extra("dextract", "dextract"):
        from HanTa import HanoverTagger
    from importlib.resources import files

    # By its full path, or the tagger would unpickle a file of that name in the working folder.
    return HanoverTagger.HanoverTagger(str(files("HanTa") / _MODELS[language][0]))


def content_words(text: str, language: str) -> Iterator[tuple[str, str, str]]:
    """Each noun, verb, adjective and adverb: as written, its lemma, and its part of speech."""
    tagger, letters = _tagger(language), _MODELS[language][1]
    for sentence in _SENTENCE_END.split(normalize(text)):
        words = [word[:_LONGEST_WORD] for word in _TOKEN.findall(sentence)]
        for place, (word, lemma, tag) in enumerate(
            tagger.tag_sent(words) if 2 < len(words) <= _LONGEST_SENTENCE else ()
        ):
            pos = letters.get(tag[:3]) or letters.get(tag[:2])
            # In English a capital within a sentence marks a name, whatever the word may also be.
            is_name = word[1:] != word[1:].lower() or (language == "en" and place > 0 and word[0].isupper())
            if pos and not is_name and word.isalpha() and len(word) < _LONGEST_WORD:
                yield word, lemma if language == "de" else lemma.lower(), pos
