"""The files of a folder or a zip archive, at any depth. Nothing is ever unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import IO

import attrs

from sparselife.errors import FormatError, LimitError, SparseLifeError
from sparselife.support.reading import Readable, check_size, contents, source_name

_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")  # the second starts an empty archive
_DEEPEST_ARCHIVE = 4  # an archive can be made to hold itself
# zipfile inflates bzip2 and LZMA with no bound, so a small member could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@attrs.frozen
class File:
    """A file that may not have been read yet. `read` raises a SparseLifeError that names it.

    A folder or archive that cannot be listed is given as a File too, which is not `listed`, and
    whose `read` says why.
    """

    path: str  # a member's is its archive's, a slash, and its own
    read: Callable[[], bytes | str]
    member: bool = True  # found in a folder or archive, and not asked for by itself
    listed: bool = True
    on_disk: str | None = None  # the path, if it is that of a real file
    siblings: Callable[[], Mapping[str, Sequence["File"]]] = dict  # all the members, by name

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    @property
    def shown(self) -> str:
        return source_name(self.path)

    def nearest(self, name: str) -> "File | None":
        """Of the members of this name, the one that shares the most folders with this file."""

        def distance(other: File) -> tuple[int, int]:
            shared = os.path.commonpath([self.path, other.path])
            return -len(shared), other.path.count("/") + other.path.count(os.sep)

        return min(self.siblings().get(name, ()), key=distance, default=None)


def files_at(path: str) -> Iterator[File]:
    """The files of a folder by name, those of an archive in its order, or else the file itself."""
    return _members(partial(_in_folder, path)) if os.path.isdir(path) else files_in(path)


def files_in(source: Readable) -> Iterator[File]:
    """As `files_at`, for a path that is no folder, or an open file, which may be a pipe."""
    is_path = isinstance(source, str | os.PathLike)
    path = source if is_path else getattr(source, "name", None)
    on_disk = os.fsdecode(path) if isinstance(path, str | os.PathLike) else None
    if is_path and on_disk and os.path.isfile(on_disk):
        with open(on_disk, "rb") as file:
            if file.read(4) in _ZIP_MAGIC:  # it is not read whole, so it may be of any size
                return _members(partial(_in_archive, on_disk, on_disk))
    name = source_name(source)
    try:
        return files_of(contents(source, name), on_disk or name, on_disk)
    except SparseLifeError as error:
        return iter([File(name, partial(_fail, error), member=False)])


def files_of(data: bytes | str, name: str, on_disk: str | None = None) -> Iterator[File]:
    """As `files_in`, for contents that have been read."""
    if isinstance(data, bytes) and data.startswith(_ZIP_MAGIC):
        return _members(lambda: _in_archive(io.BytesIO(data), name))
    return iter([File(name, lambda: data, member=False, on_disk=on_disk)])


def _members(walk: Callable[[], Iterator[File]]) -> Iterator[File]:
    @cache
    def by_name() -> dict[str, list[File]]:
        files: dict[str, list[File]] = {}
        for file in walk():
            files.setdefault(file.name, []).append(file)
        return files

    return (attrs.evolve(file, siblings=by_name) for file in walk())


def _in_folder(folder: str) -> Iterator[File]:
    files: list[File] = []
    seen = set()

    def unlisted(error: OSError) -> None:
        path = error.filename or folder
        files.append(File(path, partial(_fail, _unreadable(path, error)), listed=False))

    for place, folders, names in os.walk(folder, onerror=unlisted, followlinks=True):
        if (real := os.path.realpath(place)) in seen:  # a link may lead back up
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in (os.path.join(place, name) for name in names if not _is_hidden(name)):
            if os.path.isfile(path) or not os.path.exists(path):  # a pipe might never end
                files.append(
                    File(path, partial(_read, partial(io.FileIO, path), path), on_disk=path)
                )
    for file in sorted(files, key=lambda file: file.path.split(os.sep)):
        yield from _in_archive(file.path, file.path) if _is_archive(file.path) else [file]


def _in_archive(source: str | IO[bytes] | File, path: str, depth: int = 1) -> Iterator[File]:
    try:
        if depth > _DEEPEST_ARCHIVE:
            raise LimitError(
                f"archives are read only {_DEEPEST_ARCHIVE} deep", place=source_name(path)
            )
        archive = zipfile.ZipFile(
            io.BytesIO(os.fsencode(source.read())) if isinstance(source, File) else source
        )
    except Exception as error:  # zipfile has many kinds
        yield File(path, partial(_fail, _unreadable(path, error)), listed=False)
        return
    # The archive closes itself once nothing can read its members any more.
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")  # as some Windows programs write it
        if name.endswith("/") or any(map(_is_hidden, name.split("/"))):
            continue
        inner = f"{path}/{name}"
        file = File(inner, partial(_read, partial(_open_member, archive, member, inner), inner))
        yield from _in_archive(file, inner, depth + 1) if _is_archive(name) else [file]


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: str) -> IO[bytes]:
    if member.compress_type not in _METHODS:
        message = "its compression is not supported; unpack it, or zip it again with deflate"
        raise FormatError(message, place=source_name(path))
    check_size(member.file_size, source_name(path))
    return archive.open(member)


def _read(opened: Callable[[], IO[bytes]], path: str) -> bytes | str:
    try:
        with opened() as file:
            return contents(file, source_name(path))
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
    if isinstance(error, zipfile.BadZipFile):
        cause = f"the zip archive is damaged or cut short ({cause})"
    return FormatError(f"cannot be read: {source_name(cause)}", place=source_name(path))


def _fail(error: SparseLifeError) -> bytes:
    raise error
