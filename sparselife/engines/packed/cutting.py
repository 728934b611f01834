"""Compiled: a flood fill that cuts strips into pieces."""

from sparselife.engines.native.dialect import compiled, exported
from sparselife.engines.native.intrinsics import lowest_bit, mix
from sparselife.engines.packed.batch import BITS, STRIP_WORDS, X, Y
from sparselife.engines.packed.pieces import Cutter
from sparselife.pieces import INTERACTING

_EMPTY, _WAITING, _TAKEN = range(3)
_SALT = 0x2545F4914F6CDD1D


@exported
def cut_pieces(cutter: Cutter) -> int:
    """Return the number of pieces."""
    for strip in range(cutter.strip_count):
        x, y, bits = _strip(cutter, strip)
        while bits:
            slot = _slot(cutter, x + lowest_bit(bits), y)
            cutter.slots[slot] = _WAITING
            cutter.slots[slot + 1], cutter.slots[slot + 2] = x + lowest_bit(bits), y
            bits &= bits - 1
    count = end = 0
    for strip in range(cutter.strip_count):
        x, y, bits = _strip(cutter, strip)
        while bits:
            if _take(cutter, x + lowest_bit(bits), y, end):
                end = _flood(cutter, count, end)
                count += 1
            bits &= bits - 1
    return count


@compiled
def _strip(cutter: Cutter, index: int) -> tuple[int, int, int]:
    at = index * STRIP_WORDS
    return cutter.strips[at + X], cutter.strips[at + Y], cutter.strips[at + BITS]


@compiled
def _slot(cutter: Cutter, x: int, y: int) -> int:
    """Where a cell is in `slots`, or would go."""
    slot = mix(mix(x, _SALT) ^ y, _SALT)
    while True:
        at = 3 * (slot & cutter.slot_mask)
        if cutter.slots[at] == _EMPTY or (cutter.slots[at + 1] == x and cutter.slots[at + 2] == y):
            return at
        slot += 1


@compiled
def _take(cutter: Cutter, x: int, y: int, end: int) -> bool:
    """If this cell is alive and in no piece yet, write it at `end`."""
    slot = _slot(cutter, x, y)
    if cutter.slots[slot] != _WAITING:
        return False
    cutter.slots[slot] = _TAKEN
    cutter.cells[end], cutter.cells[end + 1] = x, y
    return True


@compiled
def _flood(cutter: Cutter, piece: int, start: int) -> int:
    """Complete the piece whose first cell is at `start`, and return where it ends."""
    left, top = cutter.cells[start], cutter.cells[start + 1]
    at, end = start, start + 2
    while at < end:
        x, y = cutter.cells[at], cutter.cells[at + 1]
        left, top, at = min(left, x), min(top, y), at + 2
        for dy in range(-INTERACTING, INTERACTING + 1):
            for dx in range(-INTERACTING, INTERACTING + 1):
                end += 2 * _take(cutter, x + dx, y + dy, end)
    for cell in range(start // 2, end // 2):
        cutter.cells[2 * cell] -= left
        cutter.cells[2 * cell + 1] -= top
    cutter.pieces[3 * piece], cutter.pieces[3 * piece + 1] = left, top
    cutter.pieces[3 * piece + 2] = end
    return end
