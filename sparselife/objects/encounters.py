"""Whether objects that each repeat alone ever get in each other's way.

A fleet is all the objects of one velocity. Seen from one fleet, each object of another moves along
a line, its lane, and can meet only what lies beside that lane.
A thousand gliders that pass a thousand blocks meet a million times, but in only a few ways, so each
way is tried once. Only the meetings that can do harm are then put in order of time.
"""

import heapq
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import product
from math import inf, lcm
from operator import itemgetter
from typing import NamedTuple

from sparselife.cells.components import INTERACTING
from sparselife.geometry import (
    Box,
    Cell,
    Contents,
    States,
    bounds_of,
    cropped,
    joined,
    moved,
    translated,
    widened,
)
from sparselife.multistate import step_any
from sparselife.objects import budget
from sparselife.objects.orbits import Motion, Orbit, Placed
from sparselife.objects.spatial import (
    SpatialIndex,
    box_around,
    close_pairs,
    direction_of,
    lane_of,
    lanes_of,
    times_near,
)

_WITHIN_REACH = list(product(range(-INTERACTING, INTERACTING + 1), repeat=2))


class _Contact(Enum):
    """What comes of two objects passing, with nothing else near."""

    MISS = auto()
    GRAZE = auto()  # some cell is a neighbour of both, but no harm is done
    HIT = auto()


class _Encounter(NamedTuple):
    """The times, ends included, during which two objects may be close enough to interact."""

    first: int
    last: int
    objects: tuple[Placed, Placed]


_Queue = list[tuple[int, Placed]]  # copies of an object on one path, by their delay, least first


class _Passage(NamedTuple):
    """Each of `ours` meets each of `theirs` in the same way, later by the sum of their delays."""

    first: int
    last: int
    ours: _Queue
    theirs: _Queue
    contact: _Contact

    def encounters(self, delay: int, placed: Placed) -> Iterator[_Encounter]:
        """The encounters of one of `ours` that are not over by time 0, in order."""
        first, last = self.first + delay, self.last + delay
        for index in range(bisect_left(self.theirs, -last, key=itemgetter(0)), len(self.theirs)):
            wait, other = self.theirs[index]
            yield _Encounter(first + wait, last + wait, (placed, other))


def lasting_neighbours(objects: Sequence[Placed]) -> Iterator[tuple[int, int]]:
    """The indices of pairs with the same velocity that may be close enough to interact."""
    pairs = close_pairs(objects, objects[0].orbit.rule.reach) if objects else ()
    return ((a, b) for a, b in pairs if _stay_close(objects[a], objects[b]))


def _stay_close(a: Placed, b: Placed) -> bool:
    budget.check()
    if a.orbit.moves or b.orbit.moves or a.orbit.rule.ranged:
        return a.orbit.velocity == b.orbit.velocity
    overlap = _remembered_overlap if a.orbit.small and b.orbit.small else _footprints_overlap
    return overlap(a.orbit, b.orbit, b.x - a.x, b.y - a.y)


def _footprints_overlap(a: Orbit, b: Orbit, dx: int, dy: int) -> bool:
    return not a.footprint.isdisjoint([(x + dx, y + dy) for x, y in b.footprint])


_remembered_overlap = lru_cache(maxsize=4096)(_footprints_overlap)


def first_disturbance(objects: Sequence[Placed]) -> int | None:
    """The first time from 0 on at which the objects no longer evolve as each would alone.

    The objects must have no `lasting_neighbours`.
    """
    return next(
        (time for time, present in _meetings(objects, 1) if _disturbed(present, time)), None
    )


def last_disturbance(objects: Sequence[Placed], since: int) -> int | None:
    """The last such time before 0, were the objects run backwards as far as `since`."""
    for time, present in _meetings(objects, -1, -since):
        if time < since:
            break
        if time < 0 and _disturbed(present, time):
            return time
    return None


def _meetings(
    objects: Sequence[Placed], dt: int, horizon: float = inf
) -> Iterator[tuple[int, set[Placed]]]:
    """When objects may be disturbed, and which: from 0 on, or back if the step `dt` is -1.

    Meetings that begin more than `horizon` generations off may be left out.
    """
    fleets: dict[Motion, list[Placed]] = defaultdict(list)
    for placed in objects:
        fleets[placed.orbit.velocity].append(placed)
    passages: list[_Passage] = []
    remaining = sorted(fleets.values(), key=len)
    while len(remaining) > 1:
        many = remaining.pop()
        whole = box_around(many)
        for few in remaining:
            passages += _passages(many, whole, few, dt, horizon)
    if not passages:
        return
    pending = heapq.merge(
        *(passage.encounters(*ours) for passage in _risky(passages) for ours in passage.ours),
        key=itemgetter(0),
    )
    time, upcoming = 0, next(pending, None)
    current: list[_Encounter] = []
    while current or upcoming:
        if upcoming and not current:
            time = max(time, upcoming.first)
        while upcoming and upcoming.first <= time:
            current.append(upcoming)
            upcoming = next(pending, None)
        budget.check()
        yield dt * time, {placed for encounter in current for placed in encounter.objects}
        time += 1
        current = [encounter for encounter in current if encounter.last >= time]


def _risky(passages: Sequence[_Passage]) -> Iterator[_Passage]:
    """The hits, and the grazes that an object of a third fleet might join and turn into one."""
    touched: dict[Placed, set[Motion]] = defaultdict(set)
    for _, _, ours, theirs, _ in passages:
        for queue, other in ((ours, theirs), (theirs, ours)):
            for _, placed in queue:
                touched[placed].add(other[0][1].orbit.velocity)

    def fleets_touching(queue: _Queue) -> set[Motion]:
        return set().union(*(touched[placed] for _, placed in queue))

    for passage in passages:
        thirds = fleets_touching(passage.ours) & fleets_touching(passage.theirs)
        if passage.contact is _Contact.HIT or thirds:
            yield passage


def _passages(
    many: list[Placed], whole: Box, few: list[Placed], dt: int, horizon: float
) -> Iterator[_Passage]:
    """The ways in which two fleets are yet to hit or graze each other. `whole` holds `many`."""
    motion, reach = relative_motion(many[0].orbit, few[0].orbit, dt), few[0].orbit.rule.reach

    def ever_near(ours: Box, theirs: Box) -> bool:
        times = times_near(ours, theirs, motion, reach)
        return times is not None and times[1] >= 0 and times[0] <= horizon

    few = [placed for placed in few if ever_near(whole, placed.box)]
    if not few:  # as in most ash, whose ships have left the rest behind
        return
    theirs = box_around(few)
    many = [placed for placed in many if ever_near(placed.box, theirs)]
    direction = direction_of(motion)
    lanes = _by_lane(few, direction)
    index = SpatialIndex(
        (number, lanes_of(widened(lane[0].box, reach), direction))
        for number, lane in enumerate(lanes)
    )
    for lane in _by_lane(many, direction):
        budget.check()
        for number in index.near(lanes_of(lane[0].box, direction)):
            yield from _passages_of_lanes(lane, lanes[number], dt, horizon)


def _by_lane(fleet: list[Placed], direction: Cell) -> list[list[Placed]]:
    """Group the copies of one shape that lie in line."""
    lanes: dict[tuple[Contents, int], list[Placed]] = defaultdict(list)
    for placed in fleet:
        lanes[placed.orbit.phases[0], lane_of(placed.x, placed.y, direction)].append(placed)
    return list(lanes.values())


def _passages_of_lanes(
    lane: list[Placed], other: list[Placed], dt: int, horizon: float
) -> Iterator[_Passage]:
    a, b = lane[0].orbit, other[0].orbit
    dx, dy, period = motion = relative_motion(a, b, dt)
    contact_of = _remembered_contact if a.small and b.small else _contact
    queues = _queues(lane, motion, 1), _queues(other, motion, -1)
    for ((ax, ay), ours), ((bx, by), theirs) in product(*(each.items() for each in queues)):
        budget.check()
        times = times_near(a.box, moved(b.box, bx - ax, by - ay), motion, a.rule.reach)
        if not times or times[1] + ours[-1][0] + theirs[-1][0] < 0:
            continue
        if times[0] + ours[0][0] + theirs[0][0] <= horizon:
            _, x, y = reduced(bx - ax, by - ay, (dt * dx, dt * dy, period))
            if (contact := contact_of(a, b, x, y)) is not _Contact.MISS:
                yield _Passage(*times, ours, theirs, contact)


def _queues(lane: list[Placed], motion: Motion, sign: int) -> dict[Cell, _Queue]:
    """Group the objects that are whole periods of the motion apart, and so meet things alike.

    The key is where a copy with no delay would lie.
    """
    queues: dict[Cell, _Queue] = defaultdict(list)
    for placed in lane:
        time, x, y = reduced(placed.x, placed.y, motion)
        queues[x, y].append((sign * time, placed))
    return {place: sorted(queue, key=itemgetter(0)) for place, queue in queues.items()}


def reduced(x: int, y: int, motion: Motion) -> tuple[int, int, int]:
    """Move a point along a motion, by whole periods, to beside an axis: the time and the place."""
    dx, dy, period = motion
    periods = x // dx if dx else y // dy
    return periods * period, x - periods * dx, y - periods * dy


def relative_motion(a: Orbit, b: Orbit, dt: int) -> Motion:
    """How far b moves as seen from a until both are in the same phases again, and how long."""
    period = lcm(a.period, b.period)
    (ax, ay), (bx, by) = a.displacement, b.displacement
    a_periods, b_periods = dt * period // a.period, dt * period // b.period
    return bx * b_periods - ax * a_periods, by * b_periods - ay * a_periods, period


def _contact(a: Orbit, b: Orbit, dx: int, dy: int) -> _Contact:
    pair, contact = (Placed(a, 0, 0), Placed(b, dx, dy)), _Contact.MISS
    first, last = times_near(a.box, pair[1].box, relative_motion(a, b, 1), a.rule.reach) or (0, -1)
    for time in range(first, last + 1):
        budget.check()
        if may_interact(pair, time):
            if _disturbed(set(pair), time):
                return _Contact.HIT
            contact = _Contact.GRAZE
    return contact


_remembered_contact = lru_cache(maxsize=4096)(_contact)


def may_interact(pair: Sequence[Placed], time: int) -> bool:
    """False only if no cell is a neighbour of both."""
    if pair[0].orbit.rule.ranged:
        return True
    # Only the smaller is listed, since a glider may take thousands of steps to pass a flotilla.
    phases = sorted((placed.phase_at(time) for placed in pair), key=lambda phase: len(phase[0]))
    (few, x, y), (many, left, top) = phases
    around = [(x - left + dx, y - top + dy) for dx, dy in _WITHIN_REACH]
    places = many.keys() if isinstance(many, States) else many
    return any(not places.isdisjoint(translated(few, dx, dy)) for dx, dy in around)


def _disturbed(present: set[Placed], time: int) -> bool:
    """Of the largest, which may be a whole flotilla, only the part near the rest is stepped."""
    *rest, largest = sorted(present, key=lambda placed: len(placed.orbit.envelope))
    others, (phase, x, y) = together(rest, time), largest.phase_at(time)
    box = bounds_of(others)
    assert box is not None
    rule, generation = largest.orbit.rule, largest.orbit.generation + time
    near = translated(cropped(phase, moved(widened(box, rule.reach), -x, -y)), x, y)
    cells = joined([others, near])
    if len(cells) < len(near) + population_of(rest, time):  # they overlap
        return True
    alone = step_any(near, rule, generation)
    later = joined([alone, together(rest, time + 1)])
    if isinstance(later, States) and len(later) < len(alone) + population_of(rest, time + 1):
        return True  # no cell can take a state from each
    return step_any(cells, rule, generation) != later


def population_of(objects: Iterable[Placed], time: int) -> int:
    return sum(len(orbit.phases[time % orbit.period]) for orbit, _, _ in objects)


def together(objects: Iterable[Placed], time: int) -> Contents:
    return joined([placed.cells_at(time) for placed in objects])
