"""Writing a source so that its path always holds the old one or the new one, whole."""

import json
import os
import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from semrel.errors import SourceError
from semrel.store.arrayfiles import ArrayWriter
from semrel.store.opening import FORMAT, FORMAT_VERSION, GENERATION, MANIFEST, Manifest, read_manifest
from semrel.version import __version__

_LOCK = ".lock"
_NEXT_MANIFEST = ".manifest.next"


def publish(output: Path, write: Callable[[ArrayWriter], Manifest]) -> None:
    """Let `write` fill a draft beside `output` and describe it, then swap it in."""
    try:
        _check_replaceable(output)
        target = output.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_drafts(target)
        token = uuid.uuid4().hex
        draft = target.with_name(f".{target.name}.draft-{token}")
        try:
            draft.mkdir()
            with FileLock(draft / _LOCK):
                _fill(draft, f"data-{token}", write)
                _swap_in(draft, f"data-{token}", target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise SourceError(f"cannot write {output}: {error.strerror or error}") from error


def _check_replaceable(output: Path) -> None:
    if not output.exists() or read_manifest(output) is not None:
        return
    # What a killed first build or a damaged manifest leaves is ours to replace too.
    names = {entry.name for entry in output.iterdir()} if output.is_dir() else set()
    generations = set(filter(GENERATION.fullmatch, names))
    if not output.is_dir() or names - generations - {_LOCK, _NEXT_MANIFEST, *([MANIFEST] if generations else [])}:
        raise SourceError(f"{output} exists and is not a semrel source: choose another output path")


def _remove_abandoned_drafts(target: Path) -> None:
    """A killed build leaves its draft behind. A running one locks its draft before it writes data."""
    for draft in target.parent.iterdir():
        if draft.name.startswith(f".{target.name}.draft-") and any(draft.glob("data-*")):
            with suppress(OSError), FileLock(draft / _LOCK, timeout=0):
                shutil.rmtree(draft)


def _fill(draft: Path, generation: str, write: Callable[[ArrayWriter], Manifest]) -> None:
    (draft / generation).mkdir()
    with ArrayWriter(draft / generation) as writer:
        manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "built_by": f"semrel {__version__}",
            "generation": generation,
            **write(writer),
            "arrays": writer.finish(),
        }
    with (draft / MANIFEST).open("w", encoding="utf-8") as file:
        json.dump(manifest, file, indent=1)
        file.flush()
        os.fsync(file.fileno())


def _swap_in(draft: Path, generation: str, target: Path) -> None:
    _check_replaceable(target)
    target.mkdir(exist_ok=True)
    with FileLock(target / _LOCK):
        shutil.move(draft / generation, target / generation)
        shutil.move(draft / MANIFEST, target / _NEXT_MANIFEST)
        (target / _NEXT_MANIFEST).replace(target / MANIFEST)
        for entry in target.iterdir():
            if entry.name != generation and GENERATION.fullmatch(entry.name):
                shutil.rmtree(entry, ignore_errors=True)  # readers keep the files they have mapped
