"""CellData: cells and their states, in whichever of three forms their source makes most cheaply.

A `CellSet` comes from a Pattern, `Planes` from RLE and the tiles engine, and a `Quadtree` from
macrocell and HashLife. So a big file never passes through tuples on its way to an engine. All
three have the methods below and are never changed. `Planes.of` and `Quadtree.of` convert any form.

None of them knows the rule. Two-state cells are simply cells that are all in state 1.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator
from itertools import repeat

import attrs

from sparselife import geometry
from sparselife.cells import strips
from sparselife.cells.strips import BLOCK_WIDTH, Strip
from sparselife.geometry import Box, Cell, Cells, Contents, States
from sparselife.rule import Rule
from sparselife.support.limits import check_pattern_size

BYTES_PER_TUPLE = 160  # for a cell, strip or node: its ints, and its place in a container

Row = tuple[int, int, bytes]  # x, y, and the state of each cell from there rightwards


class CellData(ABC):
    __slots__ = ()

    @abstractmethod
    def population(self) -> int: ...

    @abstractmethod
    def bounds(self) -> Box | None: ...

    @abstractmethod
    def memory(self) -> int:
        """Roughly how many bytes this takes."""

    @abstractmethod
    def translated(self, dx: int, dy: int) -> CellData: ...

    @abstractmethod
    def in_states(self, wanted: Container[int]) -> CellData:
        """The cells that are in any of these states, other than 0, each now in state 1."""

    # The rest list the cells. Check the population first, for a tiny tree can hold a vast pattern.

    @abstractmethod
    def planes(self) -> list[Iterable[Strip]]:
        """The strips of each bit plane, to be read once. There is at least one plane."""

    def blocks(self) -> Iterator[Row]:
        """Each block of BLOCK_WIDTH states that has a cell, in reading order."""
        planes = [strips.blocks(plane) for plane in self.planes()]
        for y, x in sorted(planes[0]):
            yield x, y, strips.as_states([plane.get((y, x), 0) for plane in planes], BLOCK_WIDTH)

    def restated(self, table: bytes) -> CellData:
        """With each state looked up in a table of 256. A tree's cells are not listed."""
        states = self.as_states().items()
        return CellSet(States({cell: table[state] for cell, state in states if table[state]}))

    def key(self) -> Hashable:
        """A value that is equal only for equal cells, though not always for those."""
        return tuple(map(frozenset, self.planes()))

    def as_set(self) -> Cells:
        """Where the cells are. LimitError if a Pattern could not hold them, as for the next two."""
        check_pattern_size(self.population())
        return strips.to_cells(self.planes()[0])

    def as_states(self) -> States:
        check_pattern_size(self.population())
        return strips.summed(map(strips.to_cells, self.planes()))

    def contents(self, rule: Rule) -> Contents:
        """What the set step takes under this rule."""
        return self.as_set() if rule.states == 2 else self.as_states()


@attrs.frozen
class CellSet(CellData):
    """A frozenset of cells, or a dict of their states."""

    _cells: Contents = frozenset()

    def population(self) -> int:
        return len(self._cells)

    def bounds(self) -> Box | None:
        return geometry.bounds_of(self._cells)

    def memory(self) -> int:
        return BYTES_PER_TUPLE * len(self._cells)

    def translated(self, dx: int, dy: int) -> CellSet:
        return CellSet(geometry.translated(self._cells, dx, dy))

    def in_states(self, wanted: Container[int]) -> CellSet:
        return CellSet(frozenset([cell for cell, state in self.items() if state in wanted]))

    def items(self) -> Iterable[tuple[Cell, int]]:
        cells = self._cells
        return cells.items() if isinstance(cells, States) else zip(cells, repeat(1))

    def cells_by_plane(self) -> list[Iterable[Cell]]:
        if not isinstance(self._cells, States):
            return [self._cells]
        by_state = defaultdict(list)
        for cell, state in self._cells.items():
            by_state[state].append(cell)
        return [
            [cell for state in by_state if strips.is_in(state, plane) for cell in by_state[state]]
            for plane in range(strips.plane_count(max(by_state, default=1) + 1))
        ]

    def planes(self) -> list[Iterable[Strip]]:
        return [strips.from_cells(cells) for cells in self.cells_by_plane()]

    def blocks(self) -> Iterator[Row]:
        found = blank_blocks()
        for (x, y), state in self.items():
            found[y, x // BLOCK_WIDTH][x % BLOCK_WIDTH] = state
        return in_reading_order(found)

    def key(self) -> Hashable:
        return self._cells

    def as_set(self) -> Cells:
        return frozenset(self._cells)

    def as_states(self) -> States:
        cells = self._cells
        return cells if isinstance(cells, States) else States(dict.fromkeys(cells, 1))


def blank_blocks() -> dict[tuple[int, int], bytearray]:
    """Blocks to write states in, keyed by `(y, x // BLOCK_WIDTH)`."""
    return defaultdict(lambda: bytearray(BLOCK_WIDTH))


def in_reading_order(blocks: dict[tuple[int, int], bytearray]) -> Iterator[Row]:
    return ((column * BLOCK_WIDTH, y, bytes(blocks[y, column])) for y, column in sorted(blocks))
