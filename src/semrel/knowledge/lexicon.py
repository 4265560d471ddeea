"""Words, their senses and their inflections."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from semrel.core.arrays import Arrays
from semrel.core.strings import Strings
from semrel.core.stringtable import MISSING, StringTable
from semrel.text.morphology import Morphology

PARTS_OF_SPEECH = "nvar"
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
NO_ENTRY = -1


@dataclass(frozen=True)
class Sense:
    """One meaning of a word. On a corpus it is an index term, and has only a name and a word."""

    name: str  # `car.n.01`, or on a wiki `[[Car]]`, which every measure accepts as input
    word: str
    pos: str | None = None
    concept: str | None = None  # the name of the concept's first lemma, shared by synonyms
    lemmas: tuple[str, ...] = ()
    definition: str = ""
    count: int = 0

    def __str__(self) -> str:
        return f"{self.name}: {self.definition}" if self.definition else self.name


def sense_name(word: str, pos: str, number: int) -> str:
    return f"{word.replace(' ', '_')}.{pos}.{number:02}"


class Lexicon:
    """Words are numbered, and so are senses: word w has the senses from offsets[w] to offsets[w + 1]."""

    def __init__(self, arrays: Arrays, suffix_rules: Sequence[Sequence[str]], dictionary: str | None = None) -> None:
        self._arrays, self._suffix_rules, self._dictionary = arrays, suffix_rules, dictionary
        self.words = StringTable.stored(arrays, "words")
        self.word_spellings = Strings.stored(arrays, "words.spellings")
        # For each word and part of speech: how often it is tagged, or NO_ENTRY.
        self.word_counts = arrays["words.counts"]
        # Whether a word may also be a form of another. Most are not, and need no morphology.
        self.inflected = arrays["words.inflected"]
        self.offsets = arrays["words.senses"]
        self.concepts = arrays["senses.concepts"]
        # On a wiki: the page with the sense's title, which may be a disambiguation page that lists its concept.
        self.hits = arrays.get("senses.hits", self.concepts)
        self.pos = arrays["senses.pos"]
        self.numbers = arrays["senses.numbers"]
        self.counts = arrays["senses.counts"]
        self.satellites = arrays["senses.satellites"]
        self.spellings = Strings.stored(arrays, "senses.spellings")

    @cached_property
    def has_counts(self) -> bool:
        return bool(self.counts.any())

    @cached_property
    def _morphology(self) -> Morphology:
        irregular = Strings.stored(self._arrays, "irregular_forms").tolist()
        return Morphology(self._suffix_rules, (entry.split("\t") for entry in irregular), self._dictionary)

    def senses(self, word: int, pos: int | None = None) -> list[int]:
        senses = range(self.offsets[word], self.offsets[word + 1])
        return list(senses) if pos is None else [sense for sense in senses if self.pos[sense] == pos]

    def base_forms(self, form: str) -> list[tuple[int, int]]:
        """The (word, part of speech) pairs that `form` can be an inflection of."""
        bases = []
        for pos, letter in enumerate(PARTS_OF_SPEECH):
            most = NO_ENTRY
            for candidate in dict.fromkeys(self._morphology.candidates(form, letter)):
                word = self.words.find(candidate)
                count = NO_ENTRY if word == MISSING else self.word_counts[word, pos]
                # Morphy stops at the first rule that fits, which rightly keeps `hop` out of `hoped`. A later
                # rule counts if its word is commoner, or `crosses` would be only the plural of `crosse`.
                if count > most or (count != NO_ENTRY and self._morphology.is_irregular(form, letter)):
                    bases.append((word, pos))
                    most = count
        return bases
