"""Strips, which hold a row's cells as the bits of an int, and the bit planes that give them states.

A strip `(x, y, bits)` has a cell at (x + i, y) for each set bit i. `bits` is positive and at most
STRIP_WIDTH bits long. Strips come in any order, and no cell is in two of them.

Plane 0 holds every cell that is not in state 0. The planes after it hold the binary digits of each
state less one, lowest first. So two states need only one plane, and whatever asks only where the
cells are reads plane 0.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from sparselife.geometry import Box, Cell, Cells, States, box_between

Strip = tuple[int, int, int]
STRIP_WIDTH = 4096
BLOCK_WIDTH = 256  # a row is cut into blocks at the multiples of this

_WORD = 64
_BLOCK_BITS = (1 << BLOCK_WIDTH) - 1
_DIGITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")
_SET_BITS = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]


def from_cells(cells: Iterable[Cell]) -> list[Strip]:
    words: dict[Cell, int] = defaultdict(int)
    for x, y in cells:
        words[x // _WORD, y] |= 1 << x % _WORD
    return [(word * _WORD, y, bits) for (word, y), bits in words.items()]


def from_row(x: int, y: int, digits: str) -> Iterator[Strip]:
    """The strips of a row of any length that starts at (x, y), written with `0` and `1`."""
    start = digits.find("1")
    while start >= 0:
        yield x + start, y, int(digits[start : start + STRIP_WIDTH][::-1], 2)
        start = digits.find("1", start + STRIP_WIDTH)


def to_cells(strips: Iterable[Strip]) -> Cells:
    # Cells of one column share an int, which saves memory and makes them quicker to go through.
    columns: dict[int, int] = {}
    return frozenset(
        (columns.setdefault(column := x + 8 * index + bit, column), y)
        for x, y, bits in strips
        for index, byte in enumerate(bits.to_bytes((bits.bit_length() + 7) // 8, "little"))
        for bit in _SET_BITS[byte]
    )


def blocks(strips: Iterable[Strip]) -> dict[tuple[int, int], int]:
    """The bits of each block that has cells, by its `(y, x)`. The strips may overlap."""
    found: dict[tuple[int, int], int] = defaultdict(int)
    for x, y, bits in strips:
        x, bits = x - x % BLOCK_WIDTH, bits << x % BLOCK_WIDTH
        while bits:
            if block := bits & _BLOCK_BITS:
                found[y, x] |= block
            x, bits = x + BLOCK_WIDTH, bits >> BLOCK_WIDTH
    return found


def population(strips: Iterable[Strip]) -> int:
    return sum(bits.bit_count() for _, _, bits in strips)


def bounds(strips: Sequence[Strip]) -> Box | None:
    if not strips:
        return None
    return box_between(
        min(x + lowest_bit(bits) for x, _, bits in strips),
        min(y for _, y, _ in strips),
        max(x + bits.bit_length() - 1 for x, _, bits in strips),
        max(y for _, y, _ in strips),
    )


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def as_bytes(bits: int, length: int = 1) -> bytes:
    """A byte of 0 or 1 for each bit, lowest first, and at least `length` of them."""
    return f"{bits:0{length}b}"[::-1].encode().translate(_DIGITS_AS_BYTES)


# Bit planes


def plane_count(states: int) -> int:
    return 1 + (states - 2).bit_length()


def weight(plane: int) -> int:
    """What a cell's being in this plane adds to its state."""
    return 1 << max(plane - 1, 0)


def is_in(state: int, plane: int) -> bool:
    return state > 0 and (plane == 0 or state - 1 & weight(plane) > 0)


def summed(planes: Iterable[Iterable[Cell]]) -> States:
    """Each cell's state, from the cells of each plane."""
    planes = iter(planes)
    states = States(dict.fromkeys(next(planes), 1))
    for plane, cells in enumerate(planes, 1):
        more = weight(plane)
        for cell in cells:
            states[cell] += more
    return states


def as_states(planes: Sequence[int], length: int) -> bytes:
    """A byte for the state of each of `length` cells, from their bits in each plane."""
    if len(planes) == 1:
        return as_bytes(planes[0], length)
    # No state is over 255, so the bytes add up without carries.
    terms = (int.from_bytes(as_bytes(bits, length)) * weight(n) for n, bits in enumerate(planes))
    return sum(terms).to_bytes(length)


def in_states(planes: Sequence[int], wanted: Container[int]) -> int:
    """Given some cells' bits in each plane, the bits of those that are in a wanted state."""
    by_state = {1: planes[0]}
    for plane, digits in enumerate(planes[1:], 1):
        if digits:
            higher = {state + weight(plane): bits & digits for state, bits in by_state.items()}
            by_state = {state: bits & ~digits for state, bits in by_state.items()} | higher
    return sum(bits for state, bits in by_state.items() if state in wanted)
