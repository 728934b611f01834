"""Proving from an envelope that a pattern is ash, and listing its objects."""

from sparselife.cells.components import INTERACTING
from sparselife.engines.fast.batches import REACH, STRIP_BITS
from sparselife.engines.fast.census.arrays import (
    FIRST,
    LATEST,
    MOST_OBJECTS,
    OBJECT_WORDS,
    PATH_WORDS,
    SHAPE_SIDE,
    STRETCH_WORDS,
    WAITING,
    CellTable,
    Census,
)
from sparselife.engines.fast.census.compiled.flood_fill import flood, stretch_at
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import mix

_SALT = 0x2545F4914F6CDD1D
_LEAST, _GREATEST, _DISPLACEMENT, _AXIS_WORDS = range(4)  # in a path
_FAR = 4 * REACH


@compiled
def prove(census: Census, envelope: CellTable) -> bool:
    """If the pattern is ash, add its objects to `objects`, as they lay when the look began."""
    count = 0
    for stretch in range(1, envelope.count + 1):
        while envelope.stretches[stretch * STRETCH_WORDS + WAITING]:
            size = flood(envelope, stretch, 0) // 2
            if count == MOST_OBJECTS or not _repeats(census, envelope, size, count):
                return False
            count += 1
    for ship in range(count):
        path = ship * PATH_WORDS + _DISPLACEMENT
        if census.paths[path] or census.paths[path + _AXIS_WORDS]:
            for other in range(count):
                if _will_meet(census, ship, other):
                    return False
    census.object_count += count
    return True


@compiled
def _repeats(census: Census, envelope: CellTable, size: int, index: int) -> bool:
    """If the component just found ends in its first shape, note it as the object of this index."""
    x, y, height = _draw(census, envelope, size, FIRST, 0)
    later_x, later_y, later_height = _draw(census, envelope, size, LATEST, SHAPE_SIDE)
    if height != later_height or not height:
        return False
    for row in range(height):
        if census.rows[row] != census.rows[SHAPE_SIDE + row]:
            return False
    at = (census.object_count + index) * OBJECT_WORDS
    census.objects[at] = _number_of_shape(census, height)
    census.objects[at + 1], census.objects[at + 2] = x, y
    for axis in range(2):
        least, greatest = _FAR, -_FAR
        for cell in range(size):
            least = min(least, envelope.cells[2 * cell + axis])
            greatest = max(greatest, envelope.cells[2 * cell + axis])
        path = index * PATH_WORDS + axis * _AXIS_WORDS
        census.paths[path + _LEAST], census.paths[path + _GREATEST] = least, greatest
        census.paths[path + _DISPLACEMENT] = later_y - y if axis else later_x - x
    return census.objects[at] != 0


@compiled
def _draw(
    census: Census, envelope: CellTable, size: int, word: int, at: int
) -> tuple[int, int, int]:
    """Draw a component's FIRST or LATEST cells in `rows`: their corner, and the height or 0."""
    left, top, right, bottom = _FAR, _FAR, -_FAR, -_FAR
    for cell in range(size):
        x, y = envelope.cells[2 * cell], envelope.cells[2 * cell + 1]
        if _is_alive(envelope, x, y, word):
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    if right < left or max(right - left, bottom - top) >= SHAPE_SIDE:
        return 0, 0, 0
    for row in range(bottom - top + 1):
        census.rows[at + row] = 0
    for cell in range(size):
        x, y = envelope.cells[2 * cell], envelope.cells[2 * cell + 1]
        if _is_alive(envelope, x, y, word):
            census.rows[at + y - top] |= 1 << x - left
    return left, top, bottom - top + 1


@compiled
def _is_alive(envelope: CellTable, x: int, y: int, word: int) -> int:
    return int(envelope.stretches[stretch_at(envelope, x, y) + word]) >> x % STRIP_BITS & 1


@compiled
def _number_of_shape(census: Census, height: int) -> int:
    """Find the shape that is first in `rows`, or else add it. 0 if there is no room."""
    slot = height
    for row in range(height):
        slot = mix(slot ^ census.rows[row], _SALT)
    while census.shape_slots[slot & census.shape_mask]:
        number = int(census.shape_slots[slot & census.shape_mask])
        if _is_shape(census, number, height):
            return number
        slot += 1
    number = census.shapes_used
    if number + 1 + height > census.shapes_capacity:
        return 0
    census.shapes[number] = height
    for row in range(height):
        census.shapes[number + 1 + row] = census.rows[row]
    census.shapes_used, census.shape_slots[slot & census.shape_mask] = number + 1 + height, number
    return number


@compiled
def _is_shape(census: Census, number: int, height: int) -> bool:
    row = 0 if census.shapes[number] == height else height + 1
    while row < height and census.shapes[number + 1 + row] == census.rows[row]:
        row += 1
    return row == height


@compiled
def _will_meet(census: Census, one: int, other: int) -> bool:
    """Whether, in some later period, the boxes of two envelopes are near enough to interact."""
    first, last, closing = 1, _FAR, False
    for axis in range(2):
        a, b = one * PATH_WORDS + axis * _AXIS_WORDS, other * PATH_WORDS + axis * _AXIS_WORDS
        speed = census.paths[a + _DISPLACEMENT] - census.paths[b + _DISPLACEMENT]
        # On this axis they are near once the one has gained from `low` to `high` on the other.
        low = census.paths[b + _LEAST] - census.paths[a + _GREATEST] - INTERACTING
        high = census.paths[b + _GREATEST] - census.paths[a + _LEAST] + INTERACTING
        if speed < 0:
            speed, low, high = -speed, -high, -low
        if speed:
            first, last, closing = max(first, -(-low // speed)), min(last, high // speed), True
        elif not low <= 0 <= high:
            return False
    return closing and first <= last
