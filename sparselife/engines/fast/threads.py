"""Helper threads. They last for one slice of work, so none is left running to trouble a fork."""

import ctypes
import sys
from _thread import LockType, allocate_lock, start_new_thread
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

from sparselife.engines.jit.struct import Longs

MOST_THREADS = 64
LINE = 16  # longs between counters that different threads write, so that they share no cache line
DISMISSED = 0  # the place of a flag among the counters that the threads share


@contextmanager
def helping(jobs: Iterable[Callable[[], object]], shared: Longs) -> Iterator[None]:
    """Run each job on a thread of its own. It must return soon after `shared[DISMISSED]` is set."""
    # Not `threading`: it waits for each thread to start, and can swallow a Ctrl-C as it drops one.
    running = []
    try:
        with suppress(RuntimeError):  # the leader does the share of one that cannot start
            for job in jobs:
                (busy := allocate_lock()).acquire()
                start_new_thread(_run, (job, busy))
                running.append(busy)
        yield
    finally:
        shared[DISMISSED] = 1
        for busy in running:
            busy.acquire()


def _run(job: Callable[[], object], busy: LockType) -> None:
    try:
        job()
    finally:
        busy.release()


@cache
def yield_processor() -> int:
    """The address of the C function with which a waiting thread lets others run."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0
