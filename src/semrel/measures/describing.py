"""Putting into words how an input was read, and why it could not be."""

from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.lexicon import PARTS_OF_SPEECH, POS_NAMES
from semrel.knowledge.reading import Reader, Text, sense_syntax
from semrel.knowledge.terms import TermReader
from semrel.measures.explanation import Reading

_SUGGESTIONS = 5
_MOST_EDITS = 2


def describe(query: str, reader: Reader | TermReader, knowledge: Knowledge) -> Reading:
    if isinstance(reader, Reader) and reader.entry(query):
        return _describe_entry(query, reader, knowledge)
    text = reader.text(query)
    words, ignored = list(dict.fromkeys(text.known)), list(dict.fromkeys(text.unknown))
    if not text.is_known:
        suggestions = _near_spellings(ignored[0], reader) if ignored else []
        problem = _why_unknown(query, text, knowledge.name)
        if isinstance(reader, TermReader) and reader.unfiltered().text(query).is_known:
            problem, suggestions = f"the options min_words, min_df or sample leave out {ignored[0]!r}", []
        if suggestions:
            problem += f" (did you mean {', '.join(suggestions)}?)"
        return Reading(query, "unknown", ignored=ignored, problem=problem, suggestions=suggestions)
    reading = Reading(query, "text" if len(text.known) + len(text.unknown) > 1 else "word", words, ignored=ignored)
    if isinstance(reader, Reader):
        reading.words = [word for word in words if reader.senses(word)]
        reading.ignored += [word for word in words if not reader.senses(word)]
        if not reading.words:
            reading.problem = f"no word of {query!r} has a sense that this measure compares ({_named(reader.pos)})"
    return reading


def _describe_entry(query: str, reader: Reader, knowledge: Knowledge) -> Reading:
    senses = [knowledge.sense(sense) for sense in reader.senses(query)]
    reading = Reading(
        query,
        "sense" if sense_syntax(query) else "word",
        words=list({sense.word.casefold(): sense.word for sense in reversed(senses)}.values())[::-1],
        senses=list(dict.fromkeys(sense.name for sense in senses)),
    )
    if not senses:
        own = _named("".join(PARTS_OF_SPEECH[pos] for pos in reader.lexicon.pos[reader.entry(query)]))
        reading.problem = f"{query!r} has only {own} senses, and this measure compares {_named(reader.pos)} senses"
    return reading


def _named(letters: str) -> str:
    return " and ".join(name for letter, name in POS_NAMES.items() if letter in letters)


def _why_unknown(query: str, text: Text, source: str) -> str:
    total = len(text.known) + len(text.unknown)
    if total == 0:
        return f"{query!r} has no content words"
    if total == 1:
        return f"{query!r} is not in {source}"
    return f"{source} knows only {len(text.known)} of the {total} content words of {query!r}"


def _near_spellings(word: str, reader: Reader | TermReader) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    found = process.extract(
        word, reader.vocabulary().tolist(), scorer=OSA.distance, processor=str.casefold,
        score_cutoff=min(_MOST_EDITS, len(word) // 3), limit=4 * _SUGGESTIONS,
    )  # fmt: skip
    return [near for near, _, _ in found if near != word and reader.text(near).is_known][:_SUGGESTIONS]
