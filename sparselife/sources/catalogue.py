"""The catalogue: classic patterns by name, one RLE file each in `patterns/`.

A file has `#N` with the common name, `#O` with the discoverer if known, and a `#C` line that
describes it. A still life, oscillator or spaceship then has `#C apgcode: ...`, and a gun's
description starts with "Gun".
"""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import attrs

from sparselife.errors import SparseLifeError
from sparselife.formats.apgcode import decode
from sparselife.geometry import transformed
from sparselife.pattern import Pattern, pattern_of
from sparselife.rule import CONWAY, Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.sources import collections
from sparselife.sources.common_objects import COMMON_OBJECTS
from sparselife.step import step
from sparselife.support.folders import File

_GUN_PREFIX = "Gun "
_MOST_SUGGESTIONS = 3
_LONGEST_NAME = 60  # an unknown name is cut to this before it is quoted or compared
_SHORTEST_FRAGMENT = 3

# Other names in common use. A file's stem and its #N name need no entry.
ALIASES = {
    "aircraft-carrier": ("carrier",),
    "eater-1": ("eater", "fishhook"),
    "eater-5": ("tub-with-tail eater", "TWIT"),
    "figure-eight": ("figure 8",),
    "gosper-glider-gun": ("Gosper gun", "glider gun", "Gosper's glider gun", "Gosper's gun"),
    "half-bakery": ("bi-loaf",),
    "highlife-replicator": ("replicator",),
    "hwss": ("heavyweight",),
    "integral-sign": ("integral",),
    "koks-galaxy": ("galaxy",),
    "lwss": ("lightweight",),
    "mwss": ("middleweight",),
    "p8-bouncer": ("p8 reflector",),
    "period-46-glider-gun": ("new gun", "p46 gun", "period 46 gun"),
    "puffer-train": ("puffer 2",),
    "ship-tie": ("half fleet",),
    "simkin-glider-gun": ("Simkin gun",),
    "spacefiller": ("Max",),
}


@attrs.frozen
class Entry:
    """What a file says about itself above its cells."""

    path: Path
    title: str
    author: str | None
    description: str
    apgcode: str | None
    rule: Rule

    @property
    def stem(self) -> str:
        return self.path.stem


class _Object(NamedTuple):
    title: str
    apgcode: str
    rule: Rule


def names() -> list[str]:
    """The names of the catalogue's patterns, sorted."""
    return [entry.stem for entry in entries()]


def file_named(name: str) -> File | None:
    """The file of a pattern of the catalogue. A common object that has none is given one."""
    key = key_of(name)
    if entry := _by_key().get(key):
        return File(str(entry.path), entry.path.read_bytes, member=False, on_disk=str(entry.path))
    for code, title in COMMON_OBJECTS.items():
        if key_of(title) == key:
            return File(title, lambda: f"#N {title}\n{code}", member=False)  # noqa: B023
    return None


def unknown(name: str, elsewhere: str = "", stems: Iterable[str] = ()) -> SparseLifeError:
    """The error for a name that is neither in the catalogue nor among these other stems."""
    name = name[:_LONGEST_NAME]
    if suggestions := _suggestions(key_of(name), stems):
        hint = f"did you mean {' or '.join(map(repr, suggestions))}?"
    else:
        hint = "`sparselife list` or names() shows them all"
    return SparseLifeError(f"no pattern in the catalogue{elsewhere} is named {name!r}; {hint}")


def common_name(apgcode: str, rule: Rule) -> str | None:
    """The name of the known object that has this apgcode and works the same in this rule.

    The rule's grid and marks do not matter.
    """
    rule = (rule.base or rule).with_grid(UNBOUNDED)
    kind, _, columns = apgcode.partition("_")
    for entry in _objects_by_class().get(kind, ()):
        period = 1 if kind.startswith("xs") else int(kind[2:])
        # A rule with other symmetries may take its code from another phase or orientation.
        recoded = rule.symmetries != entry.rule.symmetries
        same = columns in _encodings(entry, period) if recoded else apgcode == entry.apgcode
        if same and evolves_alike(Pattern(decode(columns), entry.rule), rule, period):
            return entry.title
    return None


def evolves_alike(pattern: Pattern, rule: Rule, generations: int) -> bool:
    """Whether the next generations under this rule are those under the pattern's own."""
    if rule == pattern.rule:
        return True
    if not rule.has_table or rule.transitions.backgrounds != (pattern.background,):
        return False
    pairs = pairwise(islice(pattern.generations(), generations + 1))
    return all(step(before.cells, rule) == after.cells for before, after in pairs)


def guns() -> list[Pattern]:
    """The catalogue's guns, which have no apgcode to be known by."""
    paths = (entry.path for entry in entries() if entry.description.startswith(_GUN_PREFIX))
    return [pattern_of(collections.read(path)) for path in paths]


@cache
def entries() -> tuple[Entry, ...]:
    """Every entry, sorted by stem."""
    # A wheel carries the folder inside the package; a clone has it alongside.
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "patterns", package.parent / "patterns"):
        if paths := sorted(folder.glob("*.rle"), key=lambda path: path.stem):
            return tuple(map(_read_entry, paths))
    raise SparseLifeError(f"the catalogue is missing from {package}; reinstall sparselife")


def _read_entry(path: Path) -> Entry:
    """Read the heading alone, which is far quicker than loading every pattern."""
    heading: dict[str, str] = {}
    for line in path.read_text(encoding="utf-8", errors="replace").splitlines():
        for label in ("#N ", "#O ", "#C apgcode: ", "#C ", "x = "):
            if line.startswith(label):
                heading.setdefault(label, line.removeprefix(label))
                break
    return Entry(
        path,
        title=heading.get("#N ", path.stem),
        author=heading.get("#O "),
        description=heading.get("#C ", ""),
        apgcode=heading.get("#C apgcode: "),
        rule=Rule.parse(heading["x = "].partition("rule = ")[2]),
    )


@cache
def _objects_by_class() -> dict[str, list[_Object]]:
    """Whatever has an apgcode, by the part before its underscore. The files come first."""
    known = [_Object(e.title, e.apgcode, e.rule) for e in entries() if e.apgcode]
    known += [_Object(title, code, CONWAY) for code, title in COMMON_OBJECTS.items()]
    objects = defaultdict(list)
    for entry in known:
        objects[entry.apgcode.partition("_")[0]].append(entry)
    return objects


@cache
def _encodings(entry: _Object, period: int) -> set[str | None]:
    from sparselife.objects.codes import encode

    pattern = Pattern(decode(entry.apgcode.partition("_")[2]), entry.rule)
    return {
        encode(transformed(phase.cells, symmetry))
        for phase in islice(pattern.generations(), period)
        for symmetry in entry.rule.symmetries
    }


@cache
def _by_key() -> dict[str, Entry]:
    return {
        key_of(name): entry
        for entry in entries()
        for name in (entry.stem, entry.title, *ALIASES.get(entry.stem, ()))
    }


def key_of(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _suggestions(key: str, stems: Iterable[str]) -> list[str]:
    """Names that have this as a word, that it misspells or that hold it; the catalogue's first."""
    known = {name: entry.stem for name, entry in _by_key().items()}
    for stem in [*COMMON_OBJECTS.values(), *stems]:
        known.setdefault(key_of(stem), stem)
    by_word = [name for name, stem in known.items() if key in stem.split("-")]
    misspelt = get_close_matches(key, known, _MOST_SUGGESTIONS, cutoff=0.72)
    longer = [name for name in known if key in name] if len(key) >= _SHORTEST_FRAGMENT else []
    found = by_word + misspelt + longer if key else []
    return list(dict.fromkeys(known[name] for name in found))[:_MOST_SUGGESTIONS]
