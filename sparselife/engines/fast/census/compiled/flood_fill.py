"""A hash set of cells, and the flood fill that splits it into components."""

from sparselife.cells.components import INTERACTING
from sparselife.engines.fast.batches import STRIP_BITS
from sparselife.engines.fast.census.arrays import (
    FIRST,
    LATEST,
    LEFT,
    ROW,
    STRETCH_WORDS,
    WAITING,
    CellTable,
    FloodFill,
)
from sparselife.engines.fast.compiled import strip_at
from sparselife.engines.jit.dialect import compiled, exported
from sparselife.engines.jit.intrinsics import lowest_bit, mix

_X_SALT, _SALT = 0x5851F42D4C957F2D, 0x2545F4914F6CDD1D
_STRETCH = (1 << STRIP_BITS) - 1
_NEAR = (1 << 2 * INTERACTING + 1) - 1


@compiled
def _slot(cells: CellTable, left: int, y: int) -> int:
    """Where a stretch is in `slots`, or would go."""
    slot = mix(left * _X_SALT + y, _SALT)
    while True:
        at = cells.slots[slot & cells.slot_mask] * STRETCH_WORDS
        if not at or (cells.stretches[at + LEFT] == left and cells.stretches[at + ROW] == y):
            return slot & cells.slot_mask
        slot += 1


@compiled
def stretch_at(cells: CellTable, x: int, y: int) -> int:
    """Where the words of a cell's stretch start. Stretch 0 is empty, and stands for any missing."""
    return int(cells.slots[_slot(cells, x & -STRIP_BITS, y)]) * STRETCH_WORDS


@compiled
def clear(cells: CellTable) -> None:
    for slot in range(cells.slot_mask + 1):
        cells.slots[slot] = 0
    cells.count = 0


@compiled
def toggle(cells: CellTable, x: int, y: int, bits: int) -> bool:
    """Put a strip's cells in the set, and turn them over in LATEST. False if there is no room."""
    left, bits = x & -STRIP_BITS, bits << x % STRIP_BITS
    while bits:
        if bits & _STRETCH:
            slot = _slot(cells, left, y)
            if not cells.slots[slot]:
                if cells.count == cells.capacity:
                    return False
                cells.count += 1
                cells.slots[slot], at = cells.count, cells.count * STRETCH_WORDS
                cells.stretches[at + LEFT], cells.stretches[at + ROW] = left, y
                for word in (WAITING, FIRST, LATEST):
                    cells.stretches[at + word] = 0
            at = cells.slots[slot] * STRETCH_WORDS
            cells.stretches[at + WAITING] |= bits & _STRETCH
            cells.stretches[at + LATEST] ^= bits & _STRETCH
        left, bits = left + STRIP_BITS, bits >> STRIP_BITS
    return True


@compiled
def flood(cells: CellTable, stretch: int, start: int) -> int:
    """List the component of a stretch's first waiting cell from `start` on, and return its end."""
    at = stretch * STRETCH_WORDS
    waiting = cells.stretches[at + WAITING]
    end = _take(cells, at, waiting & -waiting, start)
    while start < end:
        x, y = cells.cells[start] - INTERACTING, cells.cells[start + 1]
        near = _NEAR << x % STRIP_BITS
        for row in range(y - INTERACTING, y + INTERACTING + 1):
            end = _take(cells, stretch_at(cells, x, row), near, end)
            if near >> STRIP_BITS:
                end = _take(cells, stretch_at(cells, x + STRIP_BITS, row), near >> STRIP_BITS, end)
        start += 2
    return end


@compiled
def _take(cells: CellTable, at: int, bits: int, end: int) -> int:
    """List those of a stretch's cells that are waiting and in `bits`."""
    bits &= cells.stretches[at + WAITING]
    cells.stretches[at + WAITING] ^= bits
    while bits:
        cells.cells[end] = cells.stretches[at + LEFT] + lowest_bit(bits)
        cells.cells[end + 1] = cells.stretches[at + ROW]
        bits, end = bits & bits - 1, end + 2
    return end


@exported
def find_components(fill: FloodFill, cells: CellTable) -> int:
    """List each component's cells, counted from its corner, and return how many there are."""
    for strip in range(fill.strip_count):
        x, y, bits = strip_at(fill.strips, strip)
        toggle(cells, x, y, bits)
    count = end = 0
    for stretch in range(1, cells.count + 1):
        while cells.stretches[stretch * STRETCH_WORDS + WAITING]:
            start, end = end, flood(cells, stretch, end)
            left, top = cells.cells[start], cells.cells[start + 1]
            for cell in range(start // 2, end // 2):
                left, top = min(left, cells.cells[2 * cell]), min(top, cells.cells[2 * cell + 1])
            for cell in range(start // 2, end // 2):
                cells.cells[2 * cell] -= left
                cells.cells[2 * cell + 1] -= top
            fill.components[3 * count], fill.components[3 * count + 1] = left, top
            fill.components[3 * count + 2] = end
            count += 1
    return count
