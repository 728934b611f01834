"""Starting the compiler's process, and finding out how it ended.

It writes straight to the cache and outlives us, so a job that ends early wastes nothing. A lock in
the cache's folder lets only one run at a time, however many processes want its result.
"""

import atexit
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from sparselife.engines.jit import LIBRARIES, cache, compile_listeners, failures
from sparselife.support.extras import check_version
from sparselife.support.locks import try_lock

_RUN_CHILD = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from sparselife.engines.jit.background import compile_missing; compile_missing(*sys.argv[2:])"
)
_LOCK_TAKEN = 75  # the child's exit status, which is EX_TEMPFAIL
_OUTDATED = "sparselife has changed since it was imported; restart Python"
_NICENESS = 5
_POLL_SECONDS, _POLLS_FOR_LOCK = 0.05, 10


class _Child:
    def __init__(self, first: str, *, awaited: bool) -> None:
        folder, self._record = cache.writable_folder(), failures.record_name()
        search_path = json.dumps([os.path.abspath(entry) for entry in sys.path])
        arguments = [search_path, cache.fingerprint(), self._record, first]
        # The compiler optimises everything at once, so Numba need not optimise each function.
        settings = {"NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0", "SPARSELIFE_CACHE_DIR": str(folder)}
        with tempfile.TemporaryFile() as log:
            self.process = subprocess.Popen(
                [interpreter(), "-P", "-c", _RUN_CHILD, *arguments],
                env=os.environ | settings,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
            self._log = os.dup(log.fileno())
        if not awaited and sys.platform != "win32":  # the caller's own work comes first
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, _NICENESS)
        atexit.register(self._leave)

    def _leave(self) -> None:
        self.process.returncode = 0  # or Python would warn that it is still running

    def failure(self) -> RuntimeError:
        """Numba's messages run to many lines, and the last is often just a caret."""
        os.lseek(self._log, 0, os.SEEK_SET)
        log = os.read(self._log, 1 << 20).decode(errors="replace")
        causes = re.findall(r"^[\w.]*(?:Error|Exception)\b.*", log, re.MULTILINE)
        cause = causes[-1] if causes else f"status {self.process.returncode} and no code"
        error = RuntimeError(f"the compiler ended with {cause}")
        error.add_note(log)
        if cache.read(self._record) is None and _OUTDATED not in cause:  # it could not even start
            failures.remember(self._record, str(error))
        return error


# By process id, since a forked process inherits these but cannot use them.
_children: dict[int, _Child] = {}
_starting: dict[int, threading.Lock] = {}


def compiled(name: str, *, wait: bool) -> bytes | None:
    """A library's code, or None if it is still to come. RuntimeError if the compiler failed."""
    while True:
        with _starting.setdefault(os.getpid(), threading.Lock()):
            child = _children.get(os.getpid())
            status = _LOCK_TAKEN if child is None else child.process.poll()
            if (code := cache.read(name)) is not None:
                return code
            if status == _LOCK_TAKEN:
                _start_unless_running(name, awaited=wait)
            elif child is not None and status is not None:
                del _children[os.getpid()]
                raise child.failure()
        if not wait:
            return None
        time.sleep(_POLL_SECONDS)


def _lock_file() -> Path:
    return cache.writable_folder() / "compiler.lock"


def is_compiling() -> bool:
    """Whether a compiler is running. RuntimeError if none is, and the last one failed."""
    with try_lock(_lock_file()) as free:
        if free:
            failures.check(failures.record_name())
        return not free


def _start_unless_running(name: str, *, awaited: bool) -> None:
    if is_compiling() or cache.read(name) is not None:  # one may just have finished
        return
    _children[os.getpid()] = _Child(name, awaited=awaited)
    news = "compiling the fast engines; this takes up to a minute, once"
    if objection := cache.objection():
        news += f"; they are kept in {cache.writable_folder()}, not {cache.folder()}: {objection}"
    for listener in compile_listeners:
        listener(news)


def interpreter() -> str:
    """In an embedded or frozen Python, sys.executable is the host program, which must not run."""
    program = sys.executable or ""
    if getattr(sys, "frozen", False) or "python" not in os.path.basename(program).lower():
        raise RuntimeError(
            f"compiling needs a Python interpreter, and sys.executable is {sys.executable!r}"
        )
    return program


def compile_missing(fingerprint: str, record: str, first: str) -> None:
    """What the child does: compile each library that the cache lacks, the wanted one first."""
    if cache.fingerprint() != fingerprint:
        raise RuntimeError(_OUTDATED)
    for _ in range(_POLLS_FOR_LOCK):  # another process may only be checking whether it is free
        with try_lock(_lock_file()) as held:
            if held:
                with failures.recorded(record):
                    _compile(first)
                return
        time.sleep(_POLL_SECONDS)
    sys.exit(_LOCK_TAKEN)


def _compile(first: str) -> None:
    import numba
    import numpy as np

    check_version(np)
    check_version(numba)
    from sparselife.engines.jit.compiler import compile_library

    for name in sorted(LIBRARIES, key=lambda name: name != first):
        if cache.read(name) is None:
            cache.write(name, compile_library(LIBRARIES[name]))
