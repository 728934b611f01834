"""What a pattern is: still life, oscillator, spaceship or gun."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from itertools import pairwise, product, starmap
from math import gcd, inf, lcm
from typing import NamedTuple

import attrs

from sparselife.analysis.infobox import Infobox, infobox_of
from sparselife.analysis.objects import codes
from sparselife.analysis.objects.ash import quick_ash
from sparselife.analysis.objects.circuits import is_circuit_without_period
from sparselife.analysis.objects.guns import is_gun
from sparselife.analysis.objects.walls import trailless
from sparselife.analysis.pickling import pickling_also
from sparselife.cells.components import INTERACTING, TOUCHING
from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.recurrence import Recurrence
from sparselife.engines import create_engine
from sparselife.engines.census import interacting_components
from sparselife.engines.contract import Engine
from sparselife.formats.apgcode import class_of
from sparselife.geometry import (
    Box,
    Cell,
    Contents,
    items_of,
    normalized,
    transformed,
    without,
)
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import (
    Rule,
)
from sparselife.rules.marked import INVESTIGATOR
from sparselife.sources import catalogue
from sparselife.support.limits import integer

# A pattern that outgrows this is taken to be exploding, which would make the wait endless.
_MOST_GROWTH, _MOST_NEW_CELLS = 10, 5_000
_MOST_NEW_CELLS_ON_A_BOARD = 70_000  # where filling the grid is no sign of exploding
_CIRCUIT_CHECK, _FIRST_ASH_CHECK = 32, 64  # generations
_GUN_PROOFS = 8  # attempts, each at a generation that holds the whole first one
_PERIODS_TO_CLEAR = 3  # after which a catalogued gun's first shot is an ordinary spaceship
_CYCLE_STRIDE = 60  # generations between looks for a cycle that leaves the first one out
_MOST_LATELY_MISSING = 8  # cells that a subset test remembers


class Kind(StrEnum):
    """The kinds of pattern that `identify` and `fate` tell apart. Each equals its own text."""

    EMPTY = "empty"
    STILL_LIFE = "still life"
    OSCILLATOR = "oscillator"
    SPACESHIP = "spaceship"
    GUN = "gun"
    UNKNOWN = "unknown"
    # Only `fate` gives these.
    ASH = "ash"
    PUFFER = "puffer"
    RAKE = "rake"
    LINEAR_GROWTH = "linear growth"
    QUADRATIC_GROWTH = "quadratic growth"


@attrs.frozen
class Identity:
    """What `identify` found. A field that does not apply is None.

    `displacement` is the signed (dx, dy) of one period, `speed` reads like "c/4 diagonal", and
    `heat` is the mean number of cells that change state in a generation. The properties are worked
    out when one is first read, and take no part in equality, hash or repr.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None

    __getstate__, __setstate__ = pickling_also("_pattern")

    @cached_property
    def _pattern(self) -> Pattern | None:
        return None  # `identify` sets it

    @cached_property
    def _infobox(self) -> Infobox:
        if self._pattern is None or self.period is None:
            return {}
        return infobox_of(self._pattern, self.period, self.kind is Kind.SPACESHIP)

    @property
    def rotor(self) -> Pattern | None:
        """The cells whose state changes, given in state 1."""
        return self._infobox.get("rotor")

    @property
    def stator(self) -> Pattern | None:
        """The cells that keep one state other than 0 in every phase."""
        return self._infobox.get("stator")

    @property
    def volatility(self) -> float | None:
        """The rotor's share of the cells of rotor and stator."""
        return self._infobox.get("volatility")

    @property
    def mod(self) -> int | None:
        """The generations until it first recurs, perhaps turned or mirrored."""
        return self._infobox.get("mod")

    @property
    def symmetry(self) -> str | None:
        """Catagolue's name for the symmetry of each phase, such as `D8_1`."""
        return self._infobox.get("symmetry")

    @property
    def min_rule(self) -> Rule | None:
        """The least isotropic rule in which it evolves the same."""
        return self._infobox.get("min_rule")

    @property
    def max_rule(self) -> Rule | None:
        """The greatest isotropic rule in which it evolves the same."""
        return self._infobox.get("max_rule")


class Repeat(NamedTuple):
    period: int
    displacement: Cell
    fires: bool = False


def identify(pattern: Pattern, *, limit: int = 10_000) -> Identity:
    """Say what a pattern is as it stands, looking at periods up to `limit`.

    A pattern that only turns into something later is `unknown`. On a bounded grid, the period is
    that of the whole board. Marks make no difference, and walls are in force.
    """
    pattern, limit = pattern_of(trailless(document_of(pattern))), integer(limit, "limit", minimum=0)
    return (_among_walls if pattern.rule.base else _identity)(pattern, limit)


def _among_walls(pattern: Pattern, limit: int) -> Identity:
    """Live cells that the special cells never disturb are whatever they would be alone."""
    found, live = _identity(pattern, limit), pattern.live()
    if found.period is None:  # a spaceship leaves the walls behind, so the whole never repeats
        alone = _identity(live, limit)
        return alone if _flies_clear(pattern, alone) else found
    if not _is_undisturbed(pattern, found.period):
        return found
    if found.kind is Kind.GUN:
        return attrs.evolve(found, name=_gun_name(live.cells, live.rule, found.period))
    return _identity(live, limit)


def _is_undisturbed(pattern: Pattern, generations: int) -> bool:
    """Whether for so long the live cells are those that they would be with no special cells."""
    runs = (
        phases_of(document_of(p).contents, p.rule, generations + 1)
        for p in (pattern, pattern.live())
    )
    return all(CellSet(a).in_states({1}).as_set() == b for a, b in zip(*runs, strict=True))


def _flies_clear(pattern: Pattern, ship: Identity) -> bool:
    """Whether the live cells are this spaceship, and never come within reach of a special cell."""
    if not (ship.kind is Kind.SPACESHIP and ship.period and ship.displacement):
        return False
    live, (dx, dy) = pattern.live(), ship.displacement

    def along_path(x: int, y: int) -> tuple[Cell, int]:
        """A cell as one near the origin, and a number of displacements from there."""
        periods = (x * dx + y * dy) // (dx * dx + dy * dy)
        return (x - periods * dx, y - periods * dy), periods

    earliest: dict[Cell, int] = {}
    for phase in phases_of(live.cells, live.rule, ship.period):
        for start, periods in starmap(along_path, phase):
            earliest[start] = min(periods, earliest.get(start, periods))
    for (x, y), state in (pattern - live).states.items():
        # A wall acts only on its neighbours. Other states may also share a neighbour with the ship.
        reach = TOUCHING if state == INVESTIGATOR.wall else INTERACTING
        near = product(range(x - reach, x + reach + 1), range(y - reach, y + reach + 1))
        if any(periods >= earliest.get(start, inf) for start, periods in starmap(along_path, near)):
            return False
    return _is_undisturbed(pattern, 2)  # special cells, whose period is 2, may breed by themselves


def _identity(pattern: Pattern, limit: int) -> Identity:
    cells, rule = document_of(pattern).contents, pattern.rule.after(pattern.generation)
    repeat = find_repeat(cells, rule, limit)
    if repeat is None:
        return Identity(Kind.UNKNOWN if cells else Kind.EMPTY)
    period, displacement, fires = repeat
    if fires:
        return Identity(Kind.GUN, period, displacement, name=_gun_name(cells, rule, period))
    moves = displacement != (0, 0)
    kind = Kind.SPACESHIP if moves else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE
    changes, apgcode = 0, None

    def phases() -> Iterator[Contents]:
        """Counting the changes on the way, since all of them may not fit in memory."""
        nonlocal changes
        for phase, following in pairwise(phases_of(cells, rule, period + 1)):
            changes += _changes(phase, following)
            yield phase

    if rule.grid.bounded or not rule.has_table:
        deque(phases(), maxlen=0)
    else:
        apgcode = codes.apgcode_of(class_of(period, len(cells), moves), phases(), rule)
    speed = speed_of(period, displacement) if moves else None
    name = catalogue.common_name(apgcode, rule) if apgcode else None
    identity = Identity(kind, period, displacement, speed, apgcode, name, changes / period)
    object.__setattr__(identity, "_pattern", pattern)
    return identity


def _changes(phase: Contents, following: Contents) -> int:
    """A count whose sum over a period is that of the cells which change state."""
    gone = without(phase, following)
    # As many cells leave state 0 as come to it, so those that come count twice.
    return 2 * len(gone) - sum(cell in following for cell in gone)


def phases_of(cells: Contents, rule: Rule, count: int) -> Iterator[Contents]:
    engine = create_engine(Document(cells, rule))
    for _ in range(count):
        yield engine.contents()
        engine.run(1)


def find_repeat(cells: Contents, rule: Rule, limit: int) -> Repeat | None:
    """How the cells come back within `limit` generations, alone or as a gun; None if they don't.

    `rule` is as `Rule.after` gives it for the cells. The background must come back too.
    """
    if not cells:
        return None
    engine = create_engine(Document(cells, rule))
    bounded = rule.grid.bounded
    box, subset, stride = engine.bounds(), _SubsetTest(cells), rule.background_period
    outline = _outline(box, not bounded)
    proofs = 0 if bounded else _GUN_PROOFS
    new_cells = _MOST_NEW_CELLS_ON_A_BOARD if bounded else _MOST_NEW_CELLS
    # One sees every generation that could be the first again, the other a cheap sample of all.
    of_first, of_any = Recurrence(may_move=not bounded), Recurrence(may_move=False)
    of_first.observe(0, len(cells), lambda: cells)
    for generation in range(stride, limit + 1, stride):
        engine.run(stride)
        population = engine.population()
        if not 0 < population <= _MOST_GROWTH * len(cells) + new_cells:
            return None
        if population == len(cells) and _outline(now := engine.bounds(), not bounded) == outline:
            # A circuit never changes its population or bounds, so a few cells are looked at first.
            differs = rule.states > 2 and now == box and not subset.all_in(engine)
            if not differs and (cycle := of_first.observe(generation, population, engine.contents)):
                return Repeat(cycle.period, cycle.displacement) if cycle.start == 0 else None
        elif population > len(cells) and proofs and subset.all_in(engine):
            if fires := is_gun(cells, generation, rule, limit):
                return Repeat(generation, (0, 0), fires=True)
            # After an undecided attempt, a proof could be of a multiple of the true period.
            proofs = 0 if fires is None else proofs - 1
        sampled = generation % _CYCLE_STRIDE == 0
        if sampled and of_any.observe(generation, population, engine.export):
            return None
        maybe_circuit = (
            generation == _CIRCUIT_CHECK and rule.states > 2 and population == len(cells)
        )
        if maybe_circuit and is_circuit_without_period(cells, rule, limit):
            return None
        due = generation >= _FIRST_ASH_CHECK and generation.bit_count() == 1
        if due and not bounded and _cannot_return(engine, rule):
            return None
    return None


def _cannot_return(engine: Engine, rule: Rule) -> bool:
    """Whether the cells are ash that drifts apart, or that would have repeated by now."""
    objects = quick_ash(interacting_components(engine.contents()), rule)
    if objects is None:
        return False
    orbits = {placed.orbit for placed in objects}
    drifting_apart = len({orbit.velocity for orbit in orbits}) > 1
    return drifting_apart or lcm(*(orbit.period for orbit in orbits)) <= engine.generation


def _outline(box: Box | None, may_move: bool) -> Box | None:
    """The bounds, without their position if the cells may move. A repeat has the same."""
    return Box(0, 0, box.width, box.height) if box and may_move else box


class _SubsetTest:
    """Tests whether some cells are all there, looking first at those that lately were not."""

    def __init__(self, cells: Contents) -> None:
        self._cells = cells
        self._lately_missing: list[Cell] = []

    def all_in(self, engine: Engine) -> bool:
        for cell in self._lately_missing:
            found = engine.contents(Box(*cell, 1, 1))
            if not (found and items_of(found) <= items_of(self._cells)):
                return False
        missing = without(self._cells, engine.contents())
        if missing:
            self._lately_missing = [min(missing), *self._lately_missing[:_MOST_LATELY_MISSING]]
        return not missing


def speed_of(period: int, displacement: Cell) -> str:
    common = gcd(period, *displacement)
    short, long = sorted(abs(distance) // common for distance in displacement)
    time = f"/{period // common}" if period > common else ""
    if 0 < short < long:
        return f"({long},{short})c{time}"
    return f"{long if long > 1 else ''}c{time} {'diagonal' if short else 'orthogonal'}"


def _gun_name(cells: Contents, rule: Rule, period: int) -> str | None:
    """The catalogue's gun of which this is some generation, in some orientation."""
    for gun in catalogue.guns():
        repeat = find_repeat(gun.cells, gun.rule, period)
        if repeat is None or repeat.period != period:
            continue
        if not catalogue.evolves_alike(gun, rule, _PERIODS_TO_CLEAR * period):
            continue
        shapes = {normalized(transformed(cells, turn)) for turn in rule.symmetries}
        engine, most = create_engine(Document(gun.cells, rule)), len(cells) + len(gun)
        while (population := engine.population()) <= most:
            if population == len(cells) and normalized(engine.cells()) in shapes:
                return gun.name
            engine.run(1)
    return None
