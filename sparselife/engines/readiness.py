"""Telling a user whether each engine can be used, and if not, why not."""

from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from sparselife.engines import registry
from sparselife.errors import SparseLifeError
from sparselife.rule import CONWAY
from sparselife.support.extras import check_version


class Readiness(NamedTuple):
    usable: bool
    description: str


def readiness(name: str, *, compile: bool) -> Readiness:
    """Nothing is compiled unless `compile` is true."""
    try:
        if registry.ENGINES[name].compiled and registry.fast_installed() and not compile:
            from sparselife.engines.jit import background, cache

            if cache.read(name) is None:
                check_version(import_module("numba"))
                background.interpreter()
                if background.is_compiling():
                    return Readiness(True, "being compiled")
                return Readiness(True, "not compiled yet; `sparselife info --compile` does it now")
        registry.engine_class(name, CONWAY)
    except (SparseLifeError, ImportError, OSError, RuntimeError) as error:
        return Readiness(False, f"unusable: {error}")
    return Readiness(True, "ready")


def forget_failure() -> None:
    """Let the compiler try again. If this fails, `readiness` will report the cause."""
    with suppress(ImportError, OSError):
        from sparselife.engines.jit import cache, failures

        cache.remove(failures.record_name())


def cache_summary() -> str:
    try:
        from sparselife.engines.jit import cache

        objection = cache.objection()
        remark = f"; in place of {cache.folder()}: {objection}" if objection else ""
        folder = cache.writable_folder()
    except ImportError:
        return "none"
    except OSError as error:
        return f"none, since no folder can be written: {error.strerror}"
    sizes = [path.stat().st_size for path in folder.glob("*.bin")]
    return f"{folder} ({len(sizes)} files, {sum(sizes) // 1024:,} KiB{remark})"
