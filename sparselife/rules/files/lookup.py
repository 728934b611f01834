"""Where the file of a named rule is looked for."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from sparselife.errors import LimitError, RuleError
from sparselife.rules import notation
from sparselife.rules.files import NoTransitions, RuleFile, is_allowed
from sparselife.rules.neighbourhoods import BIT_AT
from sparselife.rules.transitions import Transitions
from sparselife.support.limits import MAX_RULE_BYTES
from sparselife.support.reading import source_name

_SUFFIX = ".rule"
# Golly's older files hold just one section, and count only where there is no `.rule` file.
_SECTIONS = {".table": "@TABLE", ".tree": "@TREE"}
_APPLICATIONS = ("/usr/local/share", "/usr/share", "/Applications", "~/Applications")


# A place to look in. It takes the name of a file, such as `Codd.rule`.
Place = Callable[[str], RuleFile | None]


def file_name(name: str) -> str | None:
    """The file that a rule of this name would be in. As in Golly, a slash becomes `_`."""
    name = name.replace("/", "_").replace("\\", "_")
    return name + _SUFFIX if is_allowed(name) else None


def _file_names(name: str) -> list[str]:
    first = file_name(name)
    stem = (first or "").removesuffix(_SUFFIX)
    return [stem + suffix for suffix in (_SUFFIX, *_SECTIONS)] if first else []


def at_path(path: str, data: bytes | str | None = None) -> RuleFile:
    """Read no more of the file than shows that it is too large."""
    if data is None:
        with open(path, "rb") as file:
            data = file.read(MAX_RULE_BYTES + 1)
    name, suffix = os.path.splitext(os.path.basename(path))
    headings = (f"@RULE {name}", section) if (section := _SECTIONS.get(suffix.lower())) else ()
    return RuleFile(name, source_name(path), data, headings=headings)


def in_folder(folder: str, wanted: str) -> RuleFile | None:
    path = os.path.join(folder, wanted)
    try:
        return at_path(path) if os.path.isfile(path) else None
    except TimeoutError:  # from a signal handler, not from the file
        raise
    except OSError as error:
        raise RuleError(f"cannot be read: {error.strerror}", place=source_name(path)) from None


def beside(path: object) -> list[Place]:
    """The folder of a pattern's file, if this is the path of one."""
    if not isinstance(path, str | os.PathLike):
        return []
    return [
        lambda wanted: in_folder(os.path.dirname(path), wanted) if os.path.isfile(path) else None
    ]


def nearby(name: str, places: Iterable[Place]) -> Transitions | None:
    """The rule of this name in the first of these places to have it."""
    files = (place(wanted) for place in places for wanted in _file_names(name))
    return _first(file for file in files if file and not _is_stand_in(file))


def _is_stand_in(file: RuleFile) -> bool:
    """Whether a file such as LifeHistory.rule only adds markers to the base of a built-in rule.

    Many collections hold some version of one, for programs that lack the rule. One that follows
    the cells in a pattern's own file was saved with them, and so is taken at its word.
    """
    marked = None
    try:
        marked = notation.parse(file.name).marked
        if not marked or file.line > 1:
            return False
        tree = _read(file).tree
    except (RuleError, LimitError):
        return marked is not None
    return tree.states <= marked.family.states and all(
        (tree.outcome(bool(seen & BIT_AT[at]) for at in tree.offsets) in marked.family.alive)
        == alive
        for seen, alive in enumerate(marked.base.stated_table)
    )


def installed(name: str) -> Transitions | None:
    """The rule of this name on SPARSELIFE_PATH, or else in Golly's folders."""
    return _first(file for wanted in _file_names(name) for file in _installed(wanted))


def where_installed() -> str:
    """Where `installed` looks, for a message."""
    from sparselife.support import search_path

    path = ", ".join(map(source_name, search_path.locations())) or "not set"
    golly = ", ".join(map(source_name, filter(os.path.isdir, _golly_folders()))) or "none found"
    return f"on {search_path.VARIABLE} ({path}), or in Golly's folders ({golly})"


def _read(file: RuleFile) -> Transitions:
    from sparselife.rules.files.reading import read  # most patterns never need it

    return read(file)


def _first(files: Iterable[RuleFile | None]) -> Transitions | None:
    for file in filter(None, files):
        with suppress(NoTransitions):
            return _read(file)
    return None


def _installed(wanted: str) -> Iterator[RuleFile | None]:
    """Capitals only decide between files, since on Windows and macOS they never mattered."""

    def rank(name: str) -> int | None:
        return int(name != wanted) if name.lower() == wanted.lower() else None

    if os.environ.get("SPARSELIFE_PATH"):  # or else spare the import of zipfile
        from sparselife.support import search_path

        if file := search_path.find(rank):
            yield at_path(file.path, file.read())
    for folder in _golly_folders():
        if names := [name for name in _names_in(folder) if rank(name) is not None]:
            yield in_folder(folder, wanted if wanted in names else min(names))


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
    return [os.path.join(os.path.expanduser(own), "Rules"), *_supplied_folders()]


def _supplied_folders() -> list[str]:
    """Beside a Golly on PATH, and then wherever one is usually installed, the newest first."""
    homes = []
    for folder in filter(os.path.isabs, os.get_exec_path()):
        for program in ("golly", "bgolly", "Golly.exe"):
            if os.path.isfile(path := os.path.join(folder, program)):
                home = os.path.dirname(os.path.realpath(path))
                homes += [home, os.path.join(os.path.dirname(home), "share", "golly")]
    for folder in map(os.path.expanduser, _APPLICATIONS):
        names = [name for name in _names_in(folder) if name.lower().startswith("golly")]
        for name in sorted(names, reverse=True):
            homes += [os.path.join(folder, name), os.path.join(folder, name, "Contents/Resources")]
    return list(dict.fromkeys(os.path.join(home, "Rules") for home in homes))
