"""Connected components: the groups of cells that lie apart from each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from sparselife.geometry import Box, Cell, Cells, Contents, States, corner_of, kept, translated
from sparselife.rule import Rule

TOUCHING = 1
INTERACTING = 2  # cells this close have a neighbour in common, under a 3x3 rule

Item = TypeVar("Item", bound=Hashable)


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
    groups = (_flooded if reach <= INTERACTING else _grouped_by_squares)(cells, reach)
    return [Component.of(kept(cells, g) if isinstance(cells, States) else g) for g in groups]


def _flooded(cells: Iterable[Cell], reach: int) -> Iterator[list[Cell]]:
    remaining, steps = set(cells), list(product(range(-reach, reach + 1), repeat=2))
    while remaining:
        members = [remaining.pop()]
        for x, y in members:
            near = remaining.intersection([(x + dx, y + dy) for dx, dy in steps])
            remaining -= near
            members += near
        yield members


def _grouped_by_squares(cells: Iterable[Cell], reach: int) -> Iterator[list[Cell]]:
    """For a long reach. All the cells in a square of that side belong together."""
    squares: dict[Cell, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for x, y in sorted(cells):
        squares[x // reach, y // reach][x].append(y)

    def are_near(a: Cell, b: Cell) -> bool:
        return any(
            abs(x - u) <= reach and ours[0] - reach <= theirs[-1] and theirs[0] <= ours[-1] + reach
            for (x, ours), (u, theirs) in product(squares[a].items(), squares[b].items())
        )

    steps = (0, 0), (1, -1), (1, 0), (1, 1), (0, 1)
    pairs = [((x, y), (x + dx, y + dy)) for x, y in squares for dx, dy in steps]
    for group in linked_groups(pair for pair in pairs if pair[1] in squares and are_near(*pair)):
        yield [(x, y) for square in group for x, column in squares[square].items() for y in column]


def interacting_groups(cells: Cells, rule: Rule) -> list[Cells]:
    """Group the cells that lie in one cell's neighbourhood, as the rule and its grid define it.

    Under Larger than Life, that neighbourhood is taken to be the whole square around the cell.
    """
    if rule.ranged:
        repeated = {cell: cell for cell in cells} | dict(rule.grid.copies(cells, rule.reach))
        near = _grouped_by_squares(repeated, rule.reach)
        return list(map(frozenset, linked_groups([repeated[c] for c in group] for group in near)))
    listed, grid, offsets = list(cells), rule.grid, rule.neighbourhood

    def links() -> Iterator[set[int]]:
        first_seen: dict[Cell, int] = {}  # by each candidate
        for index, cell in enumerate(listed):
            places = [cell, *grid.images([cell])]
            around = [(x - dx, y - dy) for x, y in places for dx, dy in offsets]
            yield {first_seen.setdefault(spot, index) for spot in around if spot in grid} | {index}

    groups = linked_groups(map(tuple, links()))
    return [frozenset([listed[index] for index in group]) for group in groups]


def linked_groups(links: Iterable[Sequence[Item]]) -> list[set[Item]]:
    """Group the items that some chain of links joins."""
    groups: dict[Item, set[Item]] = {}
    for a, *others in links:
        groups.setdefault(a, {a})
        for b in others:
            small, large = sorted((groups[a], groups.setdefault(b, {b})), key=len)
            if small is not large:
                large |= small
                groups.update(dict.fromkeys(small, large))
    return list({id(group): group for group in groups.values()}.values())
