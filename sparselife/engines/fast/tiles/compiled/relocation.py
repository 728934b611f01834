"""Copying tiles into new arrays, sorted into reading order.

The sort needs no memory of its own. Until the new `slots` are rebuilt, their two halves are what a
merge sort passes the old tiles' numbers between, and `order` is where the half in use starts.
The new `spares` hold each old tile's new number.
"""

from sparselife.engines.fast.kernel.layout import ALL_DIRECTIONS, DIRECTIONS
from sparselife.engines.fast.tiles.arrays import FREE, REQUESTS, Tiles
from sparselife.engines.fast.tiles.compiled.places import tile_words
from sparselife.engines.jit.dialect import compiled, exported


@exported
def list_kept_tiles(old: Tiles, new: Tiles) -> int:
    for tile in range(1, old.used):
        if old.kinds[tile] != FREE:
            new.slots[new.used] = tile
            new.used += 1
    return 0


@compiled
def _precedes(tiles: Tiles, first: int, second: int) -> bool:
    row, other_row = tiles.places[2 * first + 1], tiles.places[2 * second + 1]
    if row != other_row:
        return row < other_row
    return tiles.places[2 * first] < tiles.places[2 * second]


@exported
def merge_runs(old: Tiles, new: Tiles, order: int, run: int) -> int:
    """Merge sorted runs of this length in pairs, into the other half, and return its start."""
    merged, numbers, start = new.capacity - order, new.slots, 1
    while start < new.used:
        middle, end = min(start + run, new.used), min(start + 2 * run, new.used)
        left, right = start, middle
        for at in range(start, end):
            if right == end or (
                left < middle and _precedes(old, numbers[order + left], numbers[order + right])
            ):
                numbers[merged + at] = numbers[order + left]
                left += 1
            else:
                numbers[merged + at] = numbers[order + right]
                right += 1
        start = end
    return merged


@exported
def renumber_tiles(old: Tiles, new: Tiles, order: int) -> int:
    for tile in range(1, new.used):
        new.spares[new.slots[order + tile]] = tile
    new.shared[REQUESTS] = old.shared[REQUESTS]
    for index in range(old.shared[REQUESTS]):
        wanted = old.requests[index]
        asker = new.spares[wanted >> DIRECTIONS]
        new.requests[index] = asker << DIRECTIONS | wanted & ALL_DIRECTIONS
    return 0


@exported
def copy_tiles(old: Tiles, new: Tiles, order: int, first: int, last: int) -> int:
    words = tile_words(old)
    for tile in range(first, last):
        was = new.slots[order + tile]
        for word in range(words):
            new.cells[tile * words + word] = old.cells[was * words + word]
        for direction in range(DIRECTIONS):
            neighbour = old.links[was * DIRECTIONS + direction]
            new.links[tile * DIRECTIONS + direction] = new.spares[neighbour]
        new.places[2 * tile] = old.places[2 * was]
        new.places[2 * tile + 1] = old.places[2 * was + 1]
        new.kinds[tile] = old.kinds[was]
        new.awake[tile] = old.awake[was]
        new.awake[new.capacity + tile] = old.awake[old.capacity + was]
    return 0
