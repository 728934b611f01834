"""Compiled: making and reading batches, and what a Window does with a strip."""

from sparselife.cells import strips as plain
from sparselife.cells.matrices import CELL_BYTES, HEADER_BYTES, X_BYTE, Y_BYTE
from sparselife.engines.fast.batches import BITS, STRIP_BITS, STRIP_WORDS, Conversion, X, Y
from sparselife.engines.fast.kernel.layout import BANDS, LANES, VECTOR_LANES
from sparselife.engines.fast.window import COUNT, LIST, UNPACK, Window
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import BYTES_AT_ONCE, add_to_bytes, lowest_bit, popcount
from sparselife.engines.jit.struct import Longs

weight = compiled(plain.weight)


@compiled
def word_of(row: int) -> int:
    """Where in a square a row is kept."""
    return row % 2 * VECTOR_LANES + row // 2 % 2 * LANES + row // BANDS


@compiled
def strip_at(strips: Longs, index: int) -> tuple[int, int, int]:
    at = index * STRIP_WORDS
    return strips[at + X], strips[at + Y], strips[at + BITS]


@compiled
def put_strip(strips: Longs, index: int, x: int, y: int, bits: int) -> None:
    at = index * STRIP_WORDS
    strips[at + X], strips[at + Y], strips[at + BITS] = x, y, bits


@exported
def cells_to_strips(job: Conversion) -> int:
    """The source has the x and y of each cell."""
    for cell in range(job.count):
        put_strip(job.target, cell, job.source[2 * cell], job.source[2 * cell + 1], 1)
    return 0


@exported
def marshalled_to_strips(job: Conversion) -> int:
    for cell in range(job.count):
        at = HEADER_BYTES + cell * CELL_BYTES
        put_strip(job.target, cell, _int32(job, at + X_BYTE), _int32(job, at + Y_BYTE), 1)
    return 0


@compiled
def _int32(job: Conversion, at: int) -> int:
    data = job.marshalled
    unsigned = data[at] | data[at + 1] << 8 | data[at + 2] << 16 | data[at + 3] << 24
    return unsigned - (unsigned >> 31 << 32)


@exported
def split_strips(job: Conversion) -> int:
    """Make a strip of each word that has a live cell, and return how many there are.

    The source has every long strip's x, then every y, then every length in words.
    """
    made = word = 0
    for index in range(job.count):
        x, y = job.source[index], job.source[job.count + index]
        for offset in range(job.source[2 * job.count + index]):
            if job.words[word]:
                put_strip(job.target, made, x + offset * STRIP_BITS, y, job.words[word])
                made += 1
            word += 1
    return made


@exported
def move_strips(job: Conversion, dx: int, dy: int) -> int:
    for index in range(job.count):
        x, y, bits = strip_at(job.source, index)
        put_strip(job.target, index, x + dx, y + dy, bits)
    return 0


@exported
def largest_coordinate(job: Conversion) -> int:
    """A negative one counts as its complement, which unlike its negation cannot overflow."""
    largest = 0
    for index in range(job.count):
        x, y, _ = strip_at(job.source, index)
        largest = max(largest, x, ~x, y, ~y)
    return largest


@exported
def count_bits(job: Conversion) -> int:
    total = 0
    for index in range(job.count):
        total += popcount(job.source[index * STRIP_WORDS + BITS])
    return total


@exported
def list_cells(job: Conversion) -> int:
    at = 0
    for index in range(job.count):
        x, y, bits = strip_at(job.source, index)
        while bits:
            job.target[at], job.target[at + 1] = x + lowest_bit(bits), y
            at += 2
            bits &= bits - 1
    return 0


@compiled
def low_bits(count: int) -> int:
    """A mask of the first `count` cells of a strip; any count is allowed."""
    return (1 << max(0, min(count, STRIP_BITS))) - 1


@compiled
def overlaps(window: Window, x: int, y: int, side: int) -> bool:
    return window.left - side < x < window.right and window.top - side < y < window.bottom


@compiled
def show(window: Window, x: int, y: int, bits: int) -> None:
    bits &= low_bits(window.right - x) & ~low_bits(window.left - x)
    if not bits or not window.top <= y < window.bottom:
        return
    if window.mode == COUNT:
        window.total += popcount(bits)
    elif window.mode == LIST:
        put_strip(window.strips, window.total, x, y, bits)
        window.total += 1
    else:
        x, y = x - window.left + window.x_offset, y - window.top + window.y_offset
        if window.mode == UNPACK:
            unpack_strip(window, window.rows * window.columns, y * window.columns + x, bits)
        else:
            _paint(window, x, y, bits)


@compiled
def unpack_strip(window: Window, size: int, first: int, bits: int) -> None:
    """All at once, unless the strip's dead cells would overhang an end of the matrix."""
    if 0 <= first <= size - BYTES_AT_ONCE:
        add_to_bytes(window.matrix, first, bits, weight(window.plane))
        return
    while bits:
        window.matrix[first + lowest_bit(bits)] += weight(window.plane)
        bits &= bits - 1


@compiled
def _paint(window: Window, x: int, y: int, bits: int) -> None:
    row = y // window.cells_per_pixel * window.columns
    while bits:
        column = (x + lowest_bit(bits)) // window.cells_per_pixel
        in_pixel = bits & low_bits((column + 1) * window.cells_per_pixel - x)
        window.pixels[row + column] += popcount(in_pixel)
        bits ^= in_pixel
