"""Text that is safe to print: messages and progress for stderr, and columns for stdout."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sparselife.errors import Advice, SparseLifeError, worded
from sparselife.support.limits import brief

PROGRAM = "sparselife"
ERASE_LINE = "\r\x1b[K"

_ADVICE = {
    Advice.MEMORY: "allow more with --max-memory",
    Advice.LIVE: "--no-keep-states leaves out walls and marks",
}


def printable(text: str) -> str:
    """Any text as one line, with control characters spelt out so that no terminal obeys them."""
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable():
        return character
    return " " if character.isspace() else ascii(character)[1:-1]


def at_terminal() -> bool:
    """Whether stderr is a terminal on which a line can be redrawn."""
    return sys.stderr is not None and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def say(message: str) -> None:
    """Write a line to stderr, in place of any progress line. With nobody to read it, carry on."""
    if sys.stderr is not None:
        with suppress(OSError):
            start = ERASE_LINE if at_terminal() else ""
            print(f"{start}{PROGRAM}: {printable(message)}", file=sys.stderr, flush=True)


def describe(error: BaseException) -> str:
    """An error in a user's terms."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, SparseLifeError):
        return worded(error, _ADVICE)
    return str(error) or type(error).__name__


def in_columns(heading: Sequence[str], rows: Sequence[Sequence[str]], *, numbers: int) -> str:
    """The first `numbers` columns are aligned right, the others left."""
    lines = [[printable(cell) for cell in row] for row in (heading, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if column < numbers else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        ).rstrip()
        for line in lines
    )


# Progress


QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
_BAR_WIDTH = 16
_WRAP_OFF, _WRAP_ON = "\x1b[?7l", "\x1b[?7h"  # a line that wrapped could not be erased


@contextmanager
def progress_line(caption: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Yield a callback that redraws a caption and the time, if due. It is erased at the end."""
    if not at_terminal():
        yield lambda: None
        return
    started = time.monotonic()
    due, drawn = started + QUIET_SECONDS, False

    def redraw() -> None:
        nonlocal due, drawn
        if (now := time.monotonic()) >= due:
            due, drawn = now + REDRAW_SECONDS, True
            minutes, seconds = divmod(int(now - started), 60)
            _replace_line(f"{_WRAP_OFF}{caption()}, {minutes}:{seconds:02} {_WRAP_ON}")

    try:
        yield redraw
    finally:
        if drawn:
            _replace_line("")


@contextmanager
def progress_bar(total: int, unit: str, start: int = 0) -> Iterator[Callable[[int], None]]:
    """Yield a callback that takes a count, of any size, from `start` to `start + total`."""
    done = 0

    def caption() -> str:
        percent = 100 * done // total if done < total else 100
        bar = ("#" * (_BAR_WIDTH * percent // 100)).ljust(_BAR_WIDTH, "-")
        return f"[{bar}] {percent:3}% {brief(done)} of {brief(total)} {unit}"

    def report(reached: int) -> None:
        nonlocal done
        done = reached - start
        redraw()

    with progress_line(caption) as redraw:
        yield report


def _replace_line(text: str) -> None:
    with suppress(OSError):
        print(ERASE_LINE + text, end="", file=sys.stderr, flush=True)
