"""The files of a folder or a zip archive, at any depth. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache, partial
from typing import IO

import attrs

from sparselife.errors import FormatError, LimitError, SparseLifeError
from sparselife.support.reading import Readable, check_size, contents, source_name

_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")  # the second starts an empty archive
_DEEPEST_ARCHIVE = 4  # an archive can be made to hold itself
_ENCRYPTED = 1  # a bit of a member's flags
# zipfile inflates bzip2 and LZMA with no bound, so a small member could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@attrs.frozen
class File:
    """A file that has not been read yet. One in an archive can be read until the walk moves on.

    `read` raises a SparseLifeError that names the file. A folder or archive that cannot be listed
    is given as a File too, which is not `listed`, and whose `read` says why.
    """

    path: str  # a member's is its archive's, a slash, and its own
    read: Callable[[], bytes | str]
    member: bool = True  # found in a folder or archive, and not asked for by itself
    listed: bool = True
    siblings: "Members | None" = None  # all that lies in the same folder or archive

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def shown(self) -> str:
        return source_name(self.path)

    def kept(self) -> "File":
        """The same file, read now, so that it outlasts the walk."""
        try:
            data = self.read()
        except SparseLifeError as error:
            return attrs.evolve(self, read=partial(_fail, error))
        return attrs.evolve(self, read=lambda: data)


class Members:
    """The members of one folder or archive, which can be asked for during a walk or after it."""

    def __init__(self, walk: Callable[[], Iterator[File]]) -> None:
        self._walk = walk
        self._kept = lru_cache(maxsize=8)(self._keep)

    def __iter__(self) -> Iterator[File]:
        return (attrs.evolve(file, siblings=self) for file in self._walk())

    def nearest(self, path: str, name: str) -> File | None:
        """Of the members of this name, the one that shares the most folders with a path."""

        def distance(other: str) -> tuple[int, int]:
            shared = os.path.commonpath([path, other])
            return -len(shared), other.count("/") + other.count(os.sep)

        return self._kept(min(self._paths[name], key=distance)) if name in self._paths else None

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for file in self._walk():
            paths.setdefault(file.name, []).append(file.path)
        return paths

    def _keep(self, path: str) -> File | None:
        return next((file.kept() for file in self._walk() if file.path == path), None)


def files_at(path: str) -> Iterator[File]:
    """The files of a folder by name, those of an archive in its order, or else the file itself."""
    if os.path.isdir(path):
        yield from Members(partial(_in_folder, path))
        return
    with open(path, "rb") as file:
        if file.seekable() and file.peek().startswith(_ZIP_MAGIC):
            yield from Members(partial(_in_archive, path, path))
        else:
            yield from files_in(file, path)


def files_in(file: IO[bytes] | IO[str], path: str) -> Iterator[File]:
    """As `files_at`, for an open file, which may be a pipe."""
    whole = File(path, partial(_read, file, path), member=False)
    try:
        data = whole.read()
    except SparseLifeError as error:
        yield attrs.evolve(whole, read=partial(_fail, error))
        return
    if isinstance(data, bytes) and data.startswith(_ZIP_MAGIC):
        yield from Members(lambda: _in_archive(io.BytesIO(data), path))
    else:
        yield attrs.evolve(whole, read=lambda: data)


def _in_folder(folder: str) -> Iterator[File]:
    waiting, seen = [folder], set()
    while waiting:
        path = waiting.pop()
        if os.path.isdir(path):
            if (real := os.path.realpath(path)) in seen:  # a link may lead back up
                continue
            seen.add(real)
            try:
                names = sorted(os.listdir(path), reverse=True)
            except OSError as error:
                yield File(path, partial(_fail, _unreadable(path, error)), listed=False)
                continue
            waiting += [os.path.join(path, name) for name in names if not _is_hidden(name)]
        elif os.path.exists(path) and not os.path.isfile(path):
            continue  # a pipe or a device, which might never end
        elif _is_archive(path):
            yield from _in_archive(path, path)
        else:
            yield File(path, partial(_read, path, path))


def _in_archive(source: str | IO[bytes] | File, path: str, depth: int = 1) -> Iterator[File]:
    try:
        archive = _open_archive(source, path, depth)
    except SparseLifeError as error:
        yield File(path, partial(_fail, error), listed=False)
        return
    with archive:
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")  # as some Windows programs write it
            if name.endswith("/") or any(map(_is_hidden, name.split("/"))):
                continue
            inner = f"{path}/{name}"
            file = File(inner, partial(_read_member, archive, member, inner))
            yield from _in_archive(file, inner, depth + 1) if _is_archive(name) else [file]


def _open_archive(source: str | IO[bytes] | File, path: str, depth: int) -> zipfile.ZipFile:
    if depth > _DEEPEST_ARCHIVE:
        raise LimitError(f"{source_name(path)}: archives are read only {_DEEPEST_ARCHIVE} deep")
    if isinstance(source, File):
        source = io.BytesIO(os.fsencode(source.read()))
    try:
        return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        message = f"{source_name(path)}: the zip archive is damaged or cut short ({error})"
        raise FormatError(message) from None
    except OSError as error:
        raise _unreadable(path, error) from None


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> bytes | str:
    if member.flag_bits & _ENCRYPTED:
        raise FormatError(f"{source_name(path)}: it is encrypted; unpack it with its password")
    if member.compress_type not in _METHODS:
        message = "its compression is not supported; unpack it, or zip it again with deflate"
        raise FormatError(f"{source_name(path)}: {message}")
    check_size(member.file_size, source_name(path))
    with _reading(path), archive.open(member) as file:
        return contents(file, source_name(path))


def _read(file: Readable, path: str) -> bytes | str:
    with _reading(path):
        return contents(file, source_name(path))


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each kind of open file has errors of its own
        raise _unreadable(path, error) from None


def _is_hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def _is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def _unreadable(path: str, error: Exception) -> SparseLifeError:
    if isinstance(error, SparseLifeError):
        return error
    if isinstance(error, TimeoutError):  # from a signal handler, not from the file
        raise error
    cause = getattr(error, "strerror", None) or str(error) or "it is cut short"
    return FormatError(f"{source_name(path)}: cannot be read: {source_name(cause)}")


def _fail(error: SparseLifeError) -> bytes:
    raise error
