"""Splitting an orbit into the objects that a census counts, as Catagolue does.

Cells that touch, or of which one helps give birth to the other, form an island through all the
phases. An island left alone can go wrong in one way only: a birth beside it that other islands
were preventing. The objects are the finest grouping of islands in which that never happens. So
a bi-block is two blocks, while a pulsar, whose quarters restrain each other, is one. Between
equally fine groupings the apgcodes decide, so that orientation and phase do not.

Under Generations a dying cell stays in the island that it lived in, and touches nothing. It too can
prevent a birth, by being in the way.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise, takewhile
from operator import xor
from typing import NamedTuple

from sparselife.cells.components import Component, linked_groups
from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.geometry import Cell, Contents, corner_of, kept, translated
from sparselife.objects import budget
from sparselife.objects.codes import census_code
from sparselife.objects.orbits import Orbit, Placed, place
from sparselife.objects.runs import require_unbounded
from sparselife.rule import Rule
from sparselife.rules.neighbourhoods import ARRANGEMENTS, NEIGHBOURHOOD
from sparselife.step import candidates

Island = dict[Cell, int]  # its cells, with a bit for each phase in which they belong to it
Grouping = frozenset[frozenset[int]]  # of islands

_DYING = ARRANGEMENTS  # one more bit in an arrangement, for a centre that is dying


class Birth(NamedTuple):
    """One that is possible between islands."""

    parts: tuple[tuple[int, int], ...]  # the index of each, and the arrangement of its cells there
    table: bytes  # of the rule at that time

    def happens(self, arrangement: int) -> bool:
        return arrangement < _DYING and self.table[arrangement] == 1


class Member(NamedTuple):
    """An object that a census counts, placed relative to the orbit of which it is part."""

    code: str
    placed: Placed


def require_countable(rule: Rule, task: str) -> None:
    """RuleError unless a census can separate and name the objects of this rule."""
    rule.require_3x3(task)
    rule.require_apgcodes(task)
    require_unbounded(rule, task)


def codes_in(orbit: Orbit) -> list[str]:
    """The apgcode of each separate object in an orbit."""
    return [code for code, _ in members_of(orbit)]


def members_of(orbit: Orbit) -> tuple[Member, ...]:
    """The separate objects in an orbit."""
    return (_remembered if orbit.small else _separate)(orbit)


def _separate(orbit: Orbit) -> tuple[Member, ...]:
    alive = _as_island(
        [CellSet(phase).in_states((1,)).as_set() for phase in orbit.phases]
        if orbit.rule.states > 2
        else orbit.phases
    )
    islands = _islands(orbit, alive)
    if len(islands) == 1:
        return (Member(census_code(orbit), Placed(orbit, 0, 0)),)
    own_orbits = list(takewhile(bool, (_own_orbit(orbit, island) for island in islands)))
    if len(own_orbits) == len(islands):  # as in most ash, and then no grouping need be sought
        return tuple(
            Member(code, Placed(part, own.x + x, own.y + y))
            for own in filter(None, own_orbits)
            for code, (part, x, y) in members_of(own.orbit)
        )
    births = _prevented_births(islands, orbit, alive)

    @cache
    def member(group: frozenset[int]) -> Member:
        part = Placed(orbit, 0, 0)
        if len(group) < len(islands):
            part = _part(orbit, [islands[index] for index in group])
        return Member(census_code(part.orbit), part)

    def rank(grouping: Grouping) -> tuple[int, list[str]]:
        return -len(grouping), sorted(member(group).code for group in grouping)

    links = [[island for island, _ in birth.parts] for birth in births]
    beside = defaultdict(list)
    for birth in births:
        beside[birth.parts[0][0]].append(birth)
    members: list[Member] = []
    for linked in linked_groups([*links, *([index] for index in range(len(islands)))]):
        inside = [birth for island in sorted(linked) for birth in beside[island]]
        members += map(member, min(_finest_groupings(linked, inside), key=rank))
    return tuple(members)


_remembered = lru_cache(maxsize=4096)(_separate)


def _own_orbit(whole: Orbit, island: Island) -> Placed | None:
    """The island's orbit, if it is quickly seen to evolve alone as it does among the others."""
    budget.check()
    first = kept(whole.phases[0], [cell for cell, phases in island.items() if phases & 1])
    if alone := place(Component.of(first), Document(frozenset(), whole.rule), budget.QUICK):
        phases = [*_phases(whole, [island]), translated(first, *whole.displacement)]
        if all(alone.cells_at(time) == cells for time, cells in enumerate(phases)):
            return alone
    return None


def _phases(whole: Orbit, islands: list[Island]) -> list[Contents]:
    changes: list[list[Cell]] = [[] for _ in range(whole.period + 1)]
    for island in islands:
        for cell, phases in island.items():
            changed = phases ^ phases << 1
            while changed:
                time = changed.bit_length() - 1
                changes[time].append(cell)
                changed ^= 1 << time
    # A cell may pass from one island to another only by dying, so no change is listed twice.
    return list(map(kept, whole.phases, accumulate(map(frozenset, changes[:-1]), xor)))


def _part(whole: Orbit, islands: list[Island]) -> Placed:
    """The orbit of islands that evolve alone. Its period may be shorter than that of the whole."""
    phases = _phases(whole, islands)
    x, y = corner_of(phases[0])
    stride = whole.rule.background_period
    for period in range(stride, whole.period + 1, stride):
        if whole.period % period == 0:
            dx, dy = (distance * period // whole.period for distance in whole.displacement)
            if period == whole.period or phases[period] == translated(phases[0], dx, dy):
                break
    phases = [translated(phase, -x, -y) for phase in phases[:period]]
    return Placed(Orbit(phases, (dx, dy), whole.rule), x, y)


def _islands(orbit: Orbit, alive: Island) -> list[Island]:
    """Flood through space and time. Every cell has a parent, so each island has a first phase."""
    remaining, seen = _as_island(orbit.phases), orbit.rule.neighbourhood
    offsets = {*seen, *((-dx, -dy) for dx, dy in seen)}  # either cell may affect the other
    (drift_x, drift_y), last = orbit.displacement, orbit.period - 1

    def reach(x: int, y: int, phases: int, around: Iterable[Cell], among: Island) -> None:
        near = phases | phases << 1 | phases >> 1
        # The last phase is followed by the first, which has moved on by then.
        if orbit.moves:
            spots = [
                (x, y, near),
                (x - drift_x, y - drift_y, phases >> last),
                (x + drift_x, y + drift_y, (phases & 1) << last),
            ]
        else:
            spots = [(x, y, near | phases >> last | (phases & 1) << last)]
        for x, y, phases in spots:
            for dx, dy in around if phases else ():
                if remaining.get(other := (x + dx, y + dy), 0) & phases:
                    reached[other] = reached.get(other, 0) | phases & among.get(other, 0)

    islands = []
    for start in sorted(orbit.phases[0]):
        if not remaining.get(start, 0) & 1:
            continue
        island: Island = {}
        # Cells, and the phases in which they would belong to the island if they were alive.
        reached = {start: 1}
        while reached:
            budget.check()
            frontier, reached = reached, {}
            for cell, near in frontier.items():
                if not (found := remaining.get(cell, 0) & near):
                    continue
                remaining[cell] ^= found
                island[cell] = island.get(cell, 0) | found
                reach(*cell, found & alive.get(cell, 0), offsets, alive)
                if orbit.rule.states > 2:
                    reach(*cell, found, [(0, 0)], remaining)
        islands.append(island)
    return islands


def _as_island(phases: Sequence[Contents]) -> Island:
    """In this form, a cell that never changes costs little."""
    always = (1 << len(phases)) - 1
    alive = dict.fromkeys(phases[0], always)
    for time, (before, after) in enumerate(pairwise(map(frozenset, phases)), 1):
        budget.check()
        from_now_on = always >> time << time
        for cell in before ^ after:
            alive[cell] = alive.get(cell, 0) ^ from_now_on
    return alive


def _prevented_births(islands: list[Island], orbit: Orbit, alive: Island) -> list[Birth]:
    """The cells that stay dead, but would be born if some of the islands around them left."""
    owners: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
    seen: set[Cell] = set()
    shared: set[Cell] = set()
    for index, island in enumerate(islands):
        for cell, phases in island.items():
            owners[cell].append((index, phases))
        around = candidates(island).keys()
        shared |= seen.intersection(around)
        seen.update(around)
    births, stride = set(), orbit.rule.background_period
    tables = [
        (table, sum(1 << time for time in range(first, orbit.period, stride)))
        for first, table in enumerate(orbit.rule.after(orbit.generation).transitions.tables)
    ]
    for x, y in shared:
        budget.check()
        # Each case is a set of phases in which the cell sees the same arrangement from each island.
        cases: list[tuple[int, dict[int, int]]] = [((1 << orbit.period) - 1, {})]
        for dx, dy, bit in (*NEIGHBOURHOOD, (0, 0, _DYING)):
            for index, present in owners.get(spot := (x + dx, y + dy), ()):
                present &= ~alive.get(spot, 0) if bit == _DYING else alive.get(spot, 0)
                for position, (phases, arrangements) in enumerate(cases[:]):
                    if phases & present:
                        if phases & ~present:
                            cases.append((phases & ~present, arrangements.copy()))
                            cases[position] = phases & present, arrangements
                        arrangements[index] = arrangements.get(index, 0) + bit
        births |= {
            Birth(tuple(sorted(each.items())), table)
            for phases, each in cases
            for table, times in tables
            if len(each) > 1 and phases & times
        }
    return sorted(filter(_is_prevented, births))


def _is_prevented(birth: Birth) -> bool:
    subsets = [0]
    for _, arrangement in birth.parts:
        subsets += [subset | arrangement for subset in subsets]
    return not birth.happens(subsets[-1]) and any(map(birth.happens, subsets))


def _finest_groupings(linked: set[int], births: list[Birth]) -> list[Grouping]:
    """The sound groupings with the most groups."""
    forced = [[island for island, _ in parts] for parts, _ in births if len(parts) == 2]
    start = frozenset(map(frozenset, linked_groups([*forced, *([island] for island in linked)])))
    best, pending = [frozenset([frozenset(linked)])], [start]
    tried: set[Grouping] = set()
    while pending and len(tried) < budget.GROUPINGS + len(linked):
        budget.check()
        grouping = pending.pop()
        if grouping in tried or len(grouping) < len(best[0]):
            continue
        tried.add(grouping)
        if choices := _mergers_needed(grouping, births):
            pending += [grouping - {a, b} | {a | b} for a, b in choices]
        else:
            best = [*best, grouping] if len(grouping) == len(best[0]) else [grouping]
    return best


def _mergers_needed(
    grouping: Grouping, births: Iterable[Birth]
) -> list[tuple[frozenset[int], frozenset[int]]]:
    """Pairs of groups of which one must merge, to stop some wrong birth; none if all is well."""
    group_of = {island: group for group in grouping for island in group}
    for birth in births:
        arrangements: dict[frozenset[int], int] = defaultdict(int)
        for island, arrangement in birth.parts:
            arrangements[group_of[island]] += arrangement
        for group, arrangement in arrangements.items():
            if birth.happens(arrangement):
                return [(group, other) for other in arrangements if other != group]
    return []
