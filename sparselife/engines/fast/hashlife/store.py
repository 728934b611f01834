"""The node table's memory: growing it, and collecting its garbage once it may not grow."""

import os
from contextlib import suppress

from sparselife.engines.contract import out_of_memory
from sparselife.engines.fast.hashlife.tree import (
    CLEAR_SLOTS,
    FRAME_WORDS,
    HEADROOM,
    IDLE,
    KEEP_THIRD,
    LOOKUP_LONGS,
    MOST_LOOKUPS,
    ROW_LONGS,
    ROW_WORDS,
    SLOTS_PER_ROW,
    UNMARK,
    WIDTH,
    Tree,
)
from sparselife.engines.jit import library
from sparselife.engines.jit.struct import BYTE, FLOAT, LONG, WORD, Bytes, Words, viewed_as, zeros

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
