"""The result of a soup search, and its checkpoint file."""

from __future__ import annotations

import json
import os
from collections import Counter
from typing import Any

import attrs

from sparselife.analysis.ash import commonest_first
from sparselife.errors import FormatError
from sparselife.formats.atomic import atomic_write
from sparselife.rule import Rule

SAMPLES_KEPT = 10

_FORMAT, _VERSION = "sparselife search", 1


@attrs.frozen(repr=False)
class Haul:
    """What a search found in `soups` soups.

    `census` counts objects by apgcode, commonest first. `samples` gives, for each apgcode, the
    seeds of the first ten soups that hold it, and `unsettled` the seeds of the soups that grew or
    did not settle. `soup(16, 16, seed=seed, rule=rule)` rebuilds any of them.
    """

    soups: int
    census: dict[str, int] = attrs.field(hash=False)
    samples: dict[str, list[str]] = attrs.field(hash=False)
    unsettled: list[str] = attrs.field(hash=False)

    def __repr__(self) -> str:
        return (
            f"<Haul: {self.soups:,} soups, {sum(self.census.values()):,} objects of "
            f"{len(self.census):,} kinds, {len(self.unsettled):,} unsettled>"
        )


@attrs.define
class Tally:
    """A haul in the making, of consecutive soups."""

    soups: int = 0
    census: Counter[str] = attrs.Factory(Counter)
    samples: dict[str, list[str]] = attrs.Factory(dict)
    unsettled: list[str] = attrs.Factory(list)

    def add_soup(self, seed: str, codes: list[str] | None) -> None:
        self.soups += 1
        if codes is None:
            self.unsettled.append(seed)
            return
        self.census.update(codes)
        for code in set(codes):
            if len(seeds := self.samples.setdefault(code, [])) < SAMPLES_KEPT:
                seeds.append(seed)

    def extend(self, later: Tally) -> None:
        self.soups += later.soups
        self.census.update(later.census)
        self.unsettled += later.unsettled
        for code, seeds in later.samples.items():
            self.samples[code] = (self.samples.get(code, []) + seeds)[:SAMPLES_KEPT]

    def haul(self) -> Haul:
        census = commonest_first(self.census)
        samples = {code: list(self.samples[code]) for code in census}
        return Haul(self.soups, census, samples, list(self.unsettled))


def as_json(haul: Haul, seed: str, rule: Rule) -> str:
    heading = {"format": _FORMAT, "version": _VERSION, "seed": seed, "rule": str(rule)}
    return json.dumps(heading | attrs.asdict(haul, recurse=False), indent=1)


def save_checkpoint(path: str | os.PathLike[str], tally: Tally, seed: str, rule: Rule) -> None:
    with atomic_write(path) as file:
        file.write(as_json(tally.haul(), seed, rule).encode() + b"\n")


def load_checkpoint(path: str | os.PathLike[str], seed: str, rule: Rule) -> Tally:
    """The search so far: nothing, if there is no such file yet."""
    stored = read_checkpoint(path)
    if stored is None:
        return Tally()
    stored_seed, stored_rule, tally = stored
    if (stored_seed, stored_rule) != (seed, rule):
        raise FormatError(
            f"{os.fspath(path)}: this checkpoint is of a search with seed {stored_seed[:60]!r} and "
            f"rule {stored_rule}, not seed {seed[:60]!r} and rule {rule}; choose another file"
        )
    return tally


def read_checkpoint(path: str | os.PathLike[str]) -> tuple[str, Rule, Tally] | None:
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        raise FormatError(f"{os.fspath(path)}: a checkpoint must be a file, not a pipe or device")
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
        raise FormatError(f"{os.fspath(path)}: not a usable search checkpoint: {error}") from None


def _parse(data: Any) -> tuple[str, Rule, Tally]:
    if not isinstance(data, dict) or data.get("format") != _FORMAT:
        raise ValueError(f'it lacks "format": "{_FORMAT}"')
    if not _is_count(data.get("version")) or data["version"] != _VERSION:
        version = f"{data.get('version')!r:.20}"
        raise ValueError(f"its version is {version}, and this sparselife reads version {_VERSION}")
    census, samples = data.get("census"), data.get("samples")
    checks = {
        "seed": isinstance(data.get("seed"), str),
        "rule": isinstance(data.get("rule"), str),
        "soups": _is_count(data.get("soups")),
        "census": isinstance(census, dict) and all(map(_is_count, census.values())),
        "samples": isinstance(samples, dict) and all(map(_is_seeds, samples.values())),
        "unsettled": _is_seeds(data.get("unsettled")),
    }
    for field, sound in checks.items():
        if not sound:
            raise ValueError(f'"{field}" is missing or damaged')
    tally = Tally(data["soups"], Counter(data["census"]), data["samples"], data["unsettled"])
    _check_consistent(tally, data["seed"])
    return data["seed"], Rule.parse(data["rule"]), tally


def _check_consistent(tally: Tally, seed: str) -> None:
    if tally.census.keys() != tally.samples.keys():
        raise ValueError('"census" and "samples" list different objects')
    for code, seeds in tally.samples.items():
        if not 0 < len(seeds) <= min(tally.census[code], SAMPLES_KEPT):
            raise ValueError(f"the samples of {code!r:.60} do not fit its count")
    for seeds in (tally.unsettled, *tally.samples.values()):
        for soup in seeds:
            number = soup[len(seed) :]
            if not (soup.startswith(seed) and number.isdecimal() and int(number) < tally.soups):
                raise ValueError(f"{soup!r:.60} is not one of its {tally.soups:,} soups")


def _is_count(value: object) -> bool:
    return type(value) is int and value >= 0


def _is_seeds(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(seed, str) for seed in value)
