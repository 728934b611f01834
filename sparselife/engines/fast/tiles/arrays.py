"""The arrays and counters of the tiles engine, and moving its tiles into bigger ones."""

from sparselife.engines.fast.kernel.layout import DIRECTIONS, TILE_WORDS
from sparselife.engines.fast.threads import LINE
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import (
    BYTE,
    ITEM_BYTES,
    LONG,
    WORD,
    Bytes,
    Longs,
    Struct,
    Words,
    zeros,
)

FREE, INNER, BOUNDARY = range(3)  # kinds of tile
AWAKE = 0xFF

CHUNK = 128  # tiles that a thread claims at a time; the capacity is a multiple of it
VISITS_AT_ONCE = 2 * CHUNK
SLOTS_PER_TILE = 2

# Counters that threads share, after DISMISSED: these, then one for each stripe.
REQUESTS, CHUNKS_DONE, VISITS, STRIPES = range(LINE, 5 * LINE, LINE)

# A path is a box that moves. For x and then y: its least and greatest, and its displacement.
LEAST, GREATEST, DISPLACEMENT, AXIS_LONGS = range(4)
PATH_LONGS = 2 * AXIS_LONGS
# A spaceship that is out of the tiles has a path, the corner of its cells, their number and rows.
SHIP_X, SHIP_Y, SHIP_POPULATION, SHIP_ROWS = range(PATH_LONGS, PATH_LONGS + 4)
SHIP_SIDE, SHIP_PERIOD, MOST_SHIPS = 15, 4, 128
SHIP_LONGS = SHIP_ROWS + SHIP_SIDE
TILES_PER_SHIP = 4  # are kept spare, so that it can always be put back

PAUSED, FULL, ASLEEP, DONE = range(4)  # why compiled code returned


class Tiles(Struct):
    # By tile.
    cells: Words  # two squares for each plane
    links: Words  # eight neighbours
    places: Longs  # column and row
    kinds: Bytes
    awake: Bytes  # `capacity` flags for each of the two squares

    planes: int
    capacity: int
    used: int  # no tile from here on has been handed out
    slots: Words  # the hash table from place to tile, probed linearly; 0 is an empty slot
    spares: Words  # a stack of tiles that were given back
    spare_count: int
    requests: Longs  # tile * 256 + directions in which it needs a neighbour made

    current: int  # which square, 0 or 1
    elapsed: int  # generations run
    phase: int  # 1 if a flashing background was alive when `elapsed` was 0
    remaining: int  # generations to go
    stride: int  # generations in the step under way, or else in the last one
    all_awake: int  # whether every tile near a live cell is awake
    last_visits: int

    # The grid's top-left cell, its size (0 is infinite) and how its edges join.
    left: int
    top: int
    width: int
    height: int
    wraps: int  # 1 on a plain torus
    seams: int  # 1 if they join in any other way, which the rest describe as `Grid` does
    sphere: int
    shift_x: int
    shift_y: int
    twist_x: int
    twist_y: int

    # The cells' left, top, right and bottom when last measured, and then a tile on each edge.
    edges: Longs
    ships: Longs
    most_ships: int  # 0 unless the rule and the grid let them be taken out
    ship_count: int
    ships_at: int  # the generation at which they lie as recorded
    next_review: int  # of the ships

    step_tiles: int
    step_square: int

    threads: int
    shared: Longs
    yield_processor: int  # a C function
    # Scratch space, by thread.
    visiting: Words
    reports: Words
    squares: Words


class Edit(Struct):
    """Strips to be toggled all in one call, so that no interruption leaves only some of them."""

    strips: Longs
    planes: Bytes  # which each is in
    count: int


# Each array's name, its type, and how many items it has for every tile, besides `cells`.
_ARRAYS = (
    ("links", WORD, DIRECTIONS),
    ("places", LONG, 2),
    ("kinds", BYTE, 1),
    ("awake", BYTE, 2),
    ("slots", WORD, SLOTS_PER_TILE),
    ("spares", WORD, 1),
    ("requests", LONG, 1),
)
_OTHER_BYTES = sum(ITEM_BYTES[item] * items for _, item, items in _ARRAYS)
MOST_TILES = 1 << 30
_TILES_AT_ONCE = 1 << 14


def tile_bytes(planes: int) -> int:
    return planes * TILE_WORDS * ITEM_BYTES[WORD] + _OTHER_BYTES


def whole_chunks(tiles: int) -> int:
    return tiles // CHUNK * CHUNK


def allocate(capacity: int, planes: int) -> Tiles:
    arrays = {name: zeros(capacity * items, item) for name, item, items in _ARRAYS}
    cells = zeros(capacity * planes * TILE_WORDS, WORD)
    return Tiles(cells=cells, planes=planes, capacity=capacity, used=1, **arrays)


def _successor(old: Tiles, capacity: int) -> Tiles:
    """Empty arrays of a new size, with the grid, the counters and all else as before."""
    new = allocate(capacity, old.planes)
    own = {"cells", "capacity", "used", "spare_count", *(name for name, _, _ in _ARRAYS)}
    for name in Tiles.layout.keys() - own:
        setattr(new, name, getattr(old, name))
    new.shared = zeros(len(old.shared), LONG)
    return new


def emptied(tiles: Tiles) -> Tiles:
    if tiles.capacity > CHUNK:
        tiles = _successor(tiles, CHUNK)
    library.loaded["tiles"].empty_tiles(tiles)
    return tiles


def relocated(old: Tiles, capacity: int) -> Tiles:
    """A copy with its tiles in reading order, which keeps neighbours close in memory.

    The original stays whole, so this may be interrupted.
    """
    native, new = library.loaded["tiles"], _successor(old, capacity)
    native.list_kept_tiles(old, new)
    order, run = 0, 1
    while run < new.used:
        order = native.merge_runs(old, new, order, run)
        run *= 2
    native.renumber_tiles(old, new, order)
    for first in range(1, new.used, _TILES_AT_ONCE):
        native.copy_tiles(old, new, order, first, min(first + _TILES_AT_ONCE, new.used))
    native.rebuild_slots(new)
    return new
