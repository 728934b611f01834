"""What a pattern is: still life, oscillator, spaceship or gun."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise
from math import gcd
from typing import NamedTuple

import attrs

from sparselife import catalog
from sparselife.analysis import codes
from sparselife.analysis.guns import is_gun
from sparselife.engines import create_engine
from sparselife.engines.base import Engine
from sparselife.engines.recurrence import Recurrence
from sparselife.geometry import Box, Cell, Cells, normalized, transformed, translated
from sparselife.limits import integer
from sparselife.pattern import Pattern, require_pattern
from sparselife.rule import Rule

# A pattern that outgrows this is taken to be exploding, which would make the wait endless.
_MOST_GROWTH, _MOST_NEW_CELLS = 10, 20_000
_GUN_PROOFS = 8  # attempts, each at a generation that holds the whole first one
_FATE_STRIDE = 60  # generations between looks for a cycle that leaves the first one out
_MOST_SUSPECTS = 8


class Kind(StrEnum):
    """The kinds of pattern that `identify` tells apart. Each equals its own text."""

    EMPTY = "empty"
    STILL_LIFE = "still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    GUN = "gun"
    UNKNOWN = "unknown"


@attrs.frozen
class Identity:
    """What `identify` found. A field that does not apply is None.

    `displacement` is the signed (dx, dy) of one period, `speed` reads like "c/4 diagonal", and
    `heat` is the mean number of cells that change in a generation.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None


class Repeat(NamedTuple):
    period: int
    displacement: Cell
    fires: bool = False


def identify(pattern: Pattern, *, limit: int = 10_000) -> Identity:
    """Say what a pattern is as it stands, looking at periods up to `limit`.

    A pattern that only turns into something later is `unknown`. On a bounded grid, the period is
    that of the whole board.
    """
    cells, rule = require_pattern(pattern).cells, pattern.rule
    repeat = find_repeat(cells, rule, integer(limit, "limit", minimum=0))
    if repeat is None:
        return Identity(Kind.UNKNOWN if cells else Kind.EMPTY)
    period, displacement, fires = repeat
    if fires:
        return Identity(Kind.GUN, period, displacement, name=_gun_name(cells, rule, period))
    moves = displacement != (0, 0)
    kind = Kind.SPACESHIP if moves else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE
    changes = sum(len(a ^ b) for a, b in pairwise(phases_of(cells, rule, period + 1)))
    apgcode = None
    if not rule._grid.bounded:
        phases = phases_of(cells, rule, period)
        apgcode = codes.apgcode_of(codes.class_of(period, len(cells), moves), phases, rule)
    speed = _speed(period, displacement) if moves else None
    name = catalog.common_name(apgcode, rule) if apgcode else None
    return Identity(kind, period, displacement, speed, apgcode, name, changes / period)


def phases_of(cells: Cells, rule: Rule, count: int) -> Iterator[Cells]:
    world = create_engine("auto", cells, rule)
    for _ in range(count):
        yield world.cells()
        world.run(1)


def find_repeat(cells: Cells, rule: Rule, limit: int) -> Repeat | None:
    world = create_engine("auto", cells, rule)
    start = world.bounds()
    if start is None:
        return None
    proofs = 0 if rule._grid.bounded else _GUN_PROOFS
    sample, fate = _Sample(cells), Recurrence(world, _FATE_STRIDE, may_move=False)
    for generation in range(1, limit + 1):
        world.run(1)
        population = world.population()
        if not 0 < population <= _MOST_GROWTH * len(cells) + _MOST_NEW_CELLS:
            return None
        if population == len(cells):
            if (displacement := _displacement(world, cells, start, rule)) is not None:
                return Repeat(generation, displacement)
        elif population > len(cells) and proofs and sample.all_alive_in(world):
            proofs -= 1
            if is_gun(cells, world.cells() - cells, generation, rule, limit):
                return Repeat(generation, (0, 0), fires=True)
        fate.sample()
        if fate.cycle:  # and the first generation is not part of it
            return None
    return None


def _displacement(world: Engine, cells: Cells, start: Box, rule: Rule) -> Cell | None:
    box = world.bounds()
    if box is None or (box.width, box.height) != (start.width, start.height):
        return None
    dx, dy = box.x - start.x, box.y - start.y
    if rule._grid.bounded and (dx or dy):
        return None
    return (dx, dy) if world.cells() == translated(cells, dx, dy) else None


class _Sample:
    """Tests whether some cells are all alive, looking first at those that lately were not."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._suspects: list[Box] = []

    def all_alive_in(self, world: Engine) -> bool:
        if not all(world.cells(box) for box in self._suspects):
            return False
        missing = self._cells - world.cells()
        if missing:
            self._suspects = [Box(*min(missing), 1, 1), *self._suspects[:_MOST_SUSPECTS]]
        return not missing


def _speed(period: int, displacement: Cell) -> str:
    common = gcd(period, *displacement)
    short, long = sorted(abs(distance) // common for distance in displacement)
    time = f"/{period // common}" if period > common else ""
    if 0 < short < long:
        return f"({long},{short})c{time}"
    return f"{long if long > 1 else ''}c{time} {'diagonal' if short else 'orthogonal'}"


def _gun_name(cells: Cells, rule: Rule, period: int) -> str | None:
    """The catalogue's gun of which this is some generation, in some orientation."""
    for gun in catalog.guns():
        repeat = find_repeat(gun.cells, rule, period) if gun.rule == rule else None
        if repeat is None or repeat.period != period:
            continue
        shapes = {normalized(transformed(cells, turn)) for turn in codes.symmetries_of(rule)}
        world, most = create_engine("auto", gun.cells, rule), len(cells) + len(gun)
        while (population := world.population()) <= most:
            if population == len(cells) and normalized(world.cells()) in shapes:
                return gun.name
            world.run(1)
    return None
