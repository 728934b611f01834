"""Ending a command on SIGTERM or SIGHUP as on Ctrl-C: it saves what it has, and tidies up."""

import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

KILLED_BY = 128  # plus the signal's number is the shell's exit status for it
TERMINATING = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]
STOPPING = [signal.SIGINT, *TERMINATING]


@contextmanager
def termination_as_ctrl_c() -> Iterator[list[int]]:
    """Handle those signals as Ctrl-C is handled, and yield a list of the ones received."""
    received = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        # `timeout` and a closing terminal send two signals, and the second must not stop a save.
        if not _is_interrupted():
            received.append(number)
            # The server has a handler of its own, which closes its connections first.
            ctrl_c = signal.getsignal(signal.SIGINT)
            (ctrl_c if callable(ctrl_c) else signal.default_int_handler)(signal.SIGINT, frame)

    with _handled(TERMINATING, interrupt):
        yield received


def _is_interrupted() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


@contextmanager
def postponed() -> Iterator[None]:
    """Hold back the signals that stop a command. A process started meanwhile has them blocked."""
    received: list[int] = []
    with ExitStack() as undo:
        undo.enter_context(_handled(STOPPING, lambda number, _: received.append(number)))
        if sys.platform != "win32":  # a spawned process inherits the mask, but not the handlers
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOPPING)
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield
    if received:
        signal.raise_signal(received[0])


@contextmanager
def _handled(
    numbers: Iterable[int], handler: Callable[[int, FrameType | None], None]
) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays so."""
    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in numbers:
                if signal.getsignal(number) is not signal.SIG_IGN:
                    undo.callback(signal.signal, number, signal.signal(number, handler))
        yield
