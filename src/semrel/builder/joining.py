"""Several lexicons as one, with what their files leave open filled in."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from semrel.builder.settings import Settings
from semrel.core.strings import Strings
from semrel.readers.records import IDENTIFIER, Concept, LexiconRecords, WordSense
from semrel.text.analyzer import Analyzer
from semrel.text.grammar import grammar_of

_SAMPLED_CONCEPTS = 400


def join(parts: Sequence[LexiconRecords], settings: Settings) -> tuple[LexiconRecords, str]:
    """The one lexicon, and where its language is from. Concepts stay apart: they meet in the words that they share."""
    stated = [part.language for part in parts if part.language]
    stated_main = settings.language_code if settings.language_code in stated else next(iter(stated), None)
    main = stated_main or settings.language_of(_sample(parts[0]))
    defined = Counter[str]()
    for part in parts:
        defined[part.gloss_language or part.language or main] += sum(bool(own.definition) for own in part.concepts)
    whole = LexiconRecords(" + ".join(part.name for part in parts), main)
    whole.gloss_language = defined.most_common(1)[0][0] if defined.total() else main
    for flag in ("has_synsets", "is_one_hierarchy", "is_taxonomy"):
        setattr(whole, flag, len(parts) == 1 and getattr(parts[0], flag))
    for part in parts:
        _append(whole, _with_parts_of_speech(part, part.language or main), part.language or main)
    return whole, settings.language_from(stated_main)


def _sample(records: LexiconRecords) -> Strings:
    concepts = records.concepts[:: 1 + len(records.concepts) // _SAMPLED_CONCEPTS]
    return Strings.of(" ".join([*concept.lemmas, concept.definition]) for concept in concepts)


def _with_parts_of_speech(records: LexiconRecords, language: str) -> LexiconRecords:
    guess = grammar_of(language).guess_pos

    def guessed(concept: Concept) -> Concept:
        """Single words say more than phrases."""
        words = [lemma for lemma in concept.lemmas if " " not in lemma] or concept.lemmas or ["A"]
        return concept._replace(
            pos=guess(words[0]) if len(words) == 1 else Counter(map(guess, words)).most_common(1)[0][0]
        )

    return replace(
        records,
        concepts=[concept if concept.pos else guessed(concept) for concept in records.concepts],
        irregular_forms=[(pos or guess(base), form, base) for pos, form, base in records.irregular_forms],
    )


def _append(whole: LexiconRecords, part: LexiconRecords, language: str) -> None:
    """Senses are ranked within their own input, as each puts its commonest first."""
    shift, ranks, pos = len(whole.concepts), dict[str, int](), [own.pos.replace("s", "a") for own in part.concepts]
    for sense in part.senses:
        written, concept, number, tagged, spoken = sense
        if not number:
            word = f"{written.casefold()}\t{pos[concept]}{spoken}"
            number = ranks[word] = ranks.get(word, 0) + 1
        is_whole = sense.number and spoken and not shift
        whole.senses.append(
            sense if is_whole else WordSense(written, shift + concept, number, tagged, spoken or language)
        )
    whole.concepts += part.concepts
    whole.edges.extend(part.edges, shift)
    whole.irregular_forms += part.irregular_forms
    whole.remarks += part.remarks
    whole.warnings += part.warnings


def add_gloss_words(records: LexiconRecords, analyzer: Analyzer) -> None:
    """Where German words have English definitions, say, each English word becomes a concept for those to meet in."""
    if not any(sense.language == analyzer.language for sense in records.senses):
        words = analyzer.content_words_of([concept.definition.casefold() for concept in records.concepts])[0]
        for word in dict.fromkeys(words):
            records.senses.append(WordSense(word, len(records.concepts), 1, 0, analyzer.language))
            records.concepts.append(Concept(word, "n", [word], "", ""))


def languages_of(records: LexiconRecords) -> list[str]:
    """The main one first."""
    return [
        str(records.language),
        *sorted(
            {sense.language for sense in records.senses} - {str(records.language)},
            key=lambda own: (own == IDENTIFIER, own),
        ),
    ]
