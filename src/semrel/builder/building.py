"""One build, from input paths to a published source."""

import gc
import hashlib
import json
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, takewhile
from os import PathLike
from pathlib import Path

from semrel.builder.corpus import write_corpus
from semrel.core import progress
from semrel.core.arguments import as_queries
from semrel.core.kernels import cores
from semrel.core.strings import Strings
from semrel.errors import InputError, UsageError
from semrel.readers import files, wndb
from semrel.readers.formats import READERS, Input, identify
from semrel.readers.layout import Layout
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import Manifest
from semrel.store.publishing import publish
from semrel.text.analyzer import Analyzer
from semrel.text.languages import analyzer_for, detect_language, language_code, language_identifier

_SAMPLED_TEXTS = 200
_SAMPLED_BYTES = 2000


@dataclass(frozen=True)
class Settings:
    format: str | None = None
    layout: Layout = field(default_factory=Layout)
    language: str | None = None
    stem: bool | None = None
    lemmatize: bool | None = None
    stop_words: Sequence[str] | None = None
    workers: int | None = None


def stop_list(given: str | PathLike[str] | Iterable[str] | bool | None) -> list[str] | None:
    """Words, a file of them, or `none`. None and True stand for the language's own list."""
    if given is None or given is True or given == "default":
        return None
    if given is False or given == "none":
        return []
    if isinstance(given, str | PathLike):
        return [line.partition("#")[0].partition("|")[0] for line in files.lines(Path(given))]
    return as_queries(given, "stop_words")


def build_source(paths: Sequence[Path], output: Path, settings: Settings) -> None:
    inputs = [identify(path, settings.format, settings.layout) for path in paths]
    if settings.workers is not None and (not isinstance(settings.workers, int) or settings.workers < 1):
        raise UsageError(f"workers must be a whole number of at least 1, not {settings.workers!r}")
    if not inputs:
        raise UsageError("give at least one input file or folder")
    if len(inputs) > 1 and any(given.format == "wndb" for given in inputs):
        raise UsageError("a WordNet database is a source by itself: build it with no other input")
    write = _write_wordnet if inputs[0].format == "wndb" else _write_documents

    def described(writer: ArrayWriter) -> Manifest:
        abandoned = threading.Event()
        with _no_cycle_collection(), ThreadPoolExecutor(1) as background:
            if settings.language is None and write is _write_documents:
                background.submit(language_identifier)  # its model unpacks while the first texts are read
            checksums = background.map(partial(_checksum, abandoned=abandoned), inputs)
            try:
                manifest = write(inputs, settings, writer)
            except BaseException:
                abandoned.set()
                raise
        listed = [
            {"path": str(given.path), "format": given.format, "sha256": checksum}
            for given, checksum in zip(inputs, checksums, strict=True)
        ]
        identity = [
            [(entry["format"], entry["sha256"]) for entry in listed],
            vars(settings.layout),
            manifest["analyzer"],
        ]
        if passed_over := sum(given.passed_over for given in inputs):
            manifest["counts"]["files of other formats passed over"] = passed_over
        return {
            "content_id": hashlib.sha256(json.dumps(identity).encode()).hexdigest(),
            "inputs": listed,
            **manifest,
        }

    publish(output, described)


def _write_documents(inputs: list[Input], settings: Settings, writer: ArrayWriter) -> Manifest:
    def analyzer_of(texts: Strings) -> Analyzer:
        language = language_code(settings.language) if settings.language else detect_language(_sample(texts))
        return analyzer_for(language, settings.stem, bool(settings.lemmatize), settings.stop_words)

    batches = chain.from_iterable(READERS[given.format](given.files, settings.layout) for given in inputs)
    manifest = write_corpus(batches, analyzer_of, writer, settings.workers or max(cores() - 1, 1))
    return {**manifest, "language_from": "the option" if settings.language else "the text"}


def _write_wordnet(inputs: list[Input], settings: Settings, writer: ArrayWriter) -> Manifest:
    from semrel.builder.lexicon import write_lexicon  # imports SciPy, which a corpus does not need

    with progress.stage("Reading WordNet's files"):
        records = wndb.read_wndb(wndb.open_database(inputs[0].path))
    if not records.senses:
        raise InputError(f"{inputs[0].path} has no words")
    stem, lemmatize = settings.stem is not False, settings.lemmatize is not False
    analyzer = analyzer_for(records.language, stem, lemmatize, settings.stop_words)
    with progress.stage("Building the lexicon and its taxonomy"):
        return {**write_lexicon(records, analyzer, writer), "language_from": "the file"}


def _sample(texts: Strings) -> list[str]:
    chosen = range(0, len(texts), 1 + len(texts) // _SAMPLED_TEXTS)
    return [texts.slice(at, at + 1).data[:_SAMPLED_BYTES].tobytes().decode(errors="ignore") for at in chosen]


def _checksum(given: Input, abandoned: threading.Event) -> str:
    """A file's SHA-256; for a folder, that of its files' digests."""
    digests = []
    for path in takewhile(lambda _: not abandoned.is_set(), given.files):
        digest = hashlib.sha256()
        with files.reading(path), path.open("rb") as file:
            while not abandoned.is_set() and (chunk := file.read(files.BLOCK_BYTES)):
                digest.update(chunk)
        digests.append(digest.hexdigest())
    return hashlib.sha256(" ".join(digests).encode()).hexdigest() if given.path.is_dir() else "".join(digests)


@contextmanager
def _no_cycle_collection() -> Iterator[None]:
    """A build makes millions of small objects and no cycles: the collector would only rescan them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
