"""From a lexicon's records to its arrays."""

from collections.abc import Iterable

import numpy as np

from semrel.builder.taxonomy import OUTSIDE, acyclic, taxonomy_arrays
from semrel.core.arrays import Array, Arrays, offsets_of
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
    is_a &= pos[sources] == pos[targets]
    if is_a.any():
        # Each part of speech that has hypernyms becomes one hierarchy.
        hypernyms = Rows.from_edges(sources[is_a], targets[is_a], len(pos))
        children, parents = hypernyms.owners(), hypernyms.ids
        keep = acyclic(len(pos), children, parents)
        hierarchies = np.where(np.isin(pos, pos[children]), pos.astype(np.int8), OUTSIDE)
        writer.append(taxonomy_arrays(hierarchies, children[keep], parents[keep]))
        counts["edges removed from cycles"] = int((~keep).sum())
    return {
        "kind": "lexicon",
        "title": records.name,
        "analyzer": analyzer.to_dict(),
        "counts": counts,
        "relations": relations,
        "suffix_rules": records.suffix_rules,
    }


def _word_arrays(records: LexiconRecords, concept_pos: Array) -> dict[str, Array]:
    concepts = np.array([sense.concept for sense in records.senses], np.uint32)
    senses = {
        "concepts": concepts,
        "pos": concept_pos[concepts],
        "numbers": np.array([sense.number for sense in records.senses], np.int32),
        "counts": np.array([sense.tagged for sense in records.senses], np.int64),
        "satellites": np.array([concept.pos == "s" for concept in records.concepts])[concepts],
    }
    irregular = (f"{pos}\t{key(form)}\t{key(base)}" for pos, form, base in records.irregular_forms)
    arrays = word_arrays([spelling(sense.spelling) for sense in records.senses], senses, irregular)
    lexicon = Lexicon(arrays, records.suffix_rules)
    arrays["words.inflected"][:] = [bool(lexicon.base_forms(word)) for word in lexicon.words.strings.tolist()]
    return arrays


def word_arrays(written: list[str], senses: Arrays, irregular_forms: Iterable[str] = ()) -> dict[str, Array]:
    """The arrays of a `Lexicon`, from each sense's spelling and its other columns. No word is yet marked inflected."""
    interner = Interner(expected=len(written) // 2)
    words = interner.add(Strings.of(map(str.casefold, written)))
    pos, numbers, counts = senses["pos"], senses["numbers"], senses["counts"]
    order = np.lexsort((numbers, pos, words))
    offsets = offsets_of(np.bincount(words))

    word_counts = np.full((interner.count, len(PARTS_OF_SPEECH)), NO_ENTRY, counts.dtype)
    word_counts[words, pos] = 0
    np.add.at(word_counts, (words, pos), counts)
    # A word is shown in lower case if any of its senses is written so.
    capitalised = np.array([word != word.lower() for word in written], bool)
    shown = np.lexsort((numbers, pos, capitalised, words))[offsets[:-1]]
    spellings = Strings.of(written)
    return {
        **interner.table().arrays("words"),
        **spellings.take(shown).arrays("words.spellings"),
        "words.counts": word_counts,
        "words.inflected": np.zeros(interner.count, bool),
        "words.senses": offsets,
        **{f"senses.{name}": column[order] for name, column in senses.items()},
        **spellings.take(order).arrays("senses.spellings"),
        **Strings.of(irregular_forms).arrays("irregular_forms"),
    }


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
