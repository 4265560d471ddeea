"""Progress on standard error. Bars and stages show on a terminal only, so that logs stay clean."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_DELAY = 0.5  # seconds of work before a bar appears
_stages: list[str] = []


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def bar(description: str, total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    """Yield a function that advances a bar. Quick work draws none, and pays nothing for it."""
    start, done, drawn = time.monotonic(), 0, None

    def advance(more: int) -> None:
        nonlocal done, drawn
        done += more
        if drawn is not None:
            drawn.update(more)
        elif time.monotonic() - start > _DELAY and done != total and on_terminal():
            from tqdm import tqdm

            drawn = tqdm(desc=description, total=total, initial=done, unit=unit, unit_scale=True, leave=False)

    try:
        yield advance
    finally:
        if drawn is not None:
            drawn.close()
            _show_stage()


@contextmanager
def stage(description: str) -> Iterator[None]:
    """Name work that has no steps to count, while it lasts."""
    begin(description)
    try:
        yield
    finally:
        end(description)


def begin(description: str) -> None:
    _stages.append(description)
    _show_stage()


def end(description: str) -> None:
    _stages.remove(description)
    _show_stage()


def _show_stage() -> None:
    if on_terminal():
        print("\r\x1b[K", *(f"{name}..." for name in _stages[-1:]), "\r", sep="", end="", file=sys.stderr, flush=True)


def notice(message: str) -> None:
    """Say that one-off work is starting, on a terminal or in a log."""
    print(message, file=sys.stderr, flush=True)
