"""The executors on which `sparselife search` spreads its soups."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from sparselife.cli.messages import say
from sparselife.engines.interrupts import uninterrupted
from sparselife.errors import SparseLifeError
from sparselife.extras import require

_CONNECT_SECONDS = 10


@contextmanager
def local_processes(workers: int) -> Iterator[Executor]:
    strangers = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent)
    try:
        with uninterrupted():  # forked workers inherit this, until they can ignore Ctrl-C
            pool.submit(int)
        yield pool
    except BrokenExecutor:
        raise SparseLifeError("a worker process was killed") from None
    finally:
        # Their results are no longer wanted, and a batch of a wild rule can take a while.
        for child in set(multiprocessing.active_children()) - strangers:
            child.terminate()
        pool.shutdown()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed outright."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    require("cluster", "--scheduler", "distributed")
    from distributed import Client, KilledWorker

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SparseLifeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            say(f"waiting for a worker; start one with: dask worker {address}")
        try:
            yield client.get_executor(pure=False)
        except (CancelledError, KilledWorker, ImportError, OSError, RuntimeError) as error:
            raise SparseLifeError(f"the search on {address} failed: {error!r}") from None
