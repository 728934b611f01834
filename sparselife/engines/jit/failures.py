"""The cache's record of a failed compilation, which spares every later process from repeating it.

A killed compiler can record nothing, so each one records a crash in advance, and removes the record
when it ends. The record therefore means something only while no compiler is running.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec

from sparselife.engines.jit import cache

_HOUR, _DAY = 3_600, 86_400


def record_name() -> str:
    """Another Python, a reinstalled Numba or NumPy, or other settings for Numba get a new try."""
    specs = filter(None, map(find_spec, ("numba", "numpy")))
    packages = [(spec.origin, os.stat(spec.origin).st_mtime) for spec in specs if spec.origin]
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    key = ascii((sys.executable, sys.version, packages, settings))
    return f"failure-{hashlib.sha256(key.encode()).hexdigest()[:12]}"


def check(record: str) -> None:
    """Raise RuntimeError with the cause, if compiling has lately failed."""
    if stored := cache.read(record):
        cause, written, seconds = json.loads(stored)
        if 0 <= time.time() - written < seconds:
            raise RuntimeError(f"{cause}; `sparselife info --compile` tries again")


def remember(record: str, cause: str, seconds: int = _HOUR) -> None:
    with suppress(OSError):
        cache.write(record, json.dumps([cause, time.time(), seconds]).encode())


@contextmanager
def recorded(record: str) -> Iterator[None]:
    """Remember how a compilation fails, unless one has failed already."""
    check(record)
    # One crash may be chance, such as a container being stopped, so only a second delays a retry.
    seconds = _HOUR if cache.read(record) else 0
    remember(record, "the compiler was killed or crashed, perhaps for lack of memory", seconds)
    try:
        yield
    except Exception as error:
        first_line = str(error).strip().partition("\n")[0]
        cause = f"the compiler ended with {type(error).__name__}: {first_line}"
        remember(record, cause, _HOUR if isinstance(error, MemoryError | OSError) else _DAY)
        raise
    cache.remove(record)
