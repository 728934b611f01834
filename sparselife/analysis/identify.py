"""What a pattern is: still life, oscillator, spaceship or gun."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from math import isqrt, lcm
from typing import Any, NamedTuple

import attrs

from sparselife.analysis import budget
from sparselife.analysis.budget import Budget
from sparselife.analysis.infobox import Facts, facts_of
from sparselife.analysis.objects.ash import quick_ash
from sparselife.analysis.objects.codes import apgcode_of
from sparselife.analysis.objects.guns import is_gun
from sparselife.analysis.objects.walls import flies_clear, is_undisturbed, trailless
from sparselife.analysis.periods import fingerprint, looks, speed_of
from sparselife.analysis.runs import Run, phases_of
from sparselife.cells.document import Document, live
from sparselife.cells.recurrence import Recurrence
from sparselife.engines.census import interacting_components
from sparselife.formats.apgcode import class_of
from sparselife.geometry import Box, Cell, Contents, items_of, normalized, transformed, without
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.sources import catalogue
from sparselife.support.limits import integer

_CIRCUIT_CHECK, _FIRST_ASH_CHECK = 32, 64  # generations
_GUN_PROOFS = 8  # attempts, each at a generation that has all the cells of the first
_PERIODS_TO_CLEAR = 3  # by then a catalogued gun has shown all that it does
_CYCLE_STRIDE = 60  # generations between looks for a cycle that does not include the first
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


@attrs.frozen(these={name: attrs.field() for name in Facts._fields}, init=False, slots=False)
class Infobox:
    """The facts of a periodic pattern, worked out when one is first read.

    Its fields give them as numbers and text, for tables and JSON. Pickles name this class.
    """

    def __init__(self, pattern: Pattern, period: int, moves: bool) -> None:
        vars(self)["_subject"] = pattern, period, moves

    def __reduce__(self) -> tuple[type[Infobox], Any]:
        return Infobox, self._subject

    @cached_property
    def facts(self) -> Facts:
        pattern, period, moves = self._subject
        return facts_of(document_of(pattern), period, moves)

    def __getattr__(self, name: str) -> Any:
        if name not in Facts._fields:
            raise AttributeError(name)
        fact = getattr(self.facts, name)
        if isinstance(fact, Document):
            return len(fact.contents)
        return str(fact) if isinstance(fact, Rule) else fact


@attrs.frozen
class Identity:
    """What `identify` found. A field that does not apply is None.

    `displacement` is the signed (dx, dy) of one period, `speed` reads like "c/4 diagonal", and
    `heat` is the mean number of cells that change state in a generation. The properties come from
    `infobox`, which works them out when one is first read, and is no part of equality or repr.
    """

    kind: Kind
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    infobox: Infobox | None = attrs.field(default=None, eq=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if pattern := state.pop("_pattern", None):  # as 0.2.0 stored the infobox
            state["infobox"] = Infobox(pattern, state["period"], state["kind"] is Kind.SPACESHIP)
        Identity.__init__(self, **state)

    @property
    def _facts(self) -> Facts:
        return self.infobox.facts if self.infobox else Facts()

    @property
    def rotor(self) -> Pattern | None:
        """The cells whose state changes, given in state 1."""
        return None if self._facts.rotor is None else pattern_of(self._facts.rotor)

    @property
    def stator(self) -> Pattern | None:
        """The cells that keep one state other than 0 in every phase."""
        return None if self._facts.stator is None else pattern_of(self._facts.stator)

    @property
    def volatility(self) -> float | None:
        """The rotor's share of the cells of rotor and stator."""
        return self._facts.volatility

    @property
    def mod(self) -> int | None:
        """The generations until it first recurs, perhaps turned or mirrored."""
        return self._facts.mod

    @property
    def symmetry(self) -> str | None:
        """Catagolue's name for the symmetry of each phase, such as `D8_1`."""
        return self._facts.symmetry

    @property
    def min_rule(self) -> Rule | None:
        """The least isotropic rule in which it evolves the same."""
        return self._facts.min_rule

    @property
    def max_rule(self) -> Rule | None:
        """The greatest isotropic rule in which it evolves the same."""
        return self._facts.max_rule


class Repeat(NamedTuple):
    period: int
    displacement: Cell
    fires: bool = False


def identify(pattern: Pattern, *, limit: int = 10_000, timeout: float | None = None) -> Identity:
    """Say what a pattern is as it stands, looking at periods up to `limit`.

    A pattern that only turns into something later is `unknown`. On a bounded grid, the period is
    that of the whole board. Marks make no difference, and walls are in force. After `timeout`
    seconds without an answer, LimitError.
    """
    start, limit = trailless(document_of(pattern)), integer(limit, "limit", minimum=0)
    with Budget(timeout, "the pattern was not identified"):
        return identity_of(start, limit)


def identity_of(start: Document, limit: int) -> Identity:
    """Of a `trailless` pattern. Live cells that no wall disturbs are what they would be alone."""
    found = _identity(start, limit)
    if not start.rule.base:
        return found
    if found.period is None:  # a spaceship leaves the walls behind, so the whole never repeats
        alone = _identity(live(start), limit)
        if alone.kind is Kind.SPACESHIP and alone.period and alone.displacement:
            return alone if flies_clear(start, alone.period, alone.displacement) else found
        return found
    if not is_undisturbed(start, found.period):
        return found
    if found.kind is Kind.GUN:
        return attrs.evolve(found, name=_gun_name(live(start), found.period))
    return _identity(live(start), limit)


def periodic_kind(period: int, shift: Cell) -> Kind:
    return Kind.SPACESHIP if shift != (0, 0) else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE


def _identity(start: Document, limit: int) -> Identity:
    cells, rule = start.contents, start.rule
    repeat = find_repeat(start, limit)
    if repeat is None:
        return Identity(Kind.UNKNOWN if cells else Kind.EMPTY)
    period, shift, fires = repeat
    if fires:
        return Identity(Kind.GUN, period, shift, name=_gun_name(start, period))
    kind, speed, moves = periodic_kind(period, shift), speed_of(period, shift), shift != (0, 0)
    changes, apgcode = 0, None

    def phases() -> Iterator[Contents]:
        """Counting the changes on the way, since all of them may not fit in memory."""
        nonlocal changes
        for phase, following in pairwise(phases_of(start, period + 1)):
            changes += _changes(phase, following)
            yield phase

    if rule.grid.bounded or not rule.has_table:
        deque(phases(), maxlen=0)
    else:
        apgcode = apgcode_of(class_of(period, len(cells), moves), phases(), rule)
    name = catalogue.common_name(apgcode, rule) if apgcode else None
    infobox = Infobox(pattern_of(start), period, moves)
    return Identity(kind, period, shift, speed, apgcode, name, changes / period, infobox)


def _changes(phase: Contents, following: Contents) -> int:
    """A count whose sum over a period is that of the cells which change state."""
    gone = without(phase, following)
    # As many cells leave state 0 as come to it, so those that come count twice.
    return 2 * len(gone) - sum(cell in following for cell in gone)


def find_repeat(start: Document, limit: int) -> Repeat | None:
    """How the cells and their background come back within `limit` generations, if they do."""
    cells, rule = start.contents, start.rule
    if not cells:
        return None
    run, bounded = Run(start), rule.grid.bounded
    box, subset, stride = run.bounds(), _SubsetTest(cells), rule.background_period
    outline, proofs = _outline(box, not bounded), 0 if bounded else _GUN_PROOFS
    room = budget.ROOM_ON_A_BOARD if bounded else budget.ROOM_TO_REPEAT
    most_cells = budget.most_cells(len(cells), room)
    # `of_first` looks for the first generation again. `of_any` samples the run, to stop early if it
    # falls into some other cycle.
    of_first, of_any = Recurrence(may_move=not bounded), Recurrence(may_move=False)
    of_first.observe(0, len(cells), lambda: cells)
    for generation in range(stride, limit + 1, stride):
        population = run.go_to(generation).population()
        if not 0 < population <= most_cells:
            return None
        if population == len(cells) and _outline(now := run.bounds(), not bounded) == outline:
            # A circuit never changes its population or bounds, so a few cells are looked at first.
            differs = rule.states > 2 and now == box and not subset.all_in(run)
            if not differs and (cycle := of_first.observe(generation, population, run.contents)):
                return Repeat(cycle.period, cycle.displacement) if cycle.start == 0 else None
        elif population > len(cells) and proofs and subset.all_in(run):
            if fires := is_gun(start, generation, limit):
                return Repeat(generation, (0, 0), fires=True)
            # If this attempt was undecided, a later one might prove a multiple of the true period.
            proofs = 0 if fires is None else proofs - 1
        sampled = generation % _CYCLE_STRIDE == 0
        if sampled and of_any.observe(generation, population, lambda: run.engine.export().key()):
            return None
        may_be_circuit = rule.states > 2 and population == len(cells)
        if generation == _CIRCUIT_CHECK and may_be_circuit and _is_slow_circuit(start, limit):
            return None
        due = generation >= _FIRST_ASH_CHECK and generation.bit_count() == 1
        if due and not bounded and _cannot_return(run):
            return None
    return None


def _is_slow_circuit(start: Document, limit: int) -> bool:
    """Whether only the states change, as in Wireworld, and they have no period up to `limit`."""
    run = Run(start)
    outline = run.population(), run.bounds()
    stops = looks(run, isqrt(limit) + 1, fingerprint)
    return not any(alike or (run.population(), run.bounds()) != outline for alike in stops)


def _cannot_return(run: Run) -> bool:
    """Whether the cells are ash that drifts apart, or that would have repeated by now."""
    now = run.now()
    objects = quick_ash(interacting_components(now.contents), now)
    if objects is None:
        return False
    orbits = {placed.orbit for placed in objects}
    drifting_apart = len({orbit.velocity for orbit in orbits}) > 1
    return drifting_apart or lcm(*(orbit.period for orbit in orbits)) <= run.generation


def _outline(box: Box | None, may_move: bool) -> Box | None:
    """The bounds, without their position if the cells may move. A repeat has the same."""
    return Box(0, 0, box.width, box.height) if box and may_move else box


class _SubsetTest:
    """Tests whether some cells are all there, looking first at those that lately were not."""

    def __init__(self, cells: Contents) -> None:
        self._cells = cells
        self._lately_missing: list[Cell] = []

    def all_in(self, run: Run) -> bool:
        for cell in self._lately_missing:
            found = run.contents(Box(*cell, 1, 1))
            if not (found and items_of(found) <= items_of(self._cells)):
                return False
        missing = without(self._cells, run.contents())
        if missing:
            self._lately_missing = [min(missing), *self._lately_missing[:_MOST_LATELY_MISSING]]
        return not missing


def _gun_name(start: Document, period: int) -> str | None:
    """The catalogue's gun of which this is some generation, in some orientation."""
    cells, rule = start.contents, start.rule
    for gun in catalogue.guns():
        repeat = find_repeat(document_of(gun), period)
        if repeat is None or repeat.period != period:
            continue
        if not catalogue.evolves_alike(gun, rule, _PERIODS_TO_CLEAR * period):
            continue
        shapes = {normalized(transformed(cells, turn)) for turn in rule.symmetries}
        run = Run(Document(gun.cells, rule))
        while (population := run.population()) <= len(cells) + len(gun):
            if population == len(cells) and normalized(run.contents()) in shapes:
                return gun.name
            run.advance(1)
    return None
