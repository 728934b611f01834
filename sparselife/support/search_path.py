"""SPARSELIFE_PATH: the user's own folders and zip archives, searched by the names of files."""

import os
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress

from sparselife.errors import SparseLifeError, SparseLifeWarning
from sparselife.support.folders import File, files_at

VARIABLE = "SPARSELIFE_PATH"


def locations() -> list[str]:
    entries = os.environ.get(VARIABLE, "").split(os.pathsep)
    return [os.path.expanduser(entry) for entry in entries if entry]


def find(rank: Callable[[str], int | None]) -> File | None:
    """The best file of the first location that has any, already read.

    `rank` takes a file's name, and gives None if it will not do, 0 if none could be better, and
    more for a worse one. Of equals, the first wins.
    """
    for location in locations():
        best: tuple[int, File] | None = None
        for file in _files(location):
            place = rank(file.name)
            if place is not None and (best is None or place < best[0]):
                best = place, file.kept()
                if place == 0:
                    break
        if best:
            return best[1]
    return None


def file_names() -> Iterator[str]:
    """The name of every file on the path. What cannot be listed is left for `find` to tell of."""
    for location in locations():
        with suppress(OSError):
            yield from (file.name for file in files_at(location) if file.listed)


def _files(location: str) -> Iterator[File]:
    try:
        for file in files_at(location):
            if file.listed:
                yield file
                continue
            try:
                file.read()
            except SparseLifeError as error:
                _warn(str(error))
    except TimeoutError:  # from a signal handler, not from the file
        raise
    except OSError as error:
        _warn(f"{location!r}: {error.strerror}")


def _warn(cause: str) -> None:
    warnings.warn(f"part of {VARIABLE} is not searched: {cause}", SparseLifeWarning, stacklevel=2)
