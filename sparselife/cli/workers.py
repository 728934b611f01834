"""The executors on which `sparselife search` spreads its soups."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from sparselife.cli import signals
from sparselife.cli.output import say
from sparselife.errors import SparseLifeError
from sparselife.support.extras import require

_CONNECT_SECONDS = 10
_MOST_WORKERS_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more

_Result = TypeVar("_Result")


class _Pool(ProcessPoolExecutor):
    """Cancels nothing: Python 3.11 prints a traceback if a worker ends while a job is cancelled."""

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        with signals.postponed():  # this may start a worker, which must first set its own handlers
            future = super().submit(fn, *args, **kwargs)
        future.cancel = lambda: False  # type: ignore[method-assign]
        return future


@contextmanager
def local_processes(workers: int) -> Iterator[Executor]:
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    other_children = set(multiprocessing.active_children())
    pool = _Pool(workers, initializer=_follow_parent)
    try:
        pool.submit(int)  # forks the workers now, before the search has begun
        yield pool
    except BrokenExecutor:
        raise SparseLifeError("a worker process was killed") from None
    finally:
        # Their results are no longer wanted, and a batch under an explosive rule can take a while.
        for child in set(multiprocessing.active_children()) - other_children:
            child.kill()
        pool.shutdown()


def _follow_parent() -> None:
    """Leave Ctrl-C and a hang-up to the parent, and end with it even if it is killed outright."""
    for number in signals.STOPPING:  # SIGTERM is how a broken pool ends its workers
        signal.signal(number, signal.SIG_DFL if number == signal.SIGTERM else signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, signals.STOPPING)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _without_logging() -> Iterator[None]:
    """Dask logs tracebacks of failures that the command reports in one line."""
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    require("cluster", "--scheduler", "distributed")
    from distributed import Client, KilledWorker

    try:
        with _without_logging():
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SparseLifeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with _without_logging(), client:
        if not client.nthreads():
            say(f"waiting for a worker; start one with: dask worker {address}")
        try:
            yield client.get_executor()
        except (CancelledError, KilledWorker, ImportError, OSError, RuntimeError) as error:
            raise SparseLifeError(
                f"the search on {address} failed or lost its scheduler: {error!r}"
            ) from None
