"""The `semrel` command. Commands import the library when they run, so that help and mistakes are answered at once."""

import gc
import io
import os
import sys
from collections.abc import Sequence

import click

from semrel.cli import evaluating, scoring, serving, sources, wiki
from semrel.errors import Error
from semrel.version import __version__


@click.group(
    commands=[*scoring.COMMANDS, *sources.COMMANDS, *evaluating.COMMANDS, *wiki.COMMANDS, *serving.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
)
@click.version_option(__version__, message="semrel %(version)s")
def command() -> None:
    """How related are two words or texts, and why?

    Example: semrel score car wheel
    """


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        status = command.main(arguments, prog_name="semrel", standalone_mode=False)
        sys.stdout.flush()
    except Error as error:
        return _fail(str(error), 1)
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        return _fail(f"{error.format_message()} (see `{context.command_path if context else 'semrel'} --help`)", 2)
    except click.Abort:
        return 130
    except MemoryError:
        return _fail("out of memory: try a smaller input", 1)
    except BrokenPipeError:  # the reader, such as `head`, has all it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status if isinstance(status, int) else 0


def run() -> None:
    """The process's entry point."""
    # semrel does no dense algebra, and idle BLAS threads spin while it starts.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba leaves many lasting objects, which the collector would scan again and again, and on exit.
    gc.set_threshold(1_000_000)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe gets UTF-8, whatever the locale
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    status = main()
    gc.freeze()
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    print("semrel:", " ".join(message.splitlines()), file=sys.stderr)
    return status
