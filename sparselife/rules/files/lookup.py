"""Where the file of a named rule is looked for."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

from sparselife.errors import RuleError
from sparselife.rules.files.reading import NAME, NoTransitions, contents_of, read
from sparselife.rules.transitions import Transitions
from sparselife.support.reading import source_name

SUFFIX = ".rule"
_APPLICATIONS = ("/usr/local/share", "/usr/share", "/Applications", "~/Applications")
Found = tuple[str, bytes | str]  # a file's path and contents


def find(name: str) -> Transitions | None:
    """The rule of this name on SPARSELIFE_PATH, or else in Golly's folders."""
    if wanted := file_name(name):
        for found in _installed(wanted):
            with suppress(NoTransitions):
                return read_found(found)
    return None


def file_name(name: str) -> str | None:
    """The file that a rule of this name would be in. As in Golly, a slash becomes `_`."""
    name = name.replace("/", "_").replace("\\", "_")
    return name + SUFFIX if NAME.fullmatch(name) else None


def read_found(found: Found) -> Transitions:
    path, data = found
    return read(data, source_name(path), os.path.basename(path)[: -len(SUFFIX)])


def places() -> str:
    """Where `find` looks, for a message."""
    from sparselife.support import search_path

    path = ", ".join(map(source_name, search_path.locations())) or "not set"
    golly = ", ".join(map(source_name, filter(os.path.isdir, _golly_folders()))) or "none found"
    return f"on {search_path.VARIABLE} ({path}) or in Golly's folders ({golly})"


def in_folder(folder: str, wanted: str) -> Found | None:
    path = os.path.join(folder, wanted)
    try:
        return (path, contents_of(path)) if os.path.isfile(path) else None
    except TimeoutError:  # from a signal handler, not from the file
        raise
    except OSError as error:
        raise RuleError(f"{source_name(path)}: cannot be read: {error.strerror}") from None


def _installed(wanted: str) -> Iterator[Found]:
    """Capitals only decide between files, since on Windows and macOS they never mattered."""

    def rank(name: str) -> int | None:
        return int(name != wanted) if name.lower() == wanted.lower() else None

    if os.environ.get("SPARSELIFE_PATH"):  # else spare the import of zipfile
        from sparselife.support import search_path

        if file := search_path.find(rank):
            yield file.path, file.read()
    for folder in _golly_folders():
        names = [name for name in _names_in(folder) if rank(name) is not None]
        if names and (found := in_folder(folder, wanted if wanted in names else min(names))):
            yield found


def _names_in(folder: str) -> list[str]:
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
        return os.listdir(folder)
    return []


def _golly_folders() -> list[str]:
    """The user's own rules, which Golly prefers, and then those that come with it."""
    own = {
        "win32": os.path.join(os.environ.get("APPDATA", "~"), "Golly"),
        "darwin": "~/Library/Application Support/Golly",
    }.get(sys.platform, "~/.golly")
    return [os.path.join(os.path.expanduser(own), "Rules"), *supplied_folders()]


def supplied_folders() -> list[str]:
    """Where the rules that come with Golly may be: beside its program, or where it is installed."""
    homes = []
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for program in ("golly", "bgolly", "Golly.exe"):
            if os.path.isfile(path := os.path.join(folder, program)):
                home = os.path.dirname(os.path.realpath(path))
                homes += [home, os.path.join(os.path.dirname(home), "share", "golly")]
    for folder in _APPLICATIONS:
        names = sorted(_names_in(os.path.expanduser(folder)), reverse=True)  # the newest first
        for name in (name for name in names if name.lower().startswith("golly")):
            home = os.path.join(os.path.expanduser(folder), name)
            homes += [home, os.path.join(home, "Contents", "Resources")]
    return list(dict.fromkeys(os.path.join(home, "Rules") for home in homes))
