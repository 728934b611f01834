"""The arrays and counters of the hashlife engine, and the Store that grows and collects them."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sparselife.engines.contract import out_of_memory
from sparselife.engines.fast.kernel.layout import SIDE
from sparselife.engines.fast.threads import LINE, MOST_THREADS, helping, yield_processor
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
CLAIMED = 1 << 31  # a RESULT from here up is not known, and some thread may be working on it
# A pair row's quadrants are: two nodes that share a square, jump, NONE. Once it has its results,
# its RESULT is 0 and they are its last two words.
BOTH_RESULTS, FIRST_RESULT = 3, 6  # as one long, and as a word

# A row's kind is how many of its first words are the numbers of other rows, unless it is UNUSED.
LEAF, MEMO, PAIR, NODE, UNUSED = 0, 1, 2, 4, 8
MARKED = 0x80

SLOTS_PER_ROW = 2
HEADROOM = 40  # the most rows that compiled code makes for one node between checks for room

# A frame of the stack holds up to WIDTH nodes of one level whose results are wanted. It starts with
# nine squares for each of them, and later four, which are replaced by their results in turn. In a
# frame of pairs, the two nodes of each pair are next to each other.
WIDTH = 64
OWNERS = 9 * WIDTH  # for each node, the row that will keep the answer
PENDING = OWNERS + WIDTH  # the places of the squares that still lack a result
OF_PAIR = 1 << 16  # added to such a place if it is that of a pair
# A frame's counters: its number of nodes; its number of squares, which is 0 until they are cut; how
# many are pending; the next of those to look at; how often it has gone through them; and 1 if its
# nodes are in pairs.
SIZE, END, PENDING_COUNT, NEXT, ROUND, PAIRED = range(PENDING + OWNERS, PENDING + OWNERS + 6)
FRAME_WORDS = PAIRED + 1

# Counters that threads share, after DISMISSED: who is at work, the first row not yet taken, how
# many have found nothing unclaimed, and how much of a collection's pass is taken.
GATE, FREE_ROW, IDLE_THREADS, TAKEN, _SHARED_LONGS = range(LINE, 6 * LINE, LINE)
ROWS_TAKEN_PER_NODE = 16  # a thread takes rows in runs of this many times a frame's width

# A world can be run as two trees in jumps from this step up. See `compiled.streams`.
STREAM_STEP = 3
VELOCITIES = 32  # 1 to 8 cells in that time, along a row, a column or either diagonal
SQUARE_LEVEL = 5  # that of the kernel's square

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

STACK_LONGS_PER_LEVEL = 16
FIXED_POINT = 32  # bits after the point


class Tree(Struct):
    words: Words
    longs: Longs  # the same memory as `words`
    floats: Floats  # likewise
    kinds: Bytes
    count: int
    capacity: int
    width: int  # the most nodes in a frame; a small table gets narrow ones, which need less room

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
    ticket: int  # what this thread last claimed results with

    # Each helper thread has a copy of this struct, with its own stack and scratch space.
    threads: int  # more than 1 only while they are at work
    thread: int  # 0 for the leader
    end_of_run: int  # with threads, `count` goes through a run of rows that this one has taken
    idle: int  # whether it is counted in IDLE_THREADS
    shared: Longs
    yield_processor: int  # a C function

    # Streams are followed along this line, in both directions. It is (0, 0) if they are not.
    dx: int
    dy: int
    lanes: Longs  # by row; 0 if not yet known
    effort: int  # how many more nodes' lanes may be worked out in this turn
    merging: int  # whether the jump's two trees are now being made one
    passes: int  # how many pairs were found to pass each other

    # The collection under way. No row may be read until `stage` is IDLE again.
    stage: int
    cursor: int  # rows or slots done in this pass
    keeping: int
    kept: int

    planes: int
    step_leaves: int
    step_square: int
    squares: Words  # scratch space: one of the kernel's squares, and a copy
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


class Poll(Struct):
    """How many of the rows that were looked at hold streams, for each line that is tried."""

    velocities: Longs  # the dx and dy of each, in 2**STREAM_STEP generations
    votes: Longs


class Coarse(Struct):
    """Where whole nodes of `level` fall in a picture, in fixed point, as are its offsets."""

    level: int
    pixels_per_node: int


ROW_BYTES = 4 * ROW_WORDS + 1 + 4 * SLOTS_PER_ROW + 8  # with its kind, slots and lanes

_FIRST_ROWS = 1 << 15  # a smaller table would work on few nodes at a time, and soon have to grow
_FEWEST_ROWS = 4 * HEADROOM
_MOST_ROWS = 1 << 30
_FIRST_LEVELS = 64
_ROWS_PER_THREAD = 1 << 16  # in use; a smaller table has too little work to share
_RESERVE_FROM_ROWS = 1 << 16
_QUADRUPLE_BELOW_ROWS = 1 << 22
_ROWS_PER_NODE_IN_A_FRAME = 16 * HEADROOM


class Store:
    def __init__(self, max_memory: int, planes: int, threads: int) -> None:
        self.native = library.loaded["hashlife"]
        self.max_memory, self._rows_to_be_had = max_memory, _MOST_ROWS
        self._threads = min(threads, MOST_THREADS)
        if self.most_rows < _FEWEST_ROWS:
            raise out_of_memory("hashlife", max_memory)
        leaf_level, self._levels = LEAF16_LEVEL if planes == 1 else LEAF4_LEVEL, _FIRST_LEVELS
        self.tree = Tree(count=1, threads=1, planes=planes, **_scratch(self._levels, planes))
        self.tree.leaf_level, self.tree.level = leaf_level, leaf_level + 1
        self.tree.words, self.tree.kinds = zeros(ROW_WORDS, WORD), zeros(1, BYTE)
        self._resize(min(_FIRST_ROWS, self.most_rows))
        self.tree.stage = IDLE  # there are no rows to enter yet

    @property
    def most_rows(self) -> int:
        return min(self.max_memory // ROW_BYTES, self._rows_to_be_had)

    @property
    def can_grow(self) -> bool:
        return self.tree.capacity < self.most_rows

    @property
    def follows_streams(self) -> bool:
        return bool(self.tree.dx or self.tree.dy)

    def has_room(self, share: float) -> bool:
        tree = self.tree
        return tree.capacity - tree.count >= max(2 * HEADROOM, share * tree.capacity)

    def allow_levels(self, levels: int) -> None:
        """Make the stacks deep enough. No jump may be under way."""
        if levels >= self._levels:
            self.tree.update(**_scratch(2 * levels, self.tree.planes))
            self._levels = 2 * levels

    def share(self, function: Callable[..., int], most: int, *args: int) -> int:
        """Call compiled code on at most so many threads, and return what the leader gets."""
        tree = self.tree
        threads = min(most, self._threads, tree.count // _ROWS_PER_THREAD)
        if threads <= 1:
            return function(tree, 1, *args)
        # The counters are new each time, so that a helper left by an interruption does no harm.
        tree.shared, tree.yield_processor = zeros(_SHARED_LONGS, LONG), yield_processor()
        helpers = [self._helper(thread, threads) for thread in range(1, threads)]
        with helping([partial(function, it, threads, *args) for it in helpers], tree.shared):
            outcome = function(tree, threads, *args)
        tree.passes += sum(helper.passes for helper in helpers)
        return outcome

    def _helper(self, thread: int, threads: int) -> Tree:
        tree = self.tree
        helper = tree.copy(**_scratch(tree.top_level + 1, tree.planes))
        helper.thread, helper.threads, helper.ticket = thread, threads, tree.ticket + thread
        helper.depth, helper.end_of_run, helper.passes = 1, tree.count, 0
        for word in (OWNERS, OWNERS + 1, SIZE, PAIRED):
            helper.frames[word] = tree.frames[word]
        return helper

    def follow_streams(self, dx: int, dy: int) -> None:
        """Abandon any jump under way. Later ones may follow streams, unless this is (0, 0)."""
        lanes = zeros(self.tree.capacity if dx or dy else 0, LONG)
        self.tree.update(dx=dx, dy=dy, lanes=lanes, depth=0)

    def _blank_lanes(self, capacity: int) -> Longs:
        return zeros(capacity if self.follows_streams else 0, LONG)

    def begin_growing(self) -> None:
        capacity = self.tree.capacity
        wanted = capacity * (4 if capacity < _QUADRUPLE_BELOW_ROWS else 2)
        try:
            # Growing needs room for the old table and the new, so the last step is a large one.
            self._resize(wanted if 2 * wanted <= self.most_rows else self.most_rows)
        except MemoryError:
            self._rows_to_be_had = capacity

    def begin_collecting(self, keeping: int = KEEP_THIRD) -> None:
        tree = self.tree
        tree.update(keeping=keeping, stage=UNMARK, lanes=self._blank_lanes(tree.capacity))

    def collect_some(self) -> None:
        self.share(self.native.collect_some, self._threads if self.tree.stage >= CLEAR_SLOTS else 1)

    def finish(self) -> None:
        """Complete any growth or collection under way, so that the tree can be used."""
        while self.tree.stage != IDLE:
            self.collect_some()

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
            lanes=self._blank_lanes(capacity),
            capacity=capacity,
            width=max(1, min(capacity // _ROWS_PER_NODE_IN_A_FRAME, WIDTH)),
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


def _scratch(levels: int, planes: int) -> dict[str, memoryview]:
    return {
        "frames": zeros(levels * FRAME_WORDS, WORD),
        "stack": zeros(levels * STACK_LONGS_PER_LEVEL, LONG),
        "fresh_leaves": zeros(WIDTH * ROW_LONGS, LONG),
        "lookups": zeros(MOST_LOOKUPS * LOOKUP_LONGS, LONG),
        "squares": zeros(2 * planes * SIDE, WORD),
    }
