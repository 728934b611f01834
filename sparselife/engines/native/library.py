"""Compiled modules, ready to call."""

import ctypes
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache as remembered

from sparselife.engines import notices
from sparselife.engines.native import cache
from sparselife.engines.native.llvm import Linked
from sparselife.errors import SparseLifeError

_RUN_COMPILER = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[2]); "
    "from sparselife.engines.native.compiler import main; main()"
)


class Library:
    """An engine's `@exported` functions, as attributes."""

    def __init__(self, compiled: bytes) -> None:
        header, _, code = compiled.partition(b"\n")
        arities = json.loads(header)
        self._linked = Linked(code, list(arities))
        for name, arity in arities.items():
            prototype = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * arity)
            setattr(self, name, prototype(self._linked.addresses[name]))

    def __getattr__(self, name: str) -> Callable[..., int]:
        raise AttributeError(f"no compiled function is called {name}")


_loaded: dict[str, Library] = {}
_locks: dict[int, threading.Lock] = {}


def load(engine: str) -> Library:
    if engine not in _loaded:
        # A lock for each process: a fork may copy its parent's while that is held.
        with _locks.setdefault(os.getpid(), threading.Lock()):
            if engine not in _loaded:
                _loaded[engine] = Library(cache.fetch(engine, lambda: _compile(engine)))
    return _loaded[engine]


def is_loaded(engine: str) -> bool:
    return engine in _loaded


@remembered
def is_compiled(engine: str) -> bool:
    return cache.read(engine) is not None


def _compile(engine: str) -> bytes:
    for listener in notices.compile_listeners:
        listener(f"compiling the {engine} engine; this takes about ten seconds, once")
    module = f"sparselife.engines.{engine}.compiled"
    search_path = json.dumps([os.fspath(entry) for entry in sys.path])
    result = subprocess.run(
        [sys.executable, "-P", "-c", _RUN_COMPILER, module, search_path],
        # The compiler optimises everything at once, so Numba need not do so a function at a time.
        env=os.environ | {"NUMBA_DISABLE_JIT": "0", "NUMBA_OPT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    if result.returncode:
        details = result.stderr.decode(errors="replace").strip() or "it was killed"
        error = SparseLifeError(
            f"could not compile the {engine} engine ({details.splitlines()[-1]}); "
            "the sets engine needs no compiling"
        )
        error.add_note(details)
        raise error
    return result.stdout
