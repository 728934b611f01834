"""The arrays and counters of the compiled census."""

from sparselife.engines.fast.census import Outcome
from sparselife.engines.jit.struct import LONG, WORD, Bytes, Longs, Struct, Words, zeros

# A stretch is 32 cells of one row, from an x that is a multiple of 32. Its words are that x, its y,
# the cells that are in no component yet, those alive when a look began, and those alive now.
LEFT, ROW, WAITING, FIRST, LATEST = range(5)
STRETCH_WORDS = 5
_SLOTS_PER_STRETCH = 4

# Each soup's result: the outcome, the generation of the proof, the last one at which the
# population was seen to change, and where its objects end in `objects`.
RESULT_WORDS = 4
PROVED, OUTGROWN, UNPROVED = map(int, Outcome)
OBJECT_WORDS = 3  # the shape's number, and the x and y of its corner

DIGEST_BYTES = 32
MOST_SAMPLES = 1_024
MOST_OBJECTS = 512  # in one pattern
SHAPE_SIDE = 62  # at most, so that a row fits in a word


class CellTable(Struct):
    """Cells to be split into components."""

    stretches: Longs
    count: int
    capacity: int
    slots: Words  # a hash table of stretches, which are numbered from 1
    slot_mask: int
    cells: Longs  # x and y, as the flood fill finds them


def cell_table(stretches: int, cells: int) -> CellTable:
    slots = 1 << (stretches * _SLOTS_PER_STRETCH - 1).bit_length()
    return CellTable(
        stretches=zeros((stretches + 1) * STRETCH_WORDS, LONG),
        capacity=stretches,
        slots=zeros(slots, WORD),
        slot_mask=slots - 1,
        cells=zeros(2 * cells, LONG),
    )


class FloodFill(Struct):
    strips: Longs
    strip_count: int
    components: Longs  # the corner's x and y, and where the component ends in the set's `cells`


class Census(Struct):
    # A soup has the cells (x, y) of every triple (bit, x, y) whose bit is set in its digest.
    digests: Bytes
    triples: Longs
    triple_count: int
    soup_count: int

    stride: int  # generations between samples
    most_cells: int

    # The soup under way.
    soup: int
    loaded: int  # whether its cells are in the tiles yet
    samples: Longs
    taken: int  # how many samples
    equal: int  # how many times in a row the population has been what it was before
    changed: int  # the generation at which it last differed
    cycle_check: int  # after so many samples, a longer cycle is looked for
    look_start: int
    look_left: int  # generations

    results: Longs  # of the soups that were finished in this call
    result_count: int
    objects: Longs
    object_count: int
    object_capacity: int
    paths: Longs  # of the envelopes of this soup's objects

    shapes: Longs  # each is its height and then its rows; its number is where it starts
    shapes_used: int
    shapes_capacity: int
    shape_slots: Words  # a hash table of those numbers
    shape_mask: int
    rows: Longs  # scratch space for two shapes
