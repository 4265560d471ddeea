"""What SKOS, OBO and tables have in common: concepts with ids, labels, and links to other ids."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from semrel.readers.records import IDENTIFIER, Concept, LexiconRecords, WordSense


@dataclass
class Term:
    identifier: str
    labels: list[tuple[str, str]] = field(default_factory=list)  # each with its language, or ""; the preferred first
    definition: str = ""
    links: list[tuple[str, str]] = field(default_factory=list)  # relation, id
    other_ids: list[str] = field(default_factory=list)


def term_records(name: str, language: str | None, terms: Iterable[Term]) -> LexiconRecords:
    """An id can be asked for like a word, but is never offered as one."""
    records, listed = LexiconRecords(name, language, is_taxonomy=True), list(terms)
    numbers = {other: number for number, term in enumerate(listed) for other in term.other_ids}
    numbers |= {term.identifier: number for number, term in enumerate(listed)}
    alternatives = []
    for number, term in enumerate(listed):
        labels = list(
            dict.fromkeys((" ".join(label.split()), spoken) for label, spoken in term.labels if label.strip())
        )
        lemmas = list(dict.fromkeys(label for label, _ in labels))
        records.concepts.append(Concept(term.identifier, "n", lemmas, " ".join(term.definition.split()), ""))
        senses = [WordSense(label, number, 0, 0, spoken) for label, spoken in labels]
        identifiers = [other for other in (term.identifier, *term.other_ids) if other not in lemmas]
        records.senses += senses[:1]
        alternatives += senses[1:] + [WordSense(other, number, 0, 0, IDENTIFIER) for other in identifiers]
        for relation, target in term.links:
            if target in numbers:
                records.edges.add(number, relation, numbers[target])
            else:
                records.remarks["dangling references left out"] += 1
    records.senses += alternatives
    return records
