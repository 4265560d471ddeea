"""From a lexicon's records to its arrays."""

import numpy as np

from semrel.builder.taxonomy import taxonomy_arrays
from semrel.core.arrays import Array, offsets_of
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.core.stringtable import Interner
from semrel.knowledge.lexicon import NO_ENTRY, PARTS_OF_SPEECH, Lexicon, sense_name
from semrel.readers.records import LexiconRecords
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import Manifest
from semrel.text.analyzer import Analyzer
from semrel.text.tokens import key, spelling

_POS_NUMBERS = {letter: PARTS_OF_SPEECH.index(letter) for letter in PARTS_OF_SPEECH} | {"s": 2}
_IS_A = ("hypernym", "instance_hypernym")


def write_lexicon(records: LexiconRecords, analyzer: Analyzer, writer: ArrayWriter) -> Manifest:
    pos = np.array([_POS_NUMBERS[concept.pos] for concept in records.concepts], np.uint8)
    words = _word_arrays(records, pos)
    writer.append(words)
    writer.append(_concept_arrays(records))

    relations = sorted({edge.relation for edge in records.edges})
    numbers = {relation: number for number, relation in enumerate(relations)}
    sources = np.array([edge.source for edge in records.edges], np.int64)
    targets = np.array([edge.target for edge in records.edges], np.int64)
    kinds = np.array([numbers[edge.relation] for edge in records.edges], np.uint16)
    writer.append(Rows.from_entries(sources, targets, kinds, len(pos)).arrays("edges"))

    counts = {
        "concepts": len(pos),
        "words": len(words["words.counts"]),
        "senses": len(records.senses),
        "relations": len(records.edges),
        "irregular forms": len(records.irregular_forms),
    }
    is_a = np.isin(kinds, [numbers[relation] for relation in _IS_A if relation in numbers])
    if is_a.any():
        arrays, counts["edges removed from cycles"] = taxonomy_arrays(pos, sources[is_a], targets[is_a])
        writer.append(arrays)
    return {
        "kind": "lexicon",
        "title": records.name,
        "analyzer": analyzer.to_dict(),
        "counts": counts,
        "relations": relations,
        "suffix_rules": records.suffix_rules,
    }


def _word_arrays(records: LexiconRecords, concept_pos: Array) -> dict[str, Array]:
    written = [spelling(sense.spelling) for sense in records.senses]
    interner = Interner()
    words = interner.add(Strings.of(map(str.casefold, written)))
    concepts = np.array([sense.concept for sense in records.senses], np.uint32)
    numbers = np.array([sense.number for sense in records.senses], np.int32)
    counts = np.array([sense.tagged for sense in records.senses], np.int64)
    pos = concept_pos[concepts]
    order = np.lexsort((numbers, pos, words))
    offsets = offsets_of(np.bincount(words))

    word_counts = np.full((interner.count, len(PARTS_OF_SPEECH)), NO_ENTRY)
    word_counts[words, pos] = 0
    np.add.at(word_counts, (words, pos), counts)
    # A word is shown in lower case if any of its senses is written so.
    capitalised = np.array([word != word.lower() for word in written])
    shown = np.lexsort((numbers, pos, capitalised, words))[offsets[:-1]]
    spellings = Strings.of(written)
    irregular = (f"{pos}\t{key(form)}\t{key(base)}" for pos, form, base in records.irregular_forms)
    arrays = {
        **interner.table().arrays("words"),
        **spellings.take(shown).arrays("words.spellings"),
        "words.counts": word_counts,
        "words.inflected": np.zeros(interner.count, bool),
        "words.senses": offsets,
        "senses.concepts": concepts[order],
        "senses.pos": pos[order],
        "senses.numbers": numbers[order],
        "senses.counts": counts[order],
        "senses.satellites": np.array([concept.pos == "s" for concept in records.concepts])[concepts[order]],
        **spellings.take(order).arrays("senses.spellings"),
        **Strings.of(irregular).arrays("irregular_forms"),
    }
    lexicon = Lexicon(arrays, records.suffix_rules)
    arrays["words.inflected"][:] = [bool(lexicon.base_forms(word)) for word in interner.strings().tolist()]
    return arrays


def _concept_arrays(records: LexiconRecords) -> dict[str, Array]:
    concepts = records.concepts
    titles = [concept.identifier for concept in concepts]
    for sense in records.senses:
        concept = concepts[sense.concept]
        if sense.spelling == concept.lemmas[0]:
            pos = PARTS_OF_SPEECH[_POS_NUMBERS[concept.pos]]
            titles[sense.concept] = sense_name(key(sense.spelling), pos, sense.number)
    return {
        **Strings.of(titles).arrays("concepts.titles"),
        **Strings.of(concept.identifier for concept in concepts).arrays("concepts.ids"),
        **Strings.of("\t".join(map(spelling, concept.lemmas)) for concept in concepts).arrays("concepts.lemmas"),
        **Strings.of(concept.definition for concept in concepts).arrays("concepts.definitions"),
        **Strings.of(concept.examples for concept in concepts).arrays("concepts.examples"),
    }
