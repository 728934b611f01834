"""The `pyhashlife` engine: HashLife in pure Python. Read `algorithm` first.

`Leaves`, below, says what the smallest squares must do, and `bitwise` and `bytewise` do it for two
states and for more. `engine` chooses the jumps and keeps within the memory limit. `loading` puts
cells in, and `queries` reads them out.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from sparselife.cells.quadtree import Builder

Evolve = Callable[[int, int], int]  # a square's middle, as a leaf, so many generations on


class Leaves(ABC):
    """How leaves are laid out and advanced, which is all that differs from one rule to another.

    A leaf is a small square in one int, with a bit or a byte for each cell, in reading order. Its
    rows are twice as long as they need be. So it is the top-left quarter of a square in the same
    layout, and four leaves make such a square with three shifts.
    """

    # For a start at generation 0, and at generation 1 if the background flashes.
    evolvers: tuple[Evolve, ...]
    memory = 0  # the most bytes that they keep for themselves

    def __init__(self, level: int, cell_bits: int) -> None:
        self.level, self.side, self.cell_bits = level, 1 << level, cell_bits
        self.middle_time = self.side // 2  # for which a square alone decides its middle
        self.stride = 2 * self.side * cell_bits  # bits from one row to the next
        self._east, self._south = self.side * cell_bits, self.side * self.stride
        self._to_middle = (self._east + self._south) // 2
        self._cells = sum((1 << self._east) - 1 << self.stride * y for y in range(self.side))

    def square(self, nw: int, ne: int, sw: int, se: int) -> int:
        return nw | ne << self._east | (sw | se << self._east) << self._south

    def middle(self, square: int) -> int:
        return square >> self._to_middle & self._cells

    def as_bytes(self, leaf: int) -> bytes:
        return leaf.to_bytes(self._south // 8, "little")

    @abstractmethod
    def population(self, leaf: int) -> int: ...

    @abstractmethod
    def live_rows(self, leaf: int) -> Sequence[int]:
        """For each row, a bit for each cell that is not in state 0."""

    @abstractmethod
    def from_plain(self, plain: int) -> int:
        """A Quadtree's 8x8 leaf, as the top-left corner of one of these."""

    @abstractmethod
    def to_plain(self, leaf: int, builder: Builder) -> int:
        """Add a leaf's cells to a Quadtree that is being built, and return their node."""
