"""Holding Ctrl-C back while an engine is between two valid states."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

# Besides Ctrl-C, the signals whose handlers commonly raise: shutdowns and timeouts.
_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGALRM") if hasattr(signal, name)
]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Deliver any Ctrl-C that arrives during the block once it ends. Keep the block brief."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handlers = {number: h for number in _SIGNALS if callable(h := signal.getsignal(number))}
    held: dict[int, FrameType | None] = {}
    try:
        for number in handlers:
            signal.signal(number, held.__setitem__)
        yield
    finally:
        for number in reversed(handlers):
            signal.signal(number, handlers[number])
        for number, frame in held.items():
            handlers[number](number, frame)
