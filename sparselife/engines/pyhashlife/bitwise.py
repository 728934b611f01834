"""Leaves for a two-state rule: 32x32 bits, so that a 64x64 square advances all at once.

The cell (x, y) is bit 64y + x. Shifting the square lays each cell's neighbour on top of it, and
logic gates on those shifted copies then apply the rule to every cell together.

A row's end touches the next row's start, which spoils one more cell from each side in every
generation. The middle half stays right for 16 generations, and is all that is kept.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from struct import Struct
from typing import Any, cast

from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE
from sparselife.cells.quadtree import Builder
from sparselife.engines.pyhashlife import Evolve, Leaves
from sparselife.rule import CONWAY
from sparselife.rules.neighbourhoods import NEIGHBOURHOOD

LEAF32_LEVEL = 5
LEAF32_SIDE = 1 << LEAF32_LEVEL
STRIDE = 2 * LEAF32_SIDE  # bits from one row to the next
MIDDLE_TIME = LEAF32_SIDE // 2

_DIAGONAL = STRIDE + 1
_LEAF_CELLS = sum((1 << LEAF32_SIDE) - 1 << STRIDE * y for y in range(LEAF32_SIDE))
_FIRST_ROWS = [(1 << STRIDE * rows) - 1 for rows in range(STRIDE + 1)]
_ROWS = Struct(f"<{LEAF32_SIDE}Q")
_SYNTHESIS_EFFORT = 1_500  # a few gates more than the best circuit has, in a fifth of the time

Step = Callable[[int, int], int]  # cells in rows of some stride, one generation on


def _conway(east: int, stride: int) -> int:
    """One generation. It only ever shifts left, so the cells come out one down and one across."""
    centre, west = east << 1, east << 2
    # In binary, how many are alive of the two cells beside each cell, and of all three in its row.
    beside_1, beside_2 = east ^ west, east & west
    below_1, below_2 = beside_1 ^ centre, beside_2 | beside_1 & centre
    above_1, above_2 = below_1 << (two_rows := stride + stride), below_2 << two_rows
    centre, beside_1, beside_2 = centre << stride, beside_1 << stride, beside_2 << stride
    odd = above_1 ^ below_1
    ones, carry = odd ^ beside_1, above_1 & below_1 | odd & beside_1
    # Two or three neighbours means exactly one of the four twos.
    one_two = (above_2 ^ below_2 ^ beside_2 ^ carry) & ((above_2 | below_2) ^ (beside_2 | carry))
    return one_two & (ones | centre)


def _from_circuit(table: bytes) -> Step:
    """The like of `_conway` for any rule."""
    from sparselife.rules.circuits import AND, AND_NOT, OR, XOR, synthesise

    circuit = synthesise(table, _SYNTHESIS_EFFORT)
    # Written out as Python, which runs twice as fast as a loop over the gates would.
    spellings = {
        AND: "s{0} & s{1}",
        OR: "s{0} | s{1}",
        XOR: "s{0} ^ s{1}",
        AND_NOT: "s{0} ^ s{0} & s{1}",
    }
    signals = [f"cells << {1 - dx}{' + stride' * (1 - dy)}" for dx, dy, _ in NEIGHBOURHOOD]
    signals += [spellings[gate].format(left, right) for gate, left, right in circuit.gates]
    lines = [f"s{signal} = {signals[signal]}" for signal in sorted(circuit.needed())]
    names: dict[str, Any] = {"__name__": __name__}
    exec("\n ".join(["def generation(cells, stride):", *lines, f"return s{circuit.output}"]), names)
    return cast(Step, names["generation"])


@lru_cache(maxsize=256)
def stepper(table: bytes) -> Step:
    return _conway if table == CONWAY.table else _from_circuit(table)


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
