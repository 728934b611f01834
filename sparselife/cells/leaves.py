"""The leaves of a Quadtree.

A leaf is an int that holds an 8x8 square in each of its bit planes: bit 64p + 8y + x is for the
cell (x, y) in plane p. A square smaller than a leaf is written as a leaf's top-left corner.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

from sparselife.cells import strips
from sparselife.cells.data import CellData
from sparselife.geometry import Cell
from sparselife.support.limits import MAX_STATES

LEAF_LEVEL = 3
LEAF_SIDE = 1 << LEAF_LEVEL
Y_OFFSET = 1  # macrocell's root lies one row lower than if it were centred
Join = Callable[[int, int, int, int, int], int]  # makes a node from its level and its quadrants
LEAF_CELLS = LEAF_SIDE**2
PLANE_BITS = (1 << LEAF_CELLS) - 1
_PLANE_BYTES = (1 << 8 * LEAF_CELLS) - 1
_PLANES = range(strips.plane_count(MAX_STATES))
EVERY_PLANE = sum(1 << plane * LEAF_CELLS for plane in _PLANES)  # times bits, copies them to each


def leaves_of(cells: CellData) -> dict[Cell, int]:
    """Each leaf that has cells, by its column and row."""
    leaves: dict[Cell, int] = defaultdict(int)
    for plane, listed in enumerate(cells.planes()):
        for x, y, bits in listed:
            column, offset = divmod(x, LEAF_SIDE)
            row, dy = divmod(y - Y_OFFSET, LEAF_SIDE)
            bits, shift = bits << offset, plane * LEAF_CELLS + dy * LEAF_SIDE
            for index, byte in enumerate(bits.to_bytes((bits.bit_length() + 7) // 8, "little")):
                if byte:
                    leaves[column + index, row] |= byte << shift
    return leaves


def leaves_in_reading_order(cells: CellData) -> dict[Cell, int]:
    """As `leaves_of`, but visiting each cell once, and not once for each of its planes."""
    leaves: dict[Cell, bytearray] = defaultdict(lambda: bytearray(LEAF_SIDE**2))
    blank = bytes(LEAF_SIDE)
    for x, y, states in cells.blocks():
        row, dy = divmod(y - Y_OFFSET, LEAF_SIDE)
        for at in range(0, len(states), LEAF_SIDE):
            if (part := states[at : at + LEAF_SIDE]) != blank:
                leaves[(x + at) // LEAF_SIDE, row][dy * LEAF_SIDE : (dy + 1) * LEAF_SIDE] = part
    return {place: leaf_of(bytes(leaf)) for place, leaf in leaves.items()}


def planes_of(leaf: int) -> list[int]:
    return [leaf >> start & PLANE_BITS for start in range(0, leaf.bit_length(), LEAF_CELLS)]


def leaf_states(leaf: int) -> bytes:
    """A byte for each cell of a leaf, in reading order."""
    spread = int.from_bytes(strips.as_bytes(leaf), "little")  # a byte for each bit of every plane
    states = spread & _PLANE_BYTES
    for plane in range(1, -(-leaf.bit_length() // LEAF_CELLS)):
        states += (spread >> 8 * LEAF_CELLS * plane & _PLANE_BYTES) * strips.weight(plane)
    return states.to_bytes(LEAF_CELLS, "little")


def leaf_of(states: bytes) -> int:
    """The reverse of `leaf_states`."""
    planes = reversed(range(strips.plane_count(max(states) + 1)))
    backwards = states[::-1]
    return int(b"".join([backwards.translate(_digits(plane)) for plane in planes]), 2)


@cache
def _digits(plane: int) -> bytes:
    return bytes(b"01"[strips.is_in(state, plane)] for state in range(MAX_STATES))


@cache
def cell_square(state: int) -> int:
    """The square of level 0 whose one cell is in this state."""
    return sum(strips.is_in(state, plane) << plane * LEAF_CELLS for plane in _PLANES)


def joined(level: int, nw: int, ne: int, sw: int, se: int) -> int:
    """A square that is no larger than a leaf, from its quadrants."""
    half = 1 << level - 1
    return nw | ne << half | (sw | se << half) << half * LEAF_SIDE


def quartered(level: int, square: int) -> tuple[int, int, int, int]:
    """The reverse of `joined`."""
    half, mask = 1 << level - 1, _whole_square(level - 1)
    south = square >> half * LEAF_SIDE
    return square & mask, square >> half & mask, south & mask, south >> half & mask


def leaf_folder(join: Join) -> Callable[..., int]:
    """For `Quadtree.fold`: it goes on down through a leaf, to nodes of level 1 that hold states."""

    @cache
    def fold(square: int, level: int = LEAF_LEVEL) -> int:
        if not (square and level):
            return square and leaf_states(square)[0]
        (nw, ne, sw, se), below = quartered(level, square), level - 1
        return join(level, fold(nw, below), fold(ne, below), fold(sw, below), fold(se, below))

    return fold


@cache
def _whole_square(level: int) -> int:
    return joined(level, *[_whole_square(level - 1)] * 4) if level else cell_square(MAX_STATES)
