"""What readers hand to the builder, whatever the format."""

from dataclasses import dataclass, field
from typing import NamedTuple

from semrel.core.strings import Strings


class Documents(NamedTuple):
    titles: Strings
    texts: Strings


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
