"""Connected components: the groups of cells that lie apart from each other."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sparselife.geometry import Box, Cell, Cells, Contents, States, corner_of, kept, translated
from sparselife.rule import Rule

TOUCHING = 1
INTERACTING = 2  # cells this close have a neighbour in common


class Component(NamedTuple):
    """A shape whose corner is (0, 0), and where that corner lies."""

    shape: Contents
    x: int
    y: int

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Component":
        listed = list(cells)
        left, top = corner_of(listed)
        if isinstance(cells, States):
            return cls(translated(cells, -left, -top), left, top)
        return cls(frozenset([(x - left, y - top) for x, y in listed]), left, top)

    @property
    def box(self) -> Box:
        shape, x, y = self
        return Box(x, y, max(shape)[0] + 1, max([row for _, row in shape]) + 1)

    @property
    def cells(self) -> Contents:
        return translated(self.shape, self.x, self.y)


def components_of(cells: Iterable[Cell], reach: int) -> list[Component]:
    """Group the cells that are joined by steps of at most `reach` in x and in y."""
    steps = [(dx, dy) for dx in range(-reach, reach + 1) for dy in range(-reach, reach + 1)]
    return components_joined_by(cells, steps)


def components_joined_by(cells: Iterable[Cell], steps: Sequence[Cell]) -> list[Component]:
    remaining, components = set(cells), []
    while remaining:
        members = [remaining.pop()]
        for x, y in members:
            near = remaining.intersection([(x + dx, y + dy) for dx, dy in steps])
            remaining -= near
            members += near
        components.append(
            Component.of(kept(cells, members) if isinstance(cells, States) else members)
        )
    return components


def interacting_groups(cells: Cells, rule: Rule) -> list[Cells]:
    """Group the cells that lie in one cell's neighbourhood, as the rule and its grid define it."""
    listed, grid, offsets = list(cells), rule.grid, rule.neighbourhood

    def links() -> Iterator[set[int]]:
        first_seen: dict[Cell, int] = {}  # by each candidate
        for index, cell in enumerate(listed):
            places = [cell, *grid.images([cell])]
            around = [(x - dx, y - dy) for x, y in places for dx, dy in offsets]
            yield {first_seen.setdefault(spot, index) for spot in around if spot in grid} | {index}

    groups = linked_groups(map(tuple, links()))
    return [frozenset([listed[index] for index in group]) for group in groups]


def linked_groups(links: Iterable[Sequence[int]]) -> list[set[int]]:
    """Group the numbers that some chain of links joins."""
    groups: dict[int, set[int]] = {}
    for a, *others in links:
        groups.setdefault(a, {a})
        for b in others:
            small, large = sorted((groups[a], groups.setdefault(b, {b})), key=len)
            if small is not large:
                large |= small
                groups.update(dict.fromkeys(small, large))
    return list({id(group): group for group in groups.values()}.values())
