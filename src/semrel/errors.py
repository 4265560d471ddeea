"""The errors that semrel raises. Each message is one line that names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches
from os import PathLike


class Error(Exception):
    """The base of every error that semrel raises on purpose."""


class UsageError(Error, ValueError):
    """An argument, a measure's name or an option is wrong."""


class SourceError(Error):
    """A source cannot be found, opened or written."""


class DownloadError(Error):
    """A file is in no mirror and could not be downloaded."""


class InputError(Error):
    """An input file is missing, malformed or ambiguous."""

    @classmethod
    def at(cls, path: str | PathLike[str], line: int, problem: str) -> "InputError":
        return cls(f"{path}, line {line}: {problem}")


def choices(wrong: str, known: Iterable[str]) -> str:
    """The remedy for a mistyped name: the closest one, if any is close, and all of them."""
    names = list(known)
    close = get_close_matches(wrong, names, n=1)
    return (f"did you mean {close[0]}? " if close else "") + f"choose from: {', '.join(names)}"
