"""Proving from an envelope that a pattern is ash, and listing its objects."""

from sparselife.engines.fast.batches import REACH, STRIP_BITS
from sparselife.engines.fast.census.arrays import (
    FIRST,
    LATEST,
    MOST_OBJECTS,
    OBJECT_WORDS,
    SHAPE_SIDE,
    STRETCH_WORDS,
    WAITING,
    CellTable,
    Census,
)
from sparselife.engines.fast.census.compiled.flood_fill import flood, stretch_at
from sparselife.engines.fast.tiles.arrays import (
    AXIS_LONGS,
    DISPLACEMENT,
    GREATEST,
    LEAST,
    PATH_LONGS,
)
from sparselife.engines.fast.tiles.compiled.ships import will_meet
from sparselife.engines.jit.dialect import compiled
from sparselife.engines.jit.intrinsics import mix

_SALT = 0x2545F4914F6CDD1D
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
    paths = census.paths
    for ship in range(0, count * PATH_LONGS, PATH_LONGS):
        dx, dy = paths[ship + DISPLACEMENT], paths[ship + AXIS_LONGS + DISPLACEMENT]
        for other in range(0, count * PATH_LONGS if dx or dy else 0, PATH_LONGS):
            alike = (
                dx == paths[other + DISPLACEMENT] and dy == paths[other + AXIS_LONGS + DISPLACEMENT]
            )
            if not alike and will_meet(paths, ship, other, 1):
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
        path = index * PATH_LONGS + axis * AXIS_LONGS
        census.paths[path + LEAST], census.paths[path + GREATEST] = least, greatest
        census.paths[path + DISPLACEMENT] = later_y - y if axis else later_x - x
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
