"""Allocating the tiles engine's arrays, and moving its tiles into bigger ones."""

import numpy as np

from sparselife.engines.kernel.layout import ALL_DIRECTIONS, DIRECTIONS, TILE_WORDS
from sparselife.engines.packed.engine import zeros
from sparselife.engines.tiles.state import CHUNK, FREE, REQUESTS, SLOTS_PER_TILE, Tiles

# Each array's name, its type, and how many items it has for every tile.
_ARRAYS = (
    ("cells", np.uint32, TILE_WORDS),
    ("links", np.uint32, DIRECTIONS),
    ("places", np.int64, 2),
    ("kinds", np.uint8, 1),
    ("awake", np.uint8, 2),
    ("slots", np.uint32, SLOTS_PER_TILE),
    ("spares", np.uint32, 1),
    ("requests", np.int64, 1),
)
TILE_BYTES = sum(np.dtype(dtype).itemsize * items for _, dtype, items in _ARRAYS)
MOST_TILES = 1 << 30
_TILES_AT_ONCE = 1 << 14


def whole_chunks(tiles: int) -> int:
    return tiles // CHUNK * CHUNK


def allocate(capacity: int) -> Tiles:
    arrays = {name: zeros(capacity * items, dtype) for name, dtype, items in _ARRAYS}
    return Tiles(capacity=capacity, used=1, **arrays)


def _successor(old: Tiles, capacity: int) -> Tiles:
    """A world with no tiles, and all else as before."""
    new = allocate(capacity)
    own = {"capacity", "used", "spare_count", *(name for name, _, _ in _ARRAYS)}
    for name in Tiles.layout.keys() - own:
        setattr(new, name, getattr(old, name))
    new.shared = zeros(old.shared.size, np.int64)
    return new


def emptied(world: Tiles) -> Tiles:
    if world.capacity > CHUNK:
        world = _successor(world, CHUNK)
    for array in (world.cells, world.kinds, world.awake, world.slots, world.shared):
        array.fill(0)
    world.used, world.spare_count, world.roused, world.elapsed = 1, 0, 0, 0
    return world


def relocated(old: Tiles, capacity: int) -> Tiles:
    """A copy of the world with its tiles in reading order, which keeps neighbours close in memory.

    Its slots have yet to be rebuilt. The old world stays whole, so this may be interrupted.
    """
    new = _successor(old, capacity)
    (kept,) = (old.kinds != FREE).nonzero()
    order = np.concatenate([[0], kept[np.lexsort(old.places.reshape(-1, 2)[kept].T)]])
    new.used = len(order)
    renumbered = np.zeros(old.capacity, np.uint32)
    renumbered[order] = np.arange(new.used)
    for first in range(0, new.used, _TILES_AT_ONCE):
        tiles = order[first : first + _TILES_AT_ONCE]
        moved = slice(first, first + len(tiles))
        for name in ("cells", "links", "places", "kinds"):
            rows = getattr(old, name).reshape(old.capacity, -1)[tiles]
            target = getattr(new, name).reshape(capacity, -1)
            target[moved] = renumbered[rows] if name == "links" else rows
        new.awake.reshape(2, -1)[:, moved] = old.awake.reshape(2, -1)[:, tiles]

    requests = old.requests[: old.shared[REQUESTS]]
    askers = renumbered[requests >> DIRECTIONS].astype(np.int64)
    new.requests[: len(requests)] = askers << DIRECTIONS | requests & ALL_DIRECTIONS
    new.shared[REQUESTS] = len(requests)
    return new
