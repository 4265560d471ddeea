"""semrel's data folder, and files fetched into it by checksum."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from semrel.core import progress
from semrel.errors import DownloadError
from semrel.version import __version__

_TIMEOUT = 20  # seconds of silence
_LARGEST_RENAMED_COPY = 64 << 20


def home() -> Path:
    given = os.environ.get("SEMREL_HOME")
    return Path(given).expanduser() if given else user_data_path("semrel", appauthor=False)


@dataclass(frozen=True)
class Remote:
    url: str
    sha256: str

    @property
    def filename(self) -> str:
        return self.url.rpartition("/")[2]

    def local_copy(self) -> Path | None:
        """An earlier download, or a file in a SEMREL_MIRROR folder with this checksum, whatever its name."""
        mirrors = [Path(name).expanduser() for name in os.environ.get("SEMREL_MIRROR", "").split(os.pathsep) if name]
        named = [folder / self.filename for folder in (home() / "downloads", *mirrors)]
        others = (path for folder in mirrors for path in folder.rglob("*") if path.is_file())
        for path in named:
            if self._matches(path):
                return path
        return next(
            (path for path in others if path.stat().st_size <= _LARGEST_RENAMED_COPY and self._matches(path)),
            None,
        )

    def fetch(self, remedy: str = "put a copy in a folder and set SEMREL_MIRROR to that folder") -> Path:
        return self.local_copy() or self._download(remedy)

    def _matches(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except OSError:
            return False

    def _download(self, remedy: str) -> Path:
        import pooch

        pooch.get_logger().setLevel("WARNING")
        downloader = pooch.HTTPDownloader(
            progressbar=progress.on_terminal(),
            timeout=_TIMEOUT,
            headers={"User-Agent": f"semrel/{__version__}"},
        )
        try:
            return Path(
                pooch.retrieve(self.url, self.sha256, self.filename, home() / "downloads", downloader=downloader)
            )
        except OSError as error:  # the errors of requests are OSErrors too
            status = getattr(getattr(error, "response", None), "status_code", None)
            cause = f"HTTP status {status}" if status else error.strerror or "no connection"
        except ValueError:
            cause = "the file has the wrong checksum"
        raise DownloadError(f"cannot download {self.url} ({cause}): {remedy}")
