"""Whether objects that each repeat alone ever get in each other's way."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sparselife.analysis.orbit import Motion, Orbit, Placed
from sparselife.geometry import Cells
from sparselife.pieces import INTERACTING
from sparselife.step import step

Extent = tuple[int, int, int, int]


class Encounter(NamedTuple):
    """The generations, ends included, during which two objects may be close enough to interact."""

    first: int
    last: int
    objects: tuple[Placed, Placed]


def extent_of(placed: Placed) -> Extent:
    orbit, x, y = placed
    left, top, right, bottom = orbit.extent
    return x + left, y + top, x + right, y + bottom


def enclosing(extents: Iterable[Extent]) -> Extent:
    lefts, tops, rights, bottoms = zip(*extents, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _relative_motion(a: Orbit, b: Orbit) -> Motion:
    """How far b moves in x and y, as seen from a, and in how many generations."""
    (ax, ay), (bx, by) = a.displacement, b.displacement
    return bx * a.period - ax * b.period, by * a.period - ay * b.period, a.period * b.period


def times_near(a: Extent, b: Extent, motion: Motion) -> tuple[int, int] | None:
    """The first and last time at which box b, moving so from time 0, is within reach of box a."""
    firsts, lasts = [], []
    for axis in (0, 1):
        speed = motion[axis]
        low = (a[axis] - b[axis + 2] - INTERACTING) * motion[2]
        high = (a[axis + 2] - b[axis] + INTERACTING) * motion[2]
        if speed < 0:
            speed, low, high = -speed, -high, -low
        if speed:
            firsts.append(-(-low // speed))
            lasts.append(high // speed)
        elif not low <= 0 <= high:
            return None
    first, last = max(firsts), min(lasts)
    return (first, last) if first <= last else None


def encounters(objects: Sequence[Placed], since: int) -> Iterator[Encounter]:
    """The encounters of objects with different velocities that are not over before `since`."""
    by_motion: dict[Motion, list[tuple[Placed, Extent]]] = defaultdict(list)
    for placed in objects:
        by_motion[placed.orbit.velocity].append((placed, extent_of(placed)))
    fleets = list(by_motion.values())
    for index, fleet in enumerate(fleets):
        for other in fleets[index + 1 :]:
            few, many = sorted((fleet, other), key=len)
            yield from _between(few, many, since)


def _between(
    few: list[tuple[Placed, Extent]], many: list[tuple[Placed, Extent]], since: int
) -> Iterator[Encounter]:
    whole = enclosing([extent for _, extent in many])
    motion = _relative_motion(many[0][0].orbit, few[0][0].orbit)
    for placed, extent in few:
        times = times_near(whole, extent, motion)
        if times is None or times[1] < since:
            continue
        for other, other_extent in many:
            times = times_near(other_extent, extent, motion)
            if times and times[1] >= since:
                yield Encounter(*times, (placed, other))


def companions(objects: Sequence[Placed]) -> Iterator[tuple[int, int]]:
    """The indices of pairs with the same velocity that may be close enough to interact."""
    boxes = sorted([(*extent_of(placed), index) for index, placed in enumerate(objects)])
    for position, (_, top, right, bottom, index) in enumerate(boxes, 1):
        while position < len(boxes) and boxes[position][0] <= right + INTERACTING:
            _, other_top, _, other_bottom, other = boxes[position]
            position += 1
            near = other_top <= bottom + INTERACTING and top <= other_bottom + INTERACTING
            if near and _keep_company(objects[index], objects[other]):
                yield index, other


def _keep_company(a: Placed, b: Placed) -> bool:
    if a.orbit.moves or b.orbit.moves:
        return a.orbit.velocity == b.orbit.velocity
    overlap = _remembered_overlap if a.orbit.small and b.orbit.small else _footprints_overlap
    return overlap(a.orbit, b.orbit, b.x - a.x, b.y - a.y)


def _footprints_overlap(a: Orbit, b: Orbit, dx: int, dy: int) -> bool:
    return not a.footprint.isdisjoint([(x + dx, y + dy) for x, y in b.footprint])


_remembered_overlap = lru_cache(maxsize=4096)(_footprints_overlap)


def first_disturbance(objects: Sequence[Placed]) -> int | None:
    """The first time from 0 on at which the objects no longer evolve as each would alone."""
    if not any(placed.orbit.moves for placed in objects):
        return None
    meetings = sorted(encounters(objects, 0), key=lambda meeting: meeting.first)
    for meeting in meetings:
        for time in range(max(meeting.first, 0), meeting.last + 1):
            if _disturbed(meetings, time):
                return time
    return None


def last_disturbance(objects: Sequence[Placed], since: int) -> int | None:
    """The last such time before 0, were the objects run backwards as far as `since`."""
    meetings = [meeting for meeting in encounters(objects, since) if meeting.first < 0]
    for meeting in sorted(meetings, key=lambda meeting: -meeting.last):
        for time in range(min(meeting.last, -1), max(meeting.first, since) - 1, -1):
            if _disturbed(meetings, time):
                return time
    return None


def _disturbed(meetings: Sequence[Encounter], time: int) -> bool:
    present = {placed for first, last, pair in meetings if first <= time <= last for placed in pair}
    cells = together(present, time)
    overlapping = len(cells) < sum(len(placed.cells_at(time)) for placed in present)
    rule = meetings[0].objects[0].orbit.rule
    return overlapping or step(cells, rule) != together(present, time + 1)


def together(objects: Iterable[Placed], time: int) -> Cells:
    return frozenset().union(*(placed.cells_at(time) for placed in objects))
