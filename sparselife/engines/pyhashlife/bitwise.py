"""Leaves for a two-state rule: 32x32 bits, so that a 64x64 square advances all at once.

The cell (x, y) is bit 64y + x. Shifting the square lays each cell's neighbour on top of it, and
logic gates on those shifted copies then apply the rule to every cell together.

A row's end touches the next row's start, which spoils one more cell from each side in every
generation. The middle half stays right for 16 generations, and is all that is kept.
"""

from collections.abc import Sequence
from functools import lru_cache
from struct import Struct

from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE
from sparselife.cells.quadtree import Builder
from sparselife.engines.gates import stepper
from sparselife.engines.pyhashlife import Evolve, Leaves

LEAF32_LEVEL = 5
LEAF32_SIDE = 1 << LEAF32_LEVEL
STRIDE = 2 * LEAF32_SIDE  # bits from one row to the next
MIDDLE_TIME = LEAF32_SIDE // 2

_DIAGONAL = STRIDE + 1
_LEAF_CELLS = sum((1 << LEAF32_SIDE) - 1 << STRIDE * y for y in range(LEAF32_SIDE))
_FIRST_ROWS = [(1 << STRIDE * rows) - 1 for rows in range(STRIDE + 1)]
_ROWS = Struct(f"<{LEAF32_SIDE}Q")


def _evolver(tables: tuple[bytes, ...]) -> Evolve:
    """The one or two tables take turns."""
    steps = [stepper(table) for table in tables] * 4
    runs = [steps[:length] for length in range(5)]

    def evolve(square: int, time: int) -> int:
        # Short ints are quicker, so every few generations drop the rows that can no longer reach
        # the middle, and set aside the empty ones at the top.
        square >>= (MIDDLE_TIME - time) * _DIAGONAL
        while time and (square := square & _FIRST_ROWS[LEAF32_SIDE + 2 * time]):
            blank, some = (square & -square).bit_length() - 1, min(time, 4)
            square >>= blank
            for generation in runs[some]:
                square = generation(square, STRIDE)
            square, time = square << blank >> 2 * some * _DIAGONAL, time - some
        return square & _LEAF_CELLS

    return evolve


class BitLeaves(Leaves):
    def __init__(self, tables: tuple[bytes, ...]) -> None:
        super().__init__(LEAF32_LEVEL, 1)
        self.evolvers = tuple(_evolver(tables[n:] + tables[:n]) for n in range(len(tables)))

    def population(self, leaf: int) -> int:
        return leaf.bit_count()

    def live_rows(self, leaf: int) -> Sequence[int]:
        return _ROWS.unpack(leaf.to_bytes(_ROWS.size, "little"))

    def from_plain(self, plain: int) -> int:
        spread = bytearray(STRIDE)
        spread[:: STRIDE // 8] = plain.to_bytes(LEAF_SIDE, "little")
        return int.from_bytes(spread, "little")

    def to_plain(self, leaf: int, builder: Builder) -> int:
        data, row_bytes = self.as_bytes(leaf), STRIDE // 8

        def part(level: int, first: int) -> int:
            """The square that starts at this byte. An 8x8 one is a byte wide."""
            if level == LEAF_LEVEL:
                rows = data[first : first + LEAF_SIDE * row_bytes : row_bytes]
                return builder.leaf(int.from_bytes(rows, "little"))
            east, south = 1 << level - 1 - LEAF_LEVEL, row_bytes << level - 1
            starts = (first, first + east, first + south, first + south + east)
            return builder.join(level, *[part(level - 1, start) for start in starts])

        return part(self.level, 0)


bit_leaves = lru_cache(maxsize=256)(BitLeaves)
