"""Two ways to do long work without holding up the page: in slices, or on a thread."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
# Between slices a Job yields the seconds for which it has nothing to do. Closing it stops it.
Job = Generator[float, None, T]


def in_thread(action: Callable[[], T]) -> Future[T]:
    """Not in a pool, which would make Ctrl-C wait for the work to end."""
    outcome: Future[T] = Future()

    def work() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(action())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return outcome
