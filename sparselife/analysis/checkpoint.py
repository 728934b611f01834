"""The JSON file in which a soup search is saved, and from which it resumes."""

from __future__ import annotations

import json
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import attrs

from sparselife.analysis.haul import LONGEST_KEPT, SAMPLES_KEPT, Search, Tally
from sparselife.cells.document import Document
from sparselife.errors import FormatError, SparseLifeError
from sparselife.formats.apgcode import decode
from sparselife.geometry import normalized
from sparselife.objects.budget import THOROUGH, Effort
from sparselife.objects.codes import census_code
from sparselife.objects.orbits import orbit_of
from sparselife.rule import Rule
from sparselife.sources.symmetries import ASYMMETRIC, checked_symmetry
from sparselife.support.atomic import atomic_write, check_destination
from sparselife.support.locks import try_lock

_FORMAT, _VERSION = "sparselife search", 2
_LONGEST_FILE_NAME = 255  # bytes
_CODE = re.compile(r"x(?:s[0-9]+|[pq](?P<period>[0-9]{1,9}))_(?P<cells>(?:y[0-9a-z]|[0-9a-xz])+)")


def as_json(tally: Tally, search: Search) -> str:
    heading = {"format": _FORMAT, "version": _VERSION}
    settings = search._asdict() | {"rule": str(search.rule)}
    found = attrs.asdict(tally.haul(), recurse=False, filter=attrs.filters.exclude("longest"))
    longest = {"longest_from": tally.longest_from, "longest": tally.longest}
    return json.dumps(heading | settings | found | longest, indent=1)


@contextmanager
def claim_checkpoint(path: str | os.PathLike[str]) -> Iterator[None]:
    """Keep other searches off a checkpoint, which each would overwrite with its own count."""
    _refuse_stream(path)
    check_destination(path)
    # Every save replaces the checkpoint, so the lock has to be on another file.
    folder, name = os.path.split(os.path.realpath(path))
    while len(os.fsencode(lock := f".{name}.lock")) > _LONGEST_FILE_NAME:
        name = name[1:]
    with try_lock(os.path.join(folder, lock)) as held:
        if not held:
            raise SparseLifeError(
                "another search is using this checkpoint; let it end, or choose another file",
                place=str(path),
            )
        yield


def save_checkpoint(path: str | os.PathLike[str], tally: Tally, search: Search) -> None:
    with atomic_write(path) as file:
        file.write(as_json(tally, search).encode() + b"\n")


def load_checkpoint(path: str | os.PathLike[str], search: Search) -> Tally:
    """The search so far: nothing, if there is no such file yet."""
    stored, tally = read_checkpoint(path) or (search, Tally())
    if stored != search:
        raise FormatError(
            f"this checkpoint is of a search with {stored}, not {search}; choose another file",
            place=str(path),
        )
    return _recoded(tally, search) if search.rule.is_hexagonal else tally


def _recoded(tally: Tally, search: Search) -> Tally:
    """Merge the codes of one object: 0.1.0 gave a hexagonal one as many as three."""
    census: Counter[str] = Counter()
    soups: dict[str, set[str]] = defaultdict(set)
    for stored, count in tally.census.items():
        code = _canonical(stored, search.rule)
        census[code] += count
        soups[code].update(tally.samples[stored])
    samples = {
        code: tuple(sorted(seeds, key=search.number_of)[:SAMPLES_KEPT])
        for code, seeds in soups.items()
    }
    return attrs.evolve(tally, census=census, samples=samples)


def _canonical(code: str, rule: Rule) -> str:
    """The census code of the object that `code` shows, however turned; itself if it shows none."""
    parts = _CODE.fullmatch(code)
    if not parts or not (cells := decode(parts["cells"])):
        return code
    effort = Effort(int(parts["period"] or 1), 2 * THOROUGH.cell_steps)
    orbit = orbit_of(Document(normalized(cells), rule), effort)
    return code if orbit is None else census_code(orbit)


def _refuse_stream(path: str | os.PathLike[str]) -> None:
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise FormatError("a checkpoint must be a file, not a pipe or device", place=str(path))


def read_checkpoint(path: str | os.PathLike[str]) -> tuple[Search, Tally] | None:
    _refuse_stream(path)
    try:
        with open(path, "rb") as file:
            content = file.read()
    except FileNotFoundError:
        return None
    if not content:  # as made by mktemp or touch
        return None
    try:
        return _parse(json.loads(content))
    except (ValueError, RecursionError) as error:
        raise FormatError(f"not a usable search checkpoint: {error}", place=str(path)) from None


def _parse(data: Any) -> tuple[Search, Tally]:
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise ValueError(f'it lacks "format": "{_FORMAT}"')
    version: Any = data.get("version")
    if not _is_count(version) or not 1 <= version <= _VERSION:
        raise ValueError(
            f"its version is {version!r:.20}, and this sparselife reads versions 1 to {_VERSION}"
        )
    if version == 1:
        data = data | {"symmetry": ASYMMETRIC, "longest_from": data.get("soups"), "longest": []}
    census, samples, longest = data.get("census"), data.get("samples"), data.get("longest")
    checks = {
        "seed": isinstance(data.get("seed"), str),
        "rule": isinstance(data.get("rule"), str),
        "symmetry": isinstance(data.get("symmetry"), str),
        "soups": _is_count(data.get("soups")),
        "census": isinstance(census, dict) and all(map(_is_count, census.values())),
        "samples": isinstance(samples, dict) and all(map(_is_seeds, samples.values())),
        "unsettled": _is_seeds(data.get("unsettled")),
        "longest_from": _is_count(data.get("longest_from")),
        "longest": isinstance(longest, list) and all(map(_is_lifespan, longest)),
    }
    for field, sound in checks.items():
        if not sound:
            raise ValueError(f'"{field}" is missing or damaged')
    samples = {code: tuple(seeds) for code, seeds in data["samples"].items()}
    unsettled, longest = tuple(data["unsettled"]), tuple(map(tuple, data["longest"]))
    tally = Tally(data["soups"], data["census"], samples, unsettled, longest, data["longest_from"])
    rule = Rule.parse(data["rule"])
    search = Search(data["seed"], rule, checked_symmetry(data["symmetry"], rule))
    _check_consistent(tally, search.seed)
    _check_longest(tally, search)
    return search, tally


def _check_consistent(tally: Tally, seed: str) -> None:
    if tally.census.keys() != tally.samples.keys():
        raise ValueError('"census" and "samples" list different objects')
    for code, seeds in tally.samples.items():
        if not 0 < len(seeds) <= min(tally.census[code], SAMPLES_KEPT):
            raise ValueError(f"the samples of {code!r:.60} do not fit its count")
    for seeds in (tally.unsettled, tuple(dict(tally.longest)), *tally.samples.values()):
        for soup in seeds:
            number = soup[len(seed) :]
            if not (soup.startswith(seed) and number.isdecimal() and int(number) < tally.soups):
                raise ValueError(f"{soup!r:.60} is not one of its {tally.soups:,} soups")


def _check_longest(tally: Tally, search: Search) -> None:
    """It must hold ten of the soups that it covers, or all that settled, in order."""
    covered = range(tally.longest_from, tally.soups)
    unsettled = {number for number in map(search.number_of, tally.unsettled) if number in covered}
    ranks = [(-lifespan, search.number_of(soup)) for soup, lifespan in tally.longest]
    listed = {number for _, number in ranks if number in covered} - unsettled
    due = min(tally.soups - tally.longest_from - len(unsettled), LONGEST_KEPT)
    if not (len(ranks) == len(listed) == due and ranks == sorted(ranks)):
        raise ValueError('"longest" does not fit its soups')


def _is_lifespan(value: object) -> bool:
    return (
        isinstance(value, list) and len(value) == 2 and _is_seeds(value[:1]) and _is_count(value[1])
    )


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_seeds(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(seed, str) for seed in value)
