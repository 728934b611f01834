"""Proving that a pattern is a gun.

After one period a gun is itself plus some new cells, its shot. It is run until the shot is only
spaceships. If those can be shown never to disturb each other, the rest of the pattern or the ships
of any later shot, then every period to come does the same, and adds one more shot.

Guns are often drawn without the signals that travel inside them. Such a one recurs all the same,
and is judged once it has filled up.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, combinations
from math import gcd, lcm

from sparselife.cells.components import components_of
from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.geometry import Box, Cell, Contents, bounds_of, cropped, joined, widened, without
from sparselife.multistate import outcomes_of, state_candidates, step_any
from sparselife.objects import budget
from sparselife.objects.decomposition import decompose
from sparselife.objects.orbits import Placed
from sparselife.objects.runs import Run
from sparselife.objects.spatial import (
    SpatialIndex,
    direction_of,
    lane_of,
    lanes_of,
    times_near,
)
from sparselife.step import candidates

_SHOT_GROWTH = 8  # a shot that outgrows its gun this many times over is no spaceship
_SQUARE = 16  # a gun's activity is mapped in squares of this side, every so many generations
_MOST_TOGETHER = 6  # things near one ship that are tried in every combination


def is_gun(start: Document, period: int, limit: int) -> bool | None:
    """Whether the cells recur with this period while ships leave for ever; None if in doubt."""
    periods_to_wait = max(limit, budget.GUN_WAIT) // period + 4
    periods_to_fill = min(periods_to_wait, budget.GUN_FILLING)
    periods, next_try = periods_to_fill + periods_to_wait, 0
    cells, run, last_shot = start.contents, Run(start), Run(start.with_cells(frozenset()))
    for elapsed in range(periods):
        later = run.advance(period).contents()
        last_shot.advance(period)
        shot = without(later, cells)
        if not 0 < len(shot) == len(later) - len(cells) <= _SHOT_GROWTH * len(cells):
            return False
        if shot != last_shot.contents():  # it is not yet evolving alone
            if elapsed >= periods_to_fill:
                return None
            last_shot = Run(start.with_cells(shot))
        elif elapsed >= next_try:
            next_try = min(2 * elapsed, periods - 1)  # ever more rarely
            ships = decompose(components_of(shot, start.rule.reach), start, budget.EMITTED)
            if ships and all(ship.orbit.moves for ship in ships):
                age = _first_disturbed_age(start.with_cells(cells), ships, period)
                if age is None:
                    return True
                # The ships may come through it, or turn into others. Only running them can tell.
                next_try = max(next_try, elapsed + age // period + 1)
                if next_try >= periods:
                    return None
        cells = later
    return None


def _first_disturbed_age(gun: Document, ships: list[Placed], period: int) -> int | None:
    """The least age at which a ship can be disturbed, if `gun` adds these ships every period.

    The copies of a ship make a stream. Each copy meets the same things at the same age, except
    that the first few find the other streams not yet there. So it is enough to follow one copy,
    and only through the ages at which something new can happen to it.
    """
    squares = _squares_used(gun, period)
    headings: dict[Cell, list[Placed]] = defaultdict(list)
    for ship in ships:
        headings[direction_of(ship.orbit.velocity)].append(ship)
    checks: dict[int, list[tuple[Placed, int, list[Placed]]]] = defaultdict(list)
    for direction, fleet in headings.items():
        parallel = [ship for ship in ships if not _lanes_crossed(ship, direction)]
        crossing = [ship for ship in ships if _lanes_crossed(ship, direction)]
        streams = SpatialIndex((ship, lanes_of(ship.box, direction)) for ship in parallel)
        places = SpatialIndex((square, lanes_of(square, direction)) for square in squares)
        for ship in fleet:
            budget.check()
            lanes = lanes_of(widened(ship.box, gun.rule.reach), direction)
            beside = streams.near(lanes)
            ages = chain(_ages_beside(ship, beside, period), _ages_at(ship, places.near(lanes)))
            nearby = {age: list(beside) for age in ages}
            for other in crossing:
                if _ages_across(other, ship):
                    for age in _ages_across(ship, other):
                        nearby.setdefault(age, list(beside)).append(other)
            for age, others in nearby.items():
                checks[age % period].append((ship, age, others))
    run, first = Run(gun), None
    for phase in sorted(checks):
        run.go_to(phase)
        for ship, age, others in checks[phase]:
            budget.check()
            if first is None or age < first:
                cells = ship.cells_at(age)
                box = bounds_of(cells)
                assert box is not None
                near = [
                    other.cells_at(its_age)
                    for other in others
                    for its_age in _ages_near(other, box)
                    if its_age % period == phase and (other, its_age) != (ship, age)
                ]
                near.append(run.contents(widened(box, gun.rule.reach)))
                if any(near) and _can_disturb(gun.with_cells(cells, phase), near):
                    first = age
    return first


def _squares_used(gun: Document, period: int) -> list[Box]:
    """Boxes that hold all that happens in a period."""
    run, squares = Run(gun), set()
    for time in range(0, period, _SQUARE):
        squares |= {(x - x % _SQUARE, y - y % _SQUARE) for x, y in run.go_to(time).contents()}
    spread = _SQUARE * gun.rule.radius  # the most that there can be between two looks
    return [widened(Box(x, y, _SQUARE + 1, _SQUARE + 1), spread) for x, y in squares]


def _passing_reach(ship: Placed) -> int:
    """A step more than the rule's, since a ship may pass a place between two generations."""
    return ship.orbit.rule.reach + ship.orbit.rule.radius


def _ages_near(ship: Placed, box: Box) -> range:
    first, last = times_near(box, ship.box, ship.orbit.velocity, ship.orbit.rule.reach) or (0, -1)
    return range(max(first, 0), last + 1)


def _ages_at(ship: Placed, boxes: Iterable[Box]) -> Iterator[int]:
    return chain.from_iterable(_ages_near(ship, box) for box in boxes)


def _lanes_crossed(ship: Placed, direction: Cell) -> int:
    """How many lanes of this direction a ship crosses in the time of its velocity."""
    return lane_of(*ship.orbit.velocity[:2], direction)


def _ages_across(ship: Placed, other: Placed) -> range:
    """The ages at which a ship is near the path of another, which it crosses."""
    direction = direction_of(other.orbit.velocity)
    line = lanes_of(widened(other.box, _passing_reach(ship)), direction)
    motion = _lanes_crossed(ship, direction), 0, ship.orbit.velocity[2]
    first, last = times_near(line, lanes_of(ship.box, direction), motion, 0) or (0, -1)
    return range(max(first, 0), last + 1)


def _ages_beside(ship: Placed, streams: Sequence[Placed], period: int) -> Iterator[int]:
    """Enough ages to show all that parallel streams, its own among them, can do to a ship.

    Each stream repeats along its length, whatever its speed and whichever way it goes, and so do
    all of them together. One such repeat is needed from the start of each.
    """

    def spacing(stream: Placed) -> int:
        orbit = stream.orbit
        return gcd(*orbit.displacement) * lcm(period, orbit.period) // orbit.period

    repeat = lcm(*map(spacing, streams)) // spacing(ship) * lcm(period, ship.orbit.period)
    for stream in streams:
        if times := times_near(stream.box, ship.box, ship.orbit.velocity, _passing_reach(ship)):
            yield from range(max(times[0], 0), max(times[1], 0) + repeat + 1)


def _can_disturb(ship: Document, others: Sequence[Contents]) -> bool:
    """Whether a ship, with any choice of the others, fails to step as each would alone."""
    parts, rule = [ship.contents, *others], ship.rule
    if rule.ranged:
        return _changes_a_step(ship, list(filter(None, others)))
    outcomes: bytes | Mapping[int, int]
    if rule.states == 2:
        outcomes = rule.transitions.tables[ship.generation % rule.background_period]
        views = list(map(candidates, parts))
    elif len(joined(parts)) < sum(map(len, parts)):
        return True
    else:
        outcomes = outcomes_of(rule)
        views = [state_candidates(CellSet(part).as_states(), rule) for part in parts]
    surroundings = views[1:]
    for cell, own in views[0].items():
        choices = [(own, outcomes[own])]  # what the cell sees, and the state that it should take
        for arrangement in filter(None, (seen.get(cell) for seen in surroundings)):
            if arrangement & own:
                return True
            theirs = outcomes[arrangement]
            if theirs and any(state for _, state in choices):
                return True
            choices += [(seen | arrangement, state or theirs) for seen, state in choices]
        if any(outcomes[seen] != state for seen, state in choices):
            return True
    return False


def _changes_a_step(ship: Document, others: Sequence[Contents]) -> bool:
    """As `_can_disturb`, by stepping each choice, since Larger than Life has no arrangements."""
    if len(others) > _MOST_TOGETHER or not (box := ship.cells.bounds()):
        return True
    near = widened(box, ship.rule.radius)

    def after(parts: Sequence[Contents]) -> Contents:
        return cropped(step_any(joined(parts), ship.rule, ship.generation), near)

    def overlap(parts: Sequence[Contents]) -> bool:
        return len(joined(parts)) < sum(map(len, parts))

    for count in range(1, len(others) + 1):
        for parts in ([ship.contents, *some] for some in combinations(others, count)):
            alone = [after([part]) for part in parts]
            if overlap(parts) or overlap(alone) or after(parts) != joined(alone):
                return True
    return False
