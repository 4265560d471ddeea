"""One build, from input paths to a published source."""

import gc
import hashlib
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import chain, takewhile
from pathlib import Path

from semrel.builder.corpus import write_corpus
from semrel.builder.settings import Settings
from semrel.errors import UsageError
from semrel.readers import files
from semrel.readers.formats import READERS, WIKI_FORMATS, Input, identify_all
from semrel.readers.lexicons.detection import LEXICON_FORMATS
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import Manifest
from semrel.store.publishing import publish
from semrel.text.languages import language_identifier


def build_source(paths: Sequence[Path], output: Path, settings: Settings) -> None:
    inputs = identify_all(paths, settings.format, settings.layout)
    write = _writer_for(inputs, settings)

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
            manifest.get("language"),
            *settings.for_wikis.items(),
        ]
        if passed_over := sum(given.passed_over for given in inputs):
            manifest["counts"]["files of other formats passed over"] = passed_over
        return {
            "content_id": hashlib.sha256(json.dumps(identity).encode()).hexdigest(),
            "inputs": listed,
            **manifest,
        }

    publish(output, described)


def _writer_for(inputs: list[Input], settings: Settings) -> Callable[[list[Input], Settings, ArrayWriter], Manifest]:
    formats = {given.format for given in inputs}
    if not inputs:
        raise UsageError("give at least one input file or folder")
    if formats & set(WIKI_FORMATS):
        from semrel.builder.wiki.assembly import write_wiki  # imports SciPy, which a corpus does not need

        if other := next((given for given in inputs if given.format not in WIKI_FORMATS), None):
            raise UsageError(f"a wiki's dump is a source by itself: build it without {other.path}")
        return write_wiki
    if settings.for_wikis:
        raise UsageError(f"{next(iter(settings.for_wikis))} is for a wiki's dump, and {inputs[0].path} is none")
    if "vectors" in formats:
        from semrel.builder.vectors import write_vectors

        return write_vectors
    if formats.isdisjoint(LEXICON_FORMATS):
        return _write_documents
    if other := next((given for given in inputs if given.format in READERS), None):
        raise UsageError(f"{other.path} is read as documents, which cannot join a lexicon: build each by itself")
    from semrel.builder.lexicon import write_lexicon

    return write_lexicon


def _write_documents(inputs: list[Input], settings: Settings, writer: ArrayWriter) -> Manifest:
    batches = chain.from_iterable(READERS[given.format](given.files, settings.layout) for given in inputs)
    manifest = write_corpus(batches, settings.analyzer, writer, settings.threads)
    return {**manifest, "language_from": settings.language_from()}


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
