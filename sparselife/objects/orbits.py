"""Orbits: the phases of a shape that, left alone, comes back to itself."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import count, pairwise
from math import gcd
from typing import NamedTuple

from sparselife.cells.components import Component
from sparselife.cells.document import Document
from sparselife.cells.recurrence import phases_until_return
from sparselife.engines.registry import TILES, startup_seconds
from sparselife.geometry import Box, Cell, Cells, Contents, box_between, moved, translated
from sparselife.multistate import step_any
from sparselife.objects import budget
from sparselife.objects.bitboards import Bitboard, generations_after
from sparselife.objects.budget import MODEST_CELL_STEPS, PATIENT, Effort
from sparselife.objects.periods import may_come_back
from sparselife.rule import Rule
from sparselife.step import candidates

_MOST_REMEMBERED = 4096
_LARGEST_REMEMBERED = 200  # cells in a shape
_LARGEST_SMALL_ORBIT = 2_000  # cells in all its phases
_BEFORE_LEAPS = 100  # generations, which cost about as much as proving that there is no period
_FREE_STEPS = 4  # that any effort allows, however large the shape

Motion = tuple[int, int, int]  # (dx, dy, generations): so far in so long


class Orbit:
    """The phases lie where the first evolves them. `orbit_of` puts its corner at (0, 0).

    `generation` is that of the first phase, or any other with the same background.
    """

    def __init__(
        self, phases: Sequence[Contents], displacement: Cell, rule: Rule, generation: int = 0
    ) -> None:
        self.phases, self.displacement = phases, displacement
        self.rule, self.generation = rule, generation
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


def orbit_of(start: Document, effort: Effort) -> Orbit | None:
    """The orbit of a shape whose corner is (0, 0), or None if it does not come back in time."""
    shape, rule = start.contents, start.rule
    small = len(shape) <= _LARGEST_REMEMBERED
    follow = _remembered if small and effort.cell_steps <= MODEST_CELL_STEPS else _follow
    if small and effort.doubtful:
        follow = _remembered_briefly
    return follow(shape, rule, start.generation % rule.background_period, effort)


def place(component: Component, whole: Document, effort: Effort) -> Placed | None:
    """The orbit of a part of a pattern, where it lies."""
    orbit = orbit_of(whole.with_cells(component.shape), effort)
    return None if orbit is None else Placed(orbit, component.x, component.y)


def _unless_ruled_out(later: Iterator[Bitboard], shape: Cells, rule: Rule) -> Iterator[Bitboard]:
    """A shape's generations, which end early if the compiled engine shows that it has no period."""
    for generation, board in enumerate(later):
        is_due = generation == _BEFORE_LEAPS and not startup_seconds(TILES, rule)
        if is_due and not _may_come_back(shape, rule):
            return
        yield board


@lru_cache(maxsize=16)
def _may_come_back(shape: Cells, rule: Rule) -> bool:
    effort = PATIENT._replace(cell_steps=PATIENT.cell_steps + _FREE_STEPS * len(shape))
    return may_come_back(Document(shape, rule), effort)


def _follow(shape: Contents, rule: Rule, generation: int, effort: Effort) -> Orbit | None:
    generations, cell_steps = effort.generations, effort.cell_steps + _FREE_STEPS * len(shape)
    if not rule.has_table:
        if len(shape) > budget.LARGEST_WITH_STATES * rule.radius:
            return None
        cell_steps = min(cell_steps, budget.CELL_STEPS_WITH_STATES * rule.radius)
    elif first := Bitboard.of(cells := frozenset(shape)):
        later, nothing = generations_after(first, rule), Bitboard(0, first.box)
        later = _unless_ruled_out(later, cells, rule) if effort.doubtful else later
        boards = phases_until_return(
            first, lambda _: next(later, nothing), generations, cell_steps, 1, Bitboard.displacement
        )
        return Orbit(_listed(cells, boards[0]), boards[1], rule) if boards else None
    times = count(generation)

    def step(cells: Contents) -> Contents:
        budget.check()
        return step_any(cells, rule, next(times))

    found = phases_until_return(shape, step, generations, cell_steps, rule.background_period)
    return Orbit(*found, rule, generation) if found else None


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
_remembered_briefly = lru_cache(maxsize=16)(_follow)  # since these orbits may be large
