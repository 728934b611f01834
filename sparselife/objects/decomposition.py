"""Decomposing a generation into objects that each repeat alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce

from sparselife.cells.components import TOUCHING, Component, components_of, linked_groups
from sparselife.cells.document import Document
from sparselife.geometry import Cell, joined, overlap, union
from sparselife.objects import budget
from sparselife.objects.budget import QUICK, Effort
from sparselife.objects.encounters import lasting_neighbours
from sparselife.objects.orbits import Placed, orbit_of, place
from sparselife.objects.spatial import SpatialIndex

_REACHES = (3, 5, 8, 12, 16, 24)  # how far around a component to look for the rest of its object


def decompose(
    components: Sequence[Component], whole: Document, effort: Effort
) -> list[Placed] | None:
    """Group components of `whole` into objects, or return None if some belongs to none.

    A leftover is a component that does not repeat alone, such as a queen bee without its blocks.
    It is tried with ever more of its surroundings. Objects that stay close to each other are made
    one, so only objects with different velocities can still interact.
    """
    objects, leftovers = [], []
    shapes = {component.shape for component in components}
    orbits = {shape: orbit_of(whole.with_cells(shape), QUICK) for shape in shapes}
    for component in components:
        if orbit := orbits[component.shape]:
            objects.append(Placed(orbit, component.x, component.y))
        else:
            leftovers.append(component)
    return complete(objects, leftovers, whole, effort)


def complete(
    objects: list[Placed], leftovers: list[Component], whole: Document, effort: Effort
) -> list[Placed] | None:
    """Make objects of the leftovers, and one object of any that stay close to each other."""
    while True:
        if leftovers:
            if (absorbed := _absorb_leftovers(objects, leftovers, whole, effort)) is None:
                return None
            objects = absorbed
        groups = linked_groups(lasting_neighbours(objects))
        if not groups:
            return objects
        leftovers = [_joined(objects[index] for index in group) for group in groups]
        grouped = set().union(*groups)
        objects = [placed for index, placed in enumerate(objects) if index not in grouped]


def _absorb_leftovers(
    objects: list[Placed], leftovers: list[Component], whole: Document, effort: Effort
) -> list[Placed] | None:
    """Join each leftover to ever more of what lies near, until it repeats. None if one fails."""
    # In a fixed order, since each engine lists the components in its own.
    leftovers.sort(key=lambda part: (len(part.shape), part.y, part.x, sorted(part.shape)))
    parts: dict[Placed | Component, None] = dict.fromkeys([*objects, *leftovers])
    radius = whole.rule.radius
    index = None  # seldom needed, so made when it first is
    for leftover in reversed(leftovers):
        if leftover not in parts:  # it has become part of another
            continue
        budget.check()
        del parts[leftover]
        found = place(leftover, whole, effort)
        for reach in _REACHES:
            if found:
                break
            index = index or SpatialIndex((part, part.box) for part in parts)
            if near := [part for part in index.near(leftover.box, reach * radius) if part in parts]:
                for part in near:
                    del parts[part]
                leftover = _joined([leftover, *near])
                found = place(leftover, whole, effort)
        if found is None:
            return None
        parts[found] = None
        if index:
            index.add(found, found.box)
    return [part for part in parts if isinstance(part, Placed)]


def decompose_by_cluster(
    components: Sequence[Component], whole: Document, effort: Effort
) -> list[Placed] | None:
    """Treat each cluster of components as one object, but for the spaceships outside it.

    A wide glider loop needs this: its components all repeat alone, and yet they collide.
    """
    objects = []
    for cluster in _clusters(components, effort.generations):
        inside, ships = without_outer_ships(cluster, whole)
        if inside:
            found = place(_joined(inside), whole, effort)
            if found is None and ships:  # they may be its own
                found, ships = place(_joined(cluster), whole, effort), []
            if found is None:
                return None
            objects.append(found)
        objects += ships
    return complete(objects, [], whole, effort)


def without_outer_ships(
    components: Sequence[Component], whole: Document
) -> tuple[list[Component], list[Placed]]:
    """Set apart the spaceships that lie outside the bounds of everything else."""
    placements = {part: place(part, whole, QUICK) for part in components}
    ships = {part: ship for part, ship in placements.items() if ship and ship.orbit.moves}
    if ships and (box := reduce(union, (p.box for p in components if p not in ships), None)):
        ships = {part: ship for part, ship in ships.items() if not overlap(box, part.box)}
    return [part for part in components if part not in ships], list(ships.values())


def _clusters(components: Sequence[Component], side: int) -> list[list[Component]]:
    """Group the components that lie in touching squares of this side."""
    squares: dict[Cell, list[Component]] = defaultdict(list)
    for component in components:
        squares[component.x // side, component.y // side].append(component)
    return [
        [component for square in cluster.cells for component in squares[square]]
        for cluster in components_of(squares, TOUCHING)
    ]


def _joined(parts: Iterable[Placed | Component]) -> Component:
    cells = [part.cells_at(0) if isinstance(part, Placed) else part.cells for part in parts]
    return Component.of(joined(cells))
