"""Everything that measures may ask of a source."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from semrel.core import progress
from semrel.core.arrays import Array, Arrays, Floats, section
from semrel.core.sparse import Rows
from semrel.core.strings import Strings
from semrel.knowledge.index import Index
from semrel.knowledge.indexing import index_texts
from semrel.knowledge.lexicon import PARTS_OF_SPEECH, Lexicon, Sense, sense_name
from semrel.knowledge.phrases import Phrases
from semrel.knowledge.reading import Reader
from semrel.knowledge.taxonomy import Taxonomy
from semrel.knowledge.terms import TermReader
from semrel.store.opening import Store
from semrel.text.analyzer import Analyzer
from semrel.text.tokens import key

_BLANK_LINE = re.compile(r"\n\s*\n")
_GLOSS = ("lemmas", "definitions", "examples")
_TEXTS_PER_BATCH = 20_000


class Knowledge:
    """Concepts are numbered. In a lexicon they are synsets, and in a corpus they are documents."""

    def __init__(self, store: Store, name: str) -> None:
        self.store, self.name = store, name
        arrays = store.arrays
        self.titles = Strings.stored(arrays, "concepts.titles")
        self.analyzer = Analyzer.from_dict(store.manifest["analyzer"])
        self.lexicon: Lexicon | None = None
        if "words.slots" in arrays:
            self.lexicon = Lexicon(arrays, store.manifest["suffix_rules"], store.manifest.get("dictionary"))
        self.taxonomy = Taxonomy(arrays, store) if "taxonomy.nodes" in arrays else None
        # Each concept's related concepts. The values number the manifest's relations.
        self.edges = Rows.stored(arrays, "edges") if "edges.ids" in arrays else None
        # The text views, with the default first.
        self.views = ("gloss",) if self.has_glosses else ("full", "lead")
        self._indexes: dict[object, Index] = {}

    @property
    def has_glosses(self) -> bool:
        """Whether the texts are glosses, whose terms are the lexicon's entries."""
        return self.lexicon is not None

    @property
    def offers(self) -> set[str]:
        """What measures can need."""
        has = {"text": True, "taxonomy": self.taxonomy is not None, "graph": self.edges is not None}
        return {need for need, present in has.items() if present}

    def column(self, name: str) -> Strings:
        """A string for each concept: `texts` in a corpus; `ids`, `lemmas`, `definitions` or `examples`."""
        return Strings.stored(self.store.arrays, f"concepts.{name}")

    def reader(self, pos: str = PARTS_OF_SPEECH, case: str = "any", lemmatize: str = "auto") -> Reader:
        assert self.lexicon is not None
        return Reader(self.lexicon, self.analyzer, pos, case, lemmatize)

    @cached_property
    def index_analyzer(self) -> Analyzer:
        return replace(self.analyzer, base_form=self.reader().base_form) if self.has_glosses else self.analyzer

    @cached_property
    def term_reader(self) -> TermReader:
        return TermReader(self.index(), self.index_analyzer)

    def vocabulary_senses(self, reader: Reader) -> Rows:
        """The senses of each word of the reader's vocabulary."""
        arrays = self.store.derived(
            "the vocabulary",
            reader.settings,
            lambda: reader.rows(reader.vocabulary().tolist()).arrays("senses"),
        )
        return Rows.stored(arrays, "senses")

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.reader(), self.analyzer)

    def gloss(self, concept: int) -> str:
        return " ".join(self.column(name)[concept] for name in _GLOSS)

    def tagged_column(self, name: str) -> Strings:
        """A part of each gloss, with tags for its phrases."""

        def compute() -> Arrays:
            texts = self.column(name).tolist()
            if name == "lemmas":
                return Strings.of(" ".join([text, *self.phrases.tags(text.split("\t"))]) for text in texts).arrays(name)
            return Strings.of(map(self.phrases.tagged, texts)).arrays(name)

        return Strings.stored(self.store.derived("the phrases in glosses", name, compute), name)

    def sense(self, sense: int) -> Sense:
        assert self.lexicon is not None
        word, concept = self.lexicon.spellings[sense], self.lexicon.concepts[sense]
        pos = PARTS_OF_SPEECH[self.lexicon.pos[sense]]
        return Sense(
            name=sense_name(key(word), pos, self.lexicon.numbers[sense]),
            word=word,
            pos=pos,
            concept=self.titles[concept],
            lemmas=tuple(self.column("lemmas")[concept].split("\t")),
            definition=self.column("definitions")[concept],
            count=int(self.lexicon.counts[sense]),
        )

    def describe(self, concept: int) -> tuple[str, str]:
        """Its title and its definition."""
        return self.titles[concept], self.column("definitions")[concept] if self.lexicon else ""

    def prominence(self, senses: Array) -> Floats:
        """How common each sense is, from 1 up."""
        assert self.lexicon is not None
        prominence: Floats = self.lexicon.counts[senses] + 1.0
        return prominence

    def classes(self, senses: Rows, options: Mapping[str, Any]) -> Rows:
        """The concepts of the taxonomy that each row of senses stands for, under a measure's options."""
        assert self.lexicon is not None
        return Rows.of(senses.offsets, self.lexicon.concepts[senses.ids], senses.values)

    def class_title(self, concept: int) -> str:
        return self.titles[concept]

    def documents(self, options: Mapping[str, Any]) -> Array:
        """Which texts a measure with these options may use."""
        return np.ones(len(self.titles), bool)

    def index_for(self, options: Mapping[str, Any]) -> Index:
        return self.index(options["text"])

    def index(self, view: str | None = None) -> Index:
        """The index of a text view. One that the build did not make is made on first use, and kept."""
        chosen = view or self.views[0]
        return self._index(chosen, lambda: self._texts(chosen))

    def _index(self, name: object, texts: Callable[[], Iterator[Strings]]) -> Index:
        def counted() -> Iterator[Strings]:
            with progress.bar("Indexing", len(self.titles), " texts") as advance:
                for batch in texts():
                    yield batch
                    advance(len(batch))

        if name not in self._indexes:
            arrays = section(self.store.arrays, f"index.{name}") or self.store.derived(
                "the index", name, lambda: index_texts(counted(), self.index_analyzer)
            )
            self._indexes[name] = Index(arrays)
        return self._indexes[name]

    def _texts(self, view: str) -> Iterator[Strings]:
        parts = [self.tagged_column(name) for name in _GLOSS] if view == "gloss" else [self.column("texts")]
        for start in range(0, len(self.titles), _TEXTS_PER_BATCH):
            columns = [part.slice(start, start + _TEXTS_PER_BATCH).tolist() for part in parts]
            texts = map(" ".join, zip(*columns, strict=True))
            yield Strings.of(map(_first_paragraph, texts) if view == "lead" else texts)


def _first_paragraph(text: str) -> str:
    """Paragraphs end at blank lines or, in a text with none, at line breaks."""
    text = text.strip()
    blank = _BLANK_LINE.search(text)
    return text[: blank.start()] if blank else text.partition("\n")[0]
