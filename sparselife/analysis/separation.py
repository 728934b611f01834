"""Splitting an orbit into the objects that a census counts, as Catagolue does.

Cells that touch, or of which one helps give birth to the other, form an island through all the
phases. An island left alone can go wrong in one way only: a birth beside it that other islands
were crowding out. The objects are the finest grouping of islands in which that never happens. So
a bi-block is two blocks, while a pulsar, whose quarters restrain each other, is one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from sparselife.analysis.codes import census_code
from sparselife.analysis.objects import linked_groups
from sparselife.analysis.orbit import Effort, Orbit, orbit_of
from sparselife.geometry import Cell
from sparselife.neighbourhood import ARRANGEMENTS, NEIGHBOURHOOD
from sparselife.pieces import Piece
from sparselife.rule import Rule

# The islands around one dead cell, each with the arrangement of its cells there.
Crowd = frozenset[tuple[int, int]]
Grouping = tuple[int, ...]  # for each island, its group

_MOST_GROUPINGS = 2_000  # tried for one object, before settling for the best so far


@lru_cache(maxsize=4096)
def codes_in(orbit: Orbit) -> tuple[str, ...]:
    """The apgcode of each separate object in an orbit."""
    codes = []
    for part in _parts(orbit):
        own = orbit_of(Piece.of(part).shape, orbit.rule, Effort(orbit.period, 1 << 62))
        assert own is not None
        codes.append(census_code(own))
    return tuple(codes)


def _parts(orbit: Orbit) -> list[list[Cell]]:
    islands = _islands(orbit)
    grouping = _finest_grouping(len(set(islands.values())), _crowds(orbit, islands), orbit.rule)
    parts = defaultdict(list)
    for x, y in orbit.phases[0]:
        parts[grouping[islands[0, x, y]]].append((x, y))
    return list(parts.values())


@lru_cache(maxsize=64)
def _neighbours(rule: Rule) -> list[Cell]:
    """The offsets that can make a difference under a rule, one way or the other."""
    table = rule._table
    return [
        offset
        for dx, dy, bit in NEIGHBOURHOOD
        if any(table[index] != table[index ^ bit] for index in range(ARRANGEMENTS))
        for offset in ((dx, dy), (-dx, -dy))
    ]


def _islands(orbit: Orbit) -> dict[tuple[int, int, int], int]:
    """The island of each live (phase, x, y)."""
    places = [(time, x, y) for time, phase in enumerate(orbit.phases) for x, y in sorted(phase)]
    numbers = {spot: number for number, spot in enumerate(places)}
    offsets = {(0, 0), *_neighbours(orbit.rule)}

    def links() -> Iterator[tuple[int, int]]:
        for (time, x, y), number in numbers.items():
            back_x, back_y = orbit.displacement if time == orbit.period - 1 else (0, 0)
            later = ((time + 1) % orbit.period, x - back_x, y - back_y)
            for when, u, v in ((time, x, y), later):
                for dx, dy in offsets:
                    if (other := numbers.get((when, u + dx, v + dy))) is not None:
                        yield number, other

    groups = sorted(linked_groups(links()), key=min)
    return {places[number]: island for island, group in enumerate(groups) for number in group}


def _crowds(orbit: Orbit, islands: dict[tuple[int, int, int], int]) -> list[Crowd]:
    seen: dict[tuple[int, int, int], Counter[int]] = defaultdict(Counter)
    for (time, x, y), island in islands.items():
        for dx, dy, bit in NEIGHBOURHOOD:
            seen[time, x - dx, y - dy][island] += bit
    alive_next = orbit.rule._table
    crowds = {
        frozenset(around.items())
        for around in seen.values()
        if len(around) > 1 and not alive_next[around.total()]
    }
    return sorted(crowds, key=lambda crowd: (len(crowd), sorted(crowd)))


def _finest_grouping(count: int, crowds: list[Crowd], rule: Rule) -> Grouping:
    best: Grouping = (0,) * count
    pending, tried = [tuple(range(count))], 0
    while pending and (tried < _MOST_GROUPINGS + count):
        grouping, tried = pending.pop(), tried + 1
        if len(set(grouping)) <= len(set(best)):
            continue
        if choices := _mergers_needed(grouping, crowds, rule):
            pending += [tuple(a if group == b else group for group in grouping) for a, b in choices]
        else:
            best = grouping
    return best


def _mergers_needed(grouping: Grouping, crowds: list[Crowd], rule: Rule) -> list[tuple[int, int]]:
    """Pairs of groups of which one must merge, to stop some wrong birth; none if all is well."""
    for crowd in crowds:
        arrangements: Counter[int] = Counter()
        for island, arrangement in sorted(crowd):
            arrangements[grouping[island]] += arrangement
        for group, arrangement in arrangements.items():
            if rule._table[arrangement]:
                return [(group, other) for other in arrangements if other != group]
    return []
