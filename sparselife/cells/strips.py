"""Strips: the plain form in which rows of cells travel between files and engines.

A strip `(x, y, bits)` has a live cell at (x + i, y) for each set bit i. `bits` is positive and
at most STRIP_WIDTH bits long. Strips come in any order, and no cell is in two of them.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

import attrs

from sparselife.geometry import Box, Cell, Cells, box_between

Strip = tuple[int, int, int]
STRIP_WIDTH = 4096

_WORD = 64
_WORD_BITS = (1 << _WORD) - 1
_DIGITS_AS_BYTES = bytes.maketrans(b"01", b"\0\1")
_SET_BITS = [[bit for bit in range(8) if byte >> bit & 1] for byte in range(256)]


@attrs.frozen
class PackedStrips:
    """Strips of at most 32 bits in an array, as compiled code makes and takes them."""

    words: "array[int]"  # x, y and bits for each, with x and y counted from `origin`
    population: int
    box: Box | None  # the bounds, also counted from `origin`
    origin: Cell = (0, 0)

    def __len__(self) -> int:
        return len(self.words) // 3

    def __iter__(self) -> Iterator[Strip]:
        (left, top), words = self.origin, iter(self.words)
        return ((left + x, top + y, bits) for x, y, bits in zip(words, words, words, strict=True))


Strips = list[Strip] | PackedStrips


def from_cells(cells: Iterable[Cell]) -> list[Strip]:
    words: dict[Cell, int] = defaultdict(int)
    for x, y in cells:
        words[x // _WORD, y] |= 1 << x % _WORD
    return [(word * _WORD, y, bits) for (word, y), bits in words.items()]


def aligned(strips: Iterable[Strip]) -> dict[Cell, int]:
    """The same cells as `{(x, y): bits}`, cut at fixed columns so that two lists can be matched."""
    words: dict[Cell, int] = defaultdict(int)
    for x, y, bits in strips:
        x, bits = x - x % _WORD, bits << x % _WORD
        while bits:
            words[x, y] |= bits & _WORD_BITS
            x, bits = x + _WORD, bits >> _WORD
    return words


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


def translated(strips: Strips, dx: int, dy: int) -> Strips:
    if isinstance(strips, PackedStrips):
        return attrs.evolve(strips, origin=(strips.origin[0] + dx, strips.origin[1] + dy))
    return [(x + dx, y + dy, bits) for x, y, bits in strips] if dx or dy else strips


def population(strips: Iterable[Strip]) -> int:
    if isinstance(strips, PackedStrips):
        return strips.population
    return sum(bits.bit_count() for _, _, bits in strips)


def bounds(strips: Strips) -> Box | None:
    if isinstance(strips, PackedStrips):
        box, (dx, dy) = strips.box, strips.origin
        return None if box is None else Box(box.x + dx, box.y + dy, box.width, box.height)
    if not strips:
        return None
    return box_between(
        min(x + lowest_bit(bits) for x, _, bits in strips),
        min(y for _, y, _ in strips),
        max(x + bits.bit_length() - 1 for x, _, bits in strips),
        max(y for _, y, _ in strips),
    )


def as_bytes(bits: int, length: int = 1) -> bytes:
    """A byte of 0 or 1 for each bit, lowest first, and at least `length` of them."""
    return f"{bits:0{length}b}"[::-1].encode().translate(_DIGITS_AS_BYTES)


def lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
