"""The arrays and counters of the hashlife engine, and the Store that grows and collects them."""

import os
from contextlib import suppress

from sparselife.engines.contract import out_of_memory
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import (
    BYTE,
    FLOAT,
    LONG,
    WORD,
    Bytes,
    Floats,
    Longs,
    Struct,
    Words,
    viewed_as,
    zeros,
)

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


ROW_BYTES = 4 * ROW_WORDS + 1 + 4 * SLOTS_PER_ROW

_FIRST_ROWS = 1 << 15  # a smaller table would work on few nodes at a time, and soon have to grow
_FEWEST_ROWS = 4 * HEADROOM
_MOST_ROWS = 1 << 30
_RESERVE_FROM_ROWS = 1 << 16
_QUADRUPLE_BELOW_ROWS = 1 << 22
_STACK_LONGS_PER_LEVEL = 16


class Store:
    def __init__(self, max_memory: int, leaf_level: int) -> None:
        self.native = library.loaded["hashlife"]
        self.max_memory, self._rows_to_be_had = max_memory, _MOST_ROWS
        if self.most_rows < _FEWEST_ROWS:
            raise out_of_memory("hashlife", max_memory)
        self.tree = Tree(count=1, leaf_level=leaf_level, level=leaf_level + 1)
        self.tree.fresh_leaves = zeros(WIDTH * ROW_LONGS, LONG)
        self.tree.lookups = zeros(MOST_LOOKUPS * LOOKUP_LONGS, LONG)
        self.tree.words, self.tree.kinds = zeros(ROW_WORDS, WORD), zeros(1, BYTE)
        self._levels = 0
        self.allow_levels(64)
        self._resize(min(_FIRST_ROWS, self.most_rows))
        self.tree.stage = IDLE  # there are no rows to enter yet

    @property
    def most_rows(self) -> int:
        return min(self.max_memory // ROW_BYTES, self._rows_to_be_had)

    @property
    def can_grow(self) -> bool:
        return self.tree.capacity < self.most_rows

    def has_room(self, share: float) -> bool:
        tree = self.tree
        return tree.capacity - tree.count >= max(2 * HEADROOM, share * tree.capacity)

    def allow_levels(self, levels: int) -> None:
        """Make the stacks deep enough. No jump may be under way."""
        if levels >= self._levels:
            self.tree.update(
                frames=zeros(2 * levels * FRAME_WORDS, WORD),
                stack=zeros(2 * levels * _STACK_LONGS_PER_LEVEL, LONG),
            )
            self._levels = 2 * levels

    def begin_growing(self) -> None:
        capacity = self.tree.capacity
        wanted = capacity * (4 if capacity < _QUADRUPLE_BELOW_ROWS else 2)
        try:
            # Growing needs room for the old table and the new, so the last step is a large one.
            self._resize(wanted if 2 * wanted <= self.most_rows else self.most_rows)
        except MemoryError:
            self._rows_to_be_had = capacity

    def begin_collecting(self, keeping: int = KEEP_THIRD) -> None:
        self.tree.keeping = keeping
        self.tree.stage = UNMARK

    def finish(self) -> None:
        """Complete any growth or collection under way, so that the tree can be used."""
        while self.tree.stage != IDLE:
            self.native.collect_some(self.tree)

    def _resize(self, capacity: int) -> None:
        tree = self.tree
        words, kinds = tree.words, tree.kinds
        if len(kinds) < capacity:
            words, kinds = self._empty_rows(capacity)
            words[: tree.count * ROW_WORDS] = tree.words[: tree.count * ROW_WORDS]
            kinds[: tree.count] = tree.kinds[: tree.count]
        tree.update(
            words=words,
            longs=viewed_as(words, LONG),
            floats=viewed_as(words, FLOAT),
            kinds=kinds,
            slots=zeros(capacity * SLOTS_PER_ROW, WORD),
            capacity=capacity,
            number_mask=(1 << (capacity - 1).bit_length()) - 1,
            # New slots are cleared too: that brings their pages in gradually, not all in one go.
            stage=CLEAR_SLOTS,
        )

    def _empty_rows(self, capacity: int) -> tuple[Words, Bytes]:
        if capacity >= _RESERVE_FROM_ROWS and os.name == "posix":
            # Address space is free until it is written, and reserving it saves all later copying.
            with suppress(MemoryError):
                return _rows(self.most_rows)
        return _rows(capacity)


def _rows(count: int) -> tuple[Words, Bytes]:
    return zeros(count * ROW_WORDS, WORD), zeros(count, BYTE)
