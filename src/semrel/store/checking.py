"""Checksums of arrays. Kernels trust what they are given, so nothing damaged may reach them.

Reading a large source at every opening would take too long. It is read when its files are new to this machine or
have been written to, and a mark then says that they were sound.
"""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from semrel.core import progress
from semrel.store.slabs import Listing, Slab, slabs_in

_CHUNK = 1 << 20


def with_checksums(folder: Path, listing: Listing) -> Listing:
    summed = {name: {**listing[name], "xxh3": own} for name, own in _checksums(folder, listing).items()}
    (folder / _mark(folder, summed)).touch()
    return summed


def check(folder: Path, listing: Listing) -> None:
    """Raises ValueError. Arrays that semrel 0.1 wrote have no checksums."""
    listing = {name: entry for name, entry in listing.items() if "xxh3" in entry}
    mark = _mark(folder, listing)
    if not listing or (folder / mark).exists():
        return
    from platformdirs import user_cache_path

    elsewhere = user_cache_path("semrel") / mark  # for a read-only source
    if elsewhere.exists():
        return
    with progress.stage("Checking the source (once)"):
        for name, found in _checksums(folder, listing).items():
            if found != listing[name]["xxh3"]:
                raise ValueError(f"{name}.bin has the wrong checksum")
    for place in (folder / mark, elsewhere):
        with suppress(OSError):
            place.parent.mkdir(parents=place is elsewhere, exist_ok=True)
            place.touch()
            return


def _mark(folder: Path, listing: Listing) -> str:
    statuses = (Path(slab.path).stat() for slab in slabs_in(folder, listing).values())
    state = listing, [(own.st_ino, own.st_size, own.st_mtime_ns, own.st_ctime_ns) for own in statuses]
    return f"checked-{hashlib.sha256(repr(state).encode()).hexdigest()[:32]}"


def _checksums(folder: Path, listing: Listing) -> dict[str, str]:
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(listing, pool.map(_checksum, slabs_in(folder, listing).values()), strict=True))


def _checksum(slab: Slab) -> str:
    from xxhash import xxh3_64

    digest = xxh3_64(f"{slab.dtype} {slab.shape}".encode())
    with Path(slab.path).open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
    return digest.hexdigest()
