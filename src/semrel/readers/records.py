"""What readers hand to the builder, whatever the format."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress, repeat
from typing import NamedTuple

from semrel.core.strings import Strings


class Documents(NamedTuple):
    titles: Strings
    texts: Strings


NO_ID = -1


class WikiPage(NamedTuple):
    identifier: int  # or NO_ID
    namespace: int
    title: str  # without the namespace's prefix
    wikitext: bytes = b""
    redirect: str | None = None  # the link to its target
    added: bytes = b""  # wikitext that stands for what the input gives in another form
    is_later: bool = False  # created after the date that was asked for


# The "language" of an id that can be asked for like a word: ISO 639's code for no language.
IDENTIFIER = "zxx"


class Concept(NamedTuple):
    identifier: str  # the one that the input file uses
    pos: str  # n, v, a, r, s for a satellite adjective, or "" if the file does not say
    lemmas: list[str]
    definition: str
    examples: str
    title: str = ""  # for one with no lemma


class WordSense(NamedTuple):
    spelling: str
    concept: int
    number: int = 0  # among the word's senses in this part of speech, from 1; 0 leaves it to their order
    tagged: int = 0  # how often a sense-tagged corpus has it
    language: str = ""  # if it may differ from the lexicon's


@dataclass
class Edges:
    """As columns. A relation says what the target is to the source."""

    sources: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)
    targets: list[int] = field(default_factory=list)

    @classmethod
    def between(cls, sources: list[str], relations: list[str], targets: list[str], numbers: dict[str, int]) -> "Edges":
        """From ids. An edge is left out unless both of its ends have a number."""
        starts, ends = (list(map(numbers.get, ids, repeat(NO_ID))) for ids in (sources, targets))
        is_whole = [start != NO_ID != end for start, end in zip(starts, ends, strict=True)]
        return cls(
            list(compress(starts, is_whole)), list(compress(relations, is_whole)), list(compress(ends, is_whole))
        )

    def __len__(self) -> int:
        return len(self.sources)

    def add(self, source: int, relation: str, target: int) -> None:
        self.sources.append(source)
        self.relations.append(relation)
        self.targets.append(target)

    def extend(self, other: "Edges", shift: int) -> None:
        self.sources += [shift + source for source in other.sources]
        self.relations += other.relations
        self.targets += [shift + target for target in other.targets]


@dataclass
class LexiconRecords:
    name: str
    language: str | None  # None if the file does not say
    concepts: list[Concept] = field(default_factory=list)
    senses: list[WordSense] = field(default_factory=list)
    edges: Edges = field(default_factory=Edges)
    irregular_forms: list[tuple[str, str, str]] = field(default_factory=list)  # pos, form, base form
    gloss_language: str | None = None
    has_synsets: bool = False  # whether relations between senses hold it together, as in a wordnet
    is_taxonomy: bool = False  # whether every concept has its place in the hierarchy, even with no edge
    is_one_hierarchy: bool = False  # over all parts of speech
    remarks: Counter[str] = field(default_factory=Counter)  # counts of what was left out
    warnings: list[str] = field(default_factory=list)
