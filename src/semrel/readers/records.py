"""What readers hand to the builder, whatever the format."""

from dataclasses import dataclass, field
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


class Concept(NamedTuple):
    identifier: str  # the one that the input file uses
    pos: str  # n, v, a, r, or s for a satellite adjective
    lemmas: list[str]
    definition: str
    examples: str


class WordSense(NamedTuple):
    spelling: str
    concept: int
    number: int  # among the word's senses in this part of speech, from 1
    tagged: int  # how often a sense-tagged corpus has it


class Edge(NamedTuple):
    source: int
    relation: str
    target: int


@dataclass
class LexiconRecords:
    name: str
    language: str
    concepts: list[Concept] = field(default_factory=list)
    senses: list[WordSense] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    suffix_rules: list[tuple[str, str, str]] = field(default_factory=list)  # pos, suffix, ending
    irregular_forms: list[tuple[str, str, str]] = field(default_factory=list)  # pos, form, base form
