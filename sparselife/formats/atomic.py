"""Writing a file so that it is either complete or as it was before."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a binary file that replaces `path` only if the block ends without an exception.

    An existing file keeps its permissions, and a symbolic link keeps pointing at it.
    """
    check_destination(path)
    if _is_stream(path):
        with open(path, "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".sparselife-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            _copy_permissions(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (None, temporary):
            raise _os_error(error.errno, path) from None
        raise
    _sync_folder(folder)


def check_destination(path: str | os.PathLike[str]) -> None:
    """Raise the OSError that writing to `path` is bound to meet, if there is one."""
    if _is_stream(path):
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if os.path.isdir(target):
        raise _os_error(errno.EISDIR, path)
    if not os.path.isdir(folder):
        raise _os_error(errno.ENOTDIR if os.path.exists(folder) else errno.ENOENT, path)
    # A rename would replace a read-only file, which its owner has asked us not to do.
    if not all(os.access(place, os.W_OK) for place in (folder, target) if os.path.exists(place)):
        raise _os_error(errno.EACCES, path)


def _is_stream(path: str | os.PathLike[str]) -> bool:
    """Pipes and devices are written to, never replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


def _os_error(code: int, path: str | os.PathLike[str]) -> OSError:
    return OSError(code, os.strerror(code), os.fspath(path))


def _copy_permissions(original: str, copy: str) -> None:
    try:
        status = os.stat(original)
    except FileNotFoundError:
        return
    # Only root may give a file away, and some file systems have neither owners nor modes.
    with suppress(OSError, AttributeError):
        os.chown(copy, status.st_uid, status.st_gid)
    with suppress(OSError):
        os.chmod(copy, stat.S_IMODE(status.st_mode))


def _sync_folder(folder: str) -> None:
    """Make the rename itself survive a power cut, where the system allows that."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
