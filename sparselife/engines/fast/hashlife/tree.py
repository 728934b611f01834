"""The arrays and counters of the hashlife engine."""

from sparselife.engines.jit.struct import Bytes, Floats, Longs, Struct, Words

LEAF16_LEVEL, LEAF4_LEVEL = 4, 2  # of a leaf of bits, and of one with a byte for each state

# A row is 32 bytes: eight words, or four longs. A leaf of bits has a band (see `kernel.layout`) in
# each long. A leaf of states has two rows of cells in each of the first two.
ROW_WORDS, ROW_LONGS = 8, 4
NW, NE, SW, SE, RESULT, LAST_USED = range(6)  # the words of a node; LAST_USED is a row count
DENSITY = 3  # the last long of a node, as a float: its share of live cells, or 0 if not yet known
NONE = 0xFFFFFFFF  # no result yet. A memo row's quadrants are: node, jump, NONE, NONE.

# A row's kind is how many of its first words are the numbers of other rows.
LEAF, MEMO, NODE = 0, 1, 4
MARKED = 0x80

SLOTS_PER_ROW = 2
HEADROOM = 40  # the most rows that compiled code makes for one node between checks for room

# A frame of the stack holds up to WIDTH nodes of one level whose results are wanted. It starts with
# nine squares for each of them, and later four, which are replaced by their results in turn.
WIDTH = 64
OWNERS = 9 * WIDTH  # for each node, the row that will keep the answer
# A frame's counters: its number of nodes; its number of squares, which is 0 until they are cut; the
# next square to look at; and the first square that may be waiting for the next frame's results.
SIZE, END, NEXT, FIRST_WAITING = range(OWNERS + WIDTH, OWNERS + WIDTH + 4)
FRAME_WORDS = FIRST_WAITING + 1
WAITING = NONE - WIDTH  # plus i: in place of the result of the next frame's node i

# A lookup: a node's north and south pairs of quadrants, their hash, and where its number goes.
LOOKUP_LONGS, MOST_LOOKUPS = 4, 5 * WIDTH

PAUSED, FULL, DONE = range(3)  # why `advance` returned

# The passes of a garbage collection, in order. A table that has grown needs only the last two.
IDLE, UNMARK, MARK, MARK_RESULTS, COUNT, RENUMBER, SLIDE, CLEAR_SLOTS, FILL_SLOTS = range(9)
# What a collection keeps besides the pattern and the stack: the rows used in the last third of
# the table's life, or in the last tenth; only the pattern's results; nothing.
KEEP_THIRD, KEEP_TENTH, KEEP_RESULTS, KEEP_NOTHING = range(4)

# A Builder holds cells being loaded, in a tree that can be changed as nothing in it is shared.
# A row is a level and then a leaf's cells, or four links: each an earlier row, or the negated
# number of a node.
BUILDER_LONGS = 5
NEAR_LEVELS = 61  # enough for a batch of strips, which spans at most 2**60 either way

FIXED_POINT = 32  # bits after the point


class Tree(Struct):
    words: Words
    longs: Longs  # the same memory as `words`
    floats: Floats  # likewise
    kinds: Bytes
    count: int
    capacity: int

    # The hash table, probed linearly. A slot holds a row's number in the bits of `number_mask`
    # and part of its hash in the rest, so a probe seldom has to fetch the wrong row.
    slots: Words
    number_mask: int

    leaf_level: int  # the kernel advances nodes of the next level, and no root is less
    root: int
    level: int

    # The jump under way, of 2**step generations, from a padded copy of the root.
    step: int
    phase: int  # 1 if a flashing background is alive, and then the jump is of one generation
    top_level: int
    frames: Words
    depth: int
    jumps: int  # how many have ended

    # The collection under way. No row may be read until `stage` is IDLE again.
    stage: int
    cursor: int  # rows or slots done in this pass
    keeping: int
    kept: int

    step_leaves: int
    lookups: Longs  # scratch space: nodes to be found all at once
    fresh_leaves: Longs  # scratch space: leaves not yet in the table
    stack: Longs  # scratch space: for a traversal


class Builder(Struct):
    rows: Longs
    count: int
    first: int  # rows are handed out from the end down, so that children come first
    root: int  # 0 while it is still the Tree's
    numbers: Words  # what each row became in the Tree


class Placement(Struct):
    """Where a batch of strips lies in the root, which may be far wider than 64 bits.

    A strip's x plus `x` gives the low NEAR_LEVELS bits of its column, and perhaps a carry. `high`
    holds the column's other bits without and with that carry, then the row's likewise.
    """

    strips: Longs
    plane: int
    x: int
    y: int
    high: Bytes  # four for each level


class Coarse(Struct):
    """Where whole nodes of `level` fall in a picture, in fixed point, as are its offsets."""

    level: int
    pixels_per_node: int
