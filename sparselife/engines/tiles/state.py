"""The arrays and counters of the tiles engine."""

from sparselife.engines.native.struct import Bytes, Longs, Struct, Words

FREE, INNER, RIM = range(3)  # kinds of tile
AWAKE = 0xFF

CHUNK = 128  # tiles that a thread claims at a time; the capacity is a multiple of it
VISITS_AT_ONCE = 2 * CHUNK
SLOTS_PER_TILE = 2

# Counters that threads share, each on a cache line of its own: these, then one for each stripe.
LINE = 8
REQUESTS, CHUNKS_DONE, VISITS, DISMISSED, STRIPES = range(0, 5 * LINE, LINE)

PAUSED, FULL, ASLEEP, DONE = range(4)  # why compiled code returned


class Tiles(Struct):
    # By tile.
    cells: Words  # two squares
    links: Words  # eight neighbours
    places: Longs  # column and row
    kinds: Bytes
    awake: Bytes  # `capacity` flags for each of the two squares

    capacity: int
    used: int  # no tile from here on has been handed out
    slots: Words  # the hash table from place to tile, probed linearly; 0 is an empty slot
    spares: Words  # a stack of tiles that were given back
    spare_count: int
    requests: Longs  # tile * 256 + directions in which it needs a neighbour made

    current: int  # which square, 0 or 1
    elapsed: int  # generations run
    remaining: int  # generations to go
    stride: int  # generations in the step under way, or else in the last one
    roused: int  # whether every tile near a live cell is awake
    last_visits: int

    # The grid's top-left cell, its size (0 is infinite) and whether its edges join.
    left: int
    top: int
    width: int
    height: int
    wraps: int

    step_tiles: int
    step_square: int

    threads: int
    shared: Longs
    yield_processor: int  # a C function
    # Scratch space, by thread.
    visiting: Words
    reports: Words
    squares: Words


class Sampler(Struct):
    """The arguments and results of `Engine.sample_populations`."""

    stride: int
    count: int
    steady: int
    most: int
    samples: Longs
    taken: int
    equal: int  # how many of the latest samples are the same
