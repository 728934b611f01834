"""Splitting an orbit into the objects that a census counts, as Catagolue does.

Cells that touch, or of which one helps give birth to the other, form an island through all the
phases. An island left alone can go wrong in one way only: a birth beside it that other islands
were crowding out. The objects are the finest grouping of islands in which that never happens. So
a bi-block is two blocks, while a pulsar, whose quarters restrain each other, is one.
"""

import sys
from collections import defaultdict
from functools import lru_cache

from sparselife.analysis.codes import census_code
from sparselife.analysis.orbit import Effort, Orbit, orbit_of
from sparselife.geometry import Cell, Cells, normalized, translated
from sparselife.neighbourhood import ARRANGEMENTS, NEIGHBOURHOOD
from sparselife.rule import Rule
from sparselife.step import candidates

# The islands around one dead cell, each with the arrangement of its cells there.
Crowd = tuple[tuple[int, int], ...]
Island = list[set[Cell]]  # its cells in each phase
Grouping = tuple[int, ...]  # for each island, its group

_MOST_GROUPINGS = 2_000  # tried for one object, before settling for the best so far


@lru_cache(maxsize=4096)
def codes_in(orbit: Orbit) -> tuple[str, ...]:
    """The apgcode of each separate object in an orbit."""
    islands = _islands(orbit)
    grouping = _finest_grouping(len(islands), _crowds(islands, orbit.rule), orbit.rule)
    parts: dict[int, list[Cell]] = defaultdict(list)
    for group, island in zip(grouping, islands, strict=True):
        parts[group] += island[0]
    return tuple(_code(normalized(part), orbit.rule, orbit.period) for part in parts.values())


@lru_cache(maxsize=4096)
def _code(shape: Cells, rule: Rule, period: int) -> str:
    orbit = orbit_of(shape, rule, Effort(period, cell_steps=sys.maxsize))
    assert orbit is not None, "a part that evolves alone repeats when the whole does"
    return census_code(orbit)


@lru_cache(maxsize=64)
def _neighbourhood(rule: Rule) -> set[Cell]:
    """A cell itself, and the offsets that can make a difference under a rule, either way."""
    table = rule._table
    return {(0, 0)} | {
        offset
        for dx, dy, bit in NEIGHBOURHOOD
        if any(table[index] != table[index ^ bit] for index in range(ARRANGEMENTS))
        for offset in ((dx, dy), (-dx, -dy))
    }


def _islands(orbit: Orbit) -> list[Island]:
    """Flood through space and time. Every cell has a parent, so each island has a first phase."""
    unplaced, offsets = [set(phase) for phase in orbit.phases], _neighbourhood(orbit.rule)
    drift_x, drift_y = orbit.displacement
    islands = []
    while unplaced[0]:
        island: Island = [set() for _ in unplaced]
        pending = [(0, {min(unplaced[0])})]
        while pending:
            time, cells = pending.pop()
            around = {(x + dx, y + dy) for x, y in cells for dx, dy in offsets}
            for when in (time - 1, time, time + 1):
                laps, phase = divmod(when, orbit.period)
                moved = laps and orbit.moves
                spots = translated(around, -laps * drift_x, -laps * drift_y) if moved else around
                if found := unplaced[phase] & spots:
                    unplaced[phase] -= found
                    island[phase] |= found
                    pending.append((phase, found))
        islands.append(island)
    return islands


def _crowds(islands: list[Island], rule: Rule) -> list[Crowd]:
    """The surroundings of each cell that stays dead and has more than one island around it."""
    crowds = set()
    for phase in zip(*islands, strict=True):
        seen = defaultdict(list)
        for island, cells in enumerate(phase):
            for cell, arrangement in candidates(cells).items():
                seen[cell].append((island, arrangement))
        crowds |= {
            tuple(crowd)
            for crowd in seen.values()
            if len(crowd) > 1 and not rule._table[sum(arrangement for _, arrangement in crowd)]
        }
    return sorted(crowds, key=lambda crowd: (len(crowd), crowd))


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
        arrangements: dict[int, int] = defaultdict(int)
        for island, arrangement in crowd:
            arrangements[grouping[island]] += arrangement
        for group, arrangement in arrangements.items():
            if rule._table[arrangement]:
                return [(group, other) for other in arrangements if other != group]
    return []
