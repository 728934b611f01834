"""Object code on disk, named for all that it depends on, and checked before it is trusted.

Whoever can write to the cache can have their code run, so a folder that other users can write is
never used. If the usual one will not do, a private one among the temporary files takes its place.
"""

import contextlib
import hashlib
import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from sparselife import __version__
from sparselife.engines.jit.llvm import describe_target
from sparselife.support.extras import install_hint

# Packages that compiled code may not import. An edit to any other source makes new code.
NOT_COMPILED = frozenset(
    {"analysis", "cli", "editor", "formats", "objects", "sources", "views", "web"}
)

_CHECKSUM_BYTES = 32
_SPARE_PREFIX = "sparselife-cache-"
_ROOM_NEEDED = 1 << 20  # bytes


@cache
def folder() -> Path:
    if chosen := os.environ.get("SPARSELIFE_CACHE_DIR"):
        return Path(chosen).absolute()
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen, "sparselife").absolute()
    try:
        import platformdirs
    except ImportError as error:  # Numba was installed by something other than the extra
        raise ImportError(f"{error}; {install_hint('fast')}") from None

    return platformdirs.user_cache_path("sparselife", appauthor=False)


def objection() -> str | None:
    """Why `folder` cannot take new code, if it cannot."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if not _is_private(folder().stat()):
            return "other users can write to it"
        _check_writable(folder())
    except TimeoutError:  # from a signal handler, not from the folder
        raise
    except OSError as error:
        return f"it cannot be written: {error.strerror}"
    return None


def writable_folder() -> Path:
    """The cache's folder, or else a spare one. OSError if there is nowhere to write."""
    if objection() is None:
        return folder()
    spare = min(_spare_folders(), default=None) or Path(tempfile.mkdtemp(prefix=_SPARE_PREFIX))
    _check_writable(spare)
    return spare


def _spare_folders() -> Iterator[Path]:
    """Their names end at random, since another user could take a fixed one first."""
    for path in Path(tempfile.gettempdir()).glob(_SPARE_PREFIX + "*"):
        with contextlib.suppress(FileNotFoundError):
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode) and _is_private(status) and os.access(path, os.W_OK):
                yield path


@cache
def _check_writable(place: Path) -> None:
    """Only writing shows that a disk is full, and that is best known before compiling."""
    with tempfile.TemporaryFile(dir=place) as file:
        file.write(bytes(_ROOM_NEEDED))


def _is_private(status: os.stat_result) -> bool:
    shared = sys.platform != "win32" and status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return _has_trusted_owner(status) and not shared


def _has_trusted_owner(status: os.stat_result) -> bool:
    """Root counts too, since it often compiles for the users of a container's image."""
    return sys.platform == "win32" or status.st_uid in (0, os.geteuid())


def read(name: str) -> bytes | None:
    content = _read_from(folder(), name)
    if content is None and objection():
        return next(filter(None, (_read_from(spare, name) for spare in _spare_folders())), None)
    return content


def _read_from(place: Path, name: str) -> bytes | None:
    with contextlib.suppress(OSError):
        if _is_private(place.stat()):
            with open(place / _file_name(name), "rb") as file:
                if _has_trusted_owner(os.fstat(file.fileno())):
                    checksum, content = file.read(_CHECKSUM_BYTES), file.read()
                    return content if checksum == _checksum(name, content) else None
    return None


def write(name: str, content: bytes) -> None:
    from sparselife.support.atomic import atomic_write

    with atomic_write(writable_folder() / _file_name(name)) as file:
        file.write(_checksum(name, content) + content)


def remove(name: str) -> None:
    (writable_folder() / _file_name(name)).unlink(missing_ok=True)


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(_file_name(name).encode() + content).digest()


def _file_name(name: str) -> str:
    return f"{name}-{fingerprint()}.bin"


@cache
def fingerprint() -> str:
    digest = hashlib.sha256(describe_target().encode())
    digest.update(os.environ.get("NUMBA_BOUNDSCHECK", "").encode())
    digest.update(__version__.encode())
    for source in sorted(_sources(str(Path(__file__).parents[2]))):
        with open(source, "rb", buffering=0) as file:
            digest.update(file.read())
    return digest.hexdigest()[:20]


def _sources(package: str) -> Iterator[str]:
    for place, folders, files in os.walk(package):
        skipped = NOT_COMPILED if place == package else {"__pycache__"}
        folders[:] = [name for name in folders if name not in skipped]
        yield from (os.path.join(place, name) for name in files if name.endswith(".py"))
