"""Orbits: the phases of a shape that, left alone, comes back to itself."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import count, pairwise
from math import gcd
from typing import NamedTuple

from sparselife.analysis.objects.bitboards import Bitboard, generations_after
from sparselife.cells.components import Component
from sparselife.cells.recurrence import phases_until_return
from sparselife.geometry import Box, Cell, Cells, Contents, States, box_between, moved, translated
from sparselife.multistate import step_any
from sparselife.rule import Rule
from sparselife.step import candidates

_MOST_REMEMBERED = 4096
_LARGEST_REMEMBERED = 200  # cells in a shape
_LARGEST_SMALL_ORBIT = 2_000  # cells in all its phases
# Under a rule that a Bitboard cannot run, every cell of every generation is paid for.
_LARGEST_WITHOUT_BITS, _MOST_CELL_STEPS_WITHOUT_BITS = 500, 20_000

Motion = tuple[int, int, int]  # (dx, dy, generations): so far in so long


class Effort(NamedTuple):
    """When to stop waiting for a shape to come back."""

    generations: int
    cell_steps: int  # the populations of those generations, added up


QUICK = Effort(generations=12, cell_steps=400)
MODEST_CELL_STEPS = 4_000  # enough for the oscillators that soups often leave


class Orbit:
    """The first phase has its corner at (0, 0); the others lie where it evolves them.

    `rule` is as `Rule.after` gives it for the first phase.
    """

    def __init__(self, phases: Sequence[Contents], displacement: Cell, rule: Rule) -> None:
        self.phases, self.displacement, self.rule = phases, displacement, rule
        self.period = len(phases)
        self.envelope: Cells = frozenset().union(*phases)
        self.moves = displacement != (0, 0)
        self.small = sum(map(len, phases)) <= _LARGEST_SMALL_ORBIT  # enough to be memoised
        common = gcd(*displacement, self.period)
        self.velocity = (
            displacement[0] // common,
            displacement[1] // common,
            self.period // common,
        )
        # A box that holds every phase, if it moves steadily at the orbit's velocity.
        (left, right), (top, bottom) = self._span(0), self._span(1)
        self.box = box_between(left, top, right, bottom)

    def _span(self, axis: int) -> tuple[int, int]:
        drift, period = self.displacement[axis], self.period
        if not drift:
            places = [cell[axis] for cell in self.envelope]
            return min(places), max(places)
        scaled = [
            extreme(cell[axis] for cell in phase) * period - drift * time
            for time, phase in enumerate(self.phases)
            for extreme in (min, max)
        ]
        return min(scaled) // period, -(-max(scaled) // period)

    @cached_property
    def footprint(self) -> Cells:
        """Every cell that has a live cell in its neighbourhood at some time in the first period."""
        return frozenset(candidates(self.envelope))


class Placed(NamedTuple):
    """An orbit whose first phase has its corner at (x, y) at time 0."""

    orbit: Orbit
    x: int
    y: int

    @property
    def box(self) -> Box:
        """Where the orbit's box is at time 0."""
        return moved(self.orbit.box, self.x, self.y)

    def phase_at(self, time: int) -> tuple[Contents, int, int]:
        """Any time will do, past or future: the phase then, and how far it is to be moved."""
        periods, phase = divmod(time, self.orbit.period)
        dx, dy = self.orbit.displacement
        return self.orbit.phases[phase], self.x + periods * dx, self.y + periods * dy

    def cells_at(self, time: int) -> Contents:
        return translated(*self.phase_at(time))


def orbit_of(shape: Contents, rule: Rule, effort: Effort) -> Orbit | None:
    """The orbit of a shape whose corner is (0, 0), or None if it does not come back in time."""
    small = len(shape) <= _LARGEST_REMEMBERED and effort.cell_steps <= MODEST_CELL_STEPS
    return (_remembered if small else _follow)(shape, rule, effort)


def place(component: Component, rule: Rule, effort: Effort) -> Placed | None:
    orbit = orbit_of(component.shape, rule, effort)
    return None if orbit is None else Placed(orbit, component.x, component.y)


def _follow(shape: Contents, rule: Rule, effort: Effort) -> Orbit | None:
    cell_steps = effort.cell_steps + 4 * len(shape)
    if isinstance(shape, States) or rule.flashes:
        if len(shape) > _LARGEST_WITHOUT_BITS:
            return None
        cell_steps = min(cell_steps, _MOST_CELL_STEPS_WITHOUT_BITS)
        return _follow_as_set(shape, rule, Effort(effort.generations, cell_steps))
    if (first := Bitboard.of(shape)) is None:
        return _follow_as_set(shape, rule, Effort(effort.generations, cell_steps))
    boards, saved = [first], first
    for board in generations_after(first, rule):
        if len(boards) > effort.generations or cell_steps <= 0:
            return None
        population = board.bits.bit_count()
        if population == len(shape) and (board.box is not first.box or board.is_like(first)):
            again = Component.of(board.cells())
            if again.shape == shape:
                return Orbit(_listed(shape, boards), (again.x, again.y), rule)
        if board.is_like(saved):  # Brent's method has found a cycle that leaves the shape out
            return None
        if len(boards).bit_count() == 1:
            saved = board
        boards.append(board)
        cell_steps -= population
    return None


def _follow_as_set(shape: Contents, rule: Rule, effort: Effort) -> Orbit | None:
    times = count()

    def step(cells: Contents) -> Contents:
        return step_any(cells, rule, next(times))

    found = phases_until_return(shape, step, *effort, rule.background_period)
    return None if found is None else Orbit(*found, rule)


def _listed(shape: Cells, boards: Sequence[Bitboard]) -> list[Cells]:
    """Most of an oscillator stands still, so list just the cells that change."""
    phases = [shape]
    for before, board in pairwise(boards):
        if before.box is board.box:
            phases.append(Bitboard(before.bits ^ board.bits, board.box).cells() ^ phases[-1])
        else:
            phases.append(board.cells())
    return phases


_remembered = lru_cache(maxsize=_MOST_REMEMBERED)(_follow)
