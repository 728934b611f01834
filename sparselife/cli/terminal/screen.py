"""Borrowing the whole terminal, and giving it back however the program stops."""

from __future__ import annotations

import os
import re
import select
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

from sparselife.cli.signals import KILLED_BY
from sparselife.errors import SparseLifeError

# The alternate screen, a hidden cursor and no wrapping of long lines; then the reverse.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_LEAVE = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"

_KEY = re.compile(r"\x1b\[[0-?]*[@-~]|\x1bO.|.", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_DEFAULT_SIZE = (80, 24)


class Screen:
    def __init__(self, keyboard: int, display: int) -> None:
        self._keyboard, self._display = keyboard, display
        self._settings = termios.tcgetattr(keyboard)
        self._shown: list[str] = []
        self._size = self.size()

    def size(self) -> tuple[int, int]:
        columns, lines = os.get_terminal_size(self._display)
        return columns or _DEFAULT_SIZE[0], lines or _DEFAULT_SIZE[1]

    @property
    def stale(self) -> bool:
        """Whether the window was wiped or resized since it was painted."""
        return not self._shown or self.size() != self._size

    def keys(self, seconds: float) -> list[str]:
        """The keys pressed, waiting so long for the first. EOFError if no more can come."""
        if not select.select([self._keyboard], [], [], max(seconds, 0))[0]:
            return []
        typed = os.read(self._keyboard, 4096)
        if not typed:
            raise EOFError
        return [
            _ARROWS.get(key[-1], key) if len(key) > 1 else key
            for key in _KEY.findall(typed.decode(errors="replace"))
        ]

    def paint(self, lines: list[str]) -> None:
        """Show these lines, sending only those that differ from what is there."""
        before = [] if self.stale else self._shown
        self._shown, self._size = lines, self.size()
        self._write(
            "".join(
                f"\x1b[{row + 1}H\x1b[2K{line}"
                for row, line in enumerate(lines)
                if before[row : row + 1] != [line]
            )
        )

    def notice(self, text: str) -> None:
        """Replace the last line, until the next painting."""
        self.paint([*self._shown[:-1], f" {text}"])

    def take(self) -> None:
        tty.setcbreak(self._keyboard, termios.TCSANOW)  # keys arrive at once, and are not echoed
        self._write(_ENTER)
        self._shown = []

    def give_back(self) -> None:
        with suppress(OSError, termios.error):  # the terminal itself may be gone
            termios.tcsetattr(self._keyboard, termios.TCSANOW, self._settings)
            termios.tcflush(self._keyboard, termios.TCIFLUSH)
            self._write(_LEAVE)

    def suspend(self, number: int, frame: FrameType | None) -> None:
        """Ctrl-Z: stop with the terminal as it was, and take it again on waking."""
        self.give_back()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        signal.signal(number, self.suspend)
        self.take()

    def _write(self, text: str) -> None:
        # Unbuffered, as a signal handler may write in the middle of another write.
        data = text.encode(sys.stdout.encoding, errors="replace")
        while data:
            data = data[os.write(self._display, data) :]


@contextmanager
def full_screen() -> Iterator[Screen]:
    with ExitStack() as stack:
        screen = Screen(stack.enter_context(_keyboard()), sys.stdout.fileno())
        for number, handler in ((signal.SIGTSTP, screen.suspend), (signal.SIGQUIT, _exit)):
            stack.callback(signal.signal, number, signal.signal(number, handler))
        stack.callback(screen.give_back)
        screen.take()
        yield screen


@contextmanager
def _keyboard() -> Iterator[int]:
    if sys.stdin is not None and sys.stdin.isatty():
        yield sys.stdin.fileno()
        return
    try:  # standard input may have brought the pattern
        descriptor = os.open(os.ctermid(), os.O_RDONLY)
    except OSError:
        raise SparseLifeError("play needs a terminal to read keys from") from None
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _exit(number: int, frame: FrameType | None) -> None:
    raise SystemExit(KILLED_BY + number)
