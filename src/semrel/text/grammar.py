"""Each language's entry in grammar.toml."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any


@dataclass(frozen=True)
class Grammar:
    suffix_rules: dict[str, str] = field(default_factory=dict)
    endings: str = ""
    prefixes: str = ""
    suffixes: str = ""
    word_frame: str = "{}"
    compound_links: str = ""
    respellings: list[list[str]] = field(default_factory=list)
    pos_hints: dict[str, str] = field(default_factory=dict)
    inflection_gloss: str = ""
    closed_classes: str = ""
    thesaurus_marks: dict[str, str] = field(default_factory=dict)

    def guess_pos(self, word: str) -> str:
        return next((pos for pos, pattern in self.pos_hints.items() if re.fullmatch(pattern, word)), "n")


@cache
def grammars() -> dict[str, Grammar]:
    listed = tomllib.loads((files("semrel.text") / "grammar.toml").read_text("utf-8"))
    return {language: Grammar(**entry) for language, entry in listed.items()}


def grammar_of(language: str) -> Grammar:
    return grammars().get(language, Grammar())


def morphology_of(language: str, *others: str, pos: str = "nvar") -> dict[str, Any]:
    """What a source keeps in its manifest, so that it reads words alike in every later release."""
    grammar = grammar_of(language)
    ruled = [grammar_of(own).suffix_rules for own in dict.fromkeys([language, *others])]
    return {
        "suffix_rules": [
            [own, *rule.split(":")] for rules in ruled for own in rules if own in pos for rule in rules[own].split()
        ],
        "dictionary": language if not grammar.suffix_rules and has_dictionary(language) else None,
        "endings": grammar.endings.split(),
        "compound_links": [link.split(":") for link in grammar.compound_links.split()],
        "respellings": grammar.respellings,
    }


def has_dictionary(language: str) -> bool:
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return language in SUPPORTED_LANGUAGES
