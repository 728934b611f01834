"""Batches: strips in an array, and conversion to and from the pure Python forms."""

import struct
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from sparselife.cells.data import CellData, CellSet
from sparselife.cells.matrices import marshalled
from sparselife.cells.planes import Planes
from sparselife.cells.strips import Strip
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import LONG, WORD, Bytes, Longs, Struct, Words, longs, zeros
from sparselife.geometry import Cell, translated

STRIP_BITS = 32
X, Y, BITS = range(3)
STRIP_WORDS = 3

# Coordinates in compiled code stay within this, which leaves room for sums of them in an int64.
REACH_LEVEL = 60
REACH = 1 << REACH_LEVEL

SLICE = 1 << 12  # strips or nodes handled in one call, for a file or a tree
FARTHEST_LEVEL = 58  # and their coordinates stay below 2 to this power

_REGION = REACH // 2

# Few enough that the arrays on their way into an engine add little to its memory.
_CELLS_AT_ONCE = 1 << 11
_STRIPS_AT_ONCE = 1 << 9
_PACKED_AT_ONCE = 1 << 12


class Conversion(Struct):
    """The arguments of the compiled functions that make and read batches."""

    source: Longs
    count: int  # of strips in `source`
    words: Words
    marshalled: Bytes
    target: Longs


class Batch(NamedTuple):
    """Strips at most 32 bits wide, as x, y and bits in turn, with x and y counted from `origin`."""

    strips: Longs
    origin: Cell = (0, 0)
    plane: int = 0

    def cells(self) -> Iterable[Cell]:
        try:
            strips = self.absolute() if any(self.origin) else self.strips
        except OverflowError:
            return translated(frozenset(Batch(self.strips).cells()), *self.origin)
        native, conversion = library.either(), _conversion(strips)
        conversion.target = zeros(2 * native.count_bits(conversion), LONG)
        native.list_cells(conversion)
        return struct.iter_unpack(2 * LONG, conversion.target)

    def farthest(self) -> int:
        """The least n for which every x and y is in `range(-n, n)`."""
        return library.either().largest_coordinate(_conversion(self.strips)) + 1

    def absolute(self) -> Longs:
        """The strips counted from (0, 0), or OverflowError if they are beyond REACH."""
        if max(map(abs, self.origin)) > 2 * REACH:
            raise OverflowError
        strips = self.strips
        if any(self.origin):
            conversion = _conversion(strips)
            conversion.target = strips = zeros(len(conversion.source), LONG)
            library.either().move_strips(conversion, *self.origin)
        if Batch(strips).farthest() > REACH:
            raise OverflowError
        return strips


def _conversion(strips: Longs) -> Conversion:
    conversion = Conversion(source=strips)
    conversion.count = len(conversion.source) // STRIP_WORDS
    return conversion


def pack(cells: CellData | Iterator[Batch]) -> Iterator[Batch]:
    if isinstance(cells, Iterator):
        return cells
    planes = enumerate(_packed_planes(cells))
    return (Batch(each.strips, each.origin, plane) for plane, some in planes for each in some)


def _packed_planes(cells: CellData) -> Iterator[Iterator[Batch]]:
    if isinstance(cells, CellSet):
        yield from (_in_batches(p, _CELLS_AT_ONCE, _pack_cells) for p in cells.cells_by_plane())
        return
    for plane, strips in enumerate(cells.planes()):
        if isinstance(cells, Planes) and (words := cells.words(plane)):
            view, size = memoryview(words), _PACKED_AT_ONCE * STRIP_WORDS
            yield (Batch(view[at : at + size], cells.origin) for at in range(0, len(view), size))
        else:
            yield _in_batches(strips, _STRIPS_AT_ONCE, _pack_strips)


def joined(batches: Iterable[Batch]) -> "array[int]":
    """The strips of the batches in one array, counted from (0, 0)."""
    words = array(LONG)
    for batch in batches:
        words.frombytes((batch.absolute() if any(batch.origin) else batch.strips).tobytes())
    return words


def _in_batches(
    items: Iterable[Any], size: int, to_array: Callable[[Sequence[Any]], Longs]
) -> Iterator[Batch]:
    """Cells or strips that are beyond REACH are grouped by region, each with its own origin."""
    items = iter(items)
    while some := list(islice(items, size)):
        try:
            batches = [Batch(Batch(to_array(some)).absolute())]
        except OverflowError:
            regions = defaultdict(list)
            for x, y, *bits in some:
                near_x, near_y = x % _REGION, y % _REGION
                regions[x - near_x, y - near_y].append((near_x, near_y, *bits))
            batches = [Batch(to_array(near), origin) for origin, near in regions.items()]
        yield from batches


def _pack_cells(cells: Sequence[Cell]) -> Longs:
    conversion = Conversion(count=len(cells), target=zeros(STRIP_WORDS * len(cells), LONG))
    if data := marshalled(cells):
        conversion.marshalled = memoryview(bytearray(data))
        library.either().marshalled_to_strips(conversion)
    else:
        conversion.source = longs(chain.from_iterable(cells), 2 * len(cells))
        library.either().cells_to_strips(conversion)
    return conversion.target


def _pack_strips(plain: Sequence[Strip]) -> Longs:
    xs, ys, rows = zip(*plain, strict=True)
    if max(xs) >= REACH:
        raise OverflowError
    lengths = [-(-bits.bit_length() // STRIP_BITS) for bits in rows]
    data = b"".join([bits.to_bytes(4 * n, "little") for bits, n in zip(rows, lengths, strict=True)])
    conversion = _conversion(longs(chain(xs, ys, lengths), STRIP_WORDS * len(plain)))
    conversion.words = memoryview(bytearray(data)).cast(WORD)
    conversion.target = zeros(STRIP_WORDS * len(conversion.words), LONG)
    return conversion.target[: STRIP_WORDS * library.either().split_strips(conversion)]


def slices(count: int) -> Iterator[tuple[int, int]]:
    return ((first, min(first + SLICE, count)) for first in range(0, count, SLICE))
