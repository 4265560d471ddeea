"""Progress on standard error. Bars are drawn on a terminal only, so that logs stay clean."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Advance = Callable[[int], object]


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def bar(description: str, total: int | None, unit: str) -> Iterator[Advance]:
    """Yield a function that advances a bar. The bar appears once the work has lasted half a second."""
    if not on_terminal():
        yield lambda done: None
        return
    from tqdm import tqdm

    scaled = total is None or total >= 1000
    with tqdm(desc=description, total=total, unit=unit, unit_scale=scaled, delay=0.5, leave=False) as drawn:
        yield drawn.update


def status(message: str) -> None:
    """Show a passing message, which the next output overwrites."""
    if on_terminal():
        print(f"\r\x1b[K{message}\r", end="", file=sys.stderr, flush=True)


def notice(message: str) -> None:
    """Say that one-off work is starting, on a terminal or in a log."""
    status("")
    print(message, file=sys.stderr, flush=True)
