"""SPARSELIFE_PATH: the user's own folders and zip archives, searched by the names of files."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from sparselife.errors import SparseLifeError, warn
from sparselife.support.folders import File, files_at

VARIABLE = "SPARSELIFE_PATH"


def locations() -> list[str]:
    entries = os.environ.get(VARIABLE, "").split(os.pathsep)
    return [os.path.expanduser(entry) for entry in entries if entry]


def find(rank: Callable[[str], int | None]) -> File | None:
    """The best file of the first location that has any.

    `rank` takes a file's name, and gives None if it will not do, 0 if none could be better, and
    more for a worse one. Of equals, the first wins. A folder or archive on the way that cannot be
    listed is an error, since it may hold the file that is meant.
    """
    for location in locations():
        best: tuple[int, File] | None = None
        for file in _files(location):
            place = rank(file.name)
            if place is not None and (best is None or place < best[0]):
                best = place, file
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
            if not file.listed:
                file.read()  # which raises the cause
            yield file
    except FileNotFoundError:  # it holds nothing, but may be a slip of the user's
        message = f"{location!r}, on {VARIABLE}, does not exist"
        warn(message)
    except TimeoutError:  # from a signal handler, not from the file
        raise
    except (OSError, SparseLifeError) as error:
        cause = f"{location!r}: {error.strerror}" if isinstance(error, OSError) else error
        raise SparseLifeError(
            f"part of {VARIABLE} cannot be searched: {cause}; mend it, or take it off the path"
        ) from None
