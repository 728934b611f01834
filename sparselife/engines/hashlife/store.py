"""The node table's memory: growing it, and collecting its garbage once it may not grow.

Both are chores: generators that pause every few milliseconds, for progress and Ctrl-C. The tree
must not be used until its chore has ended.
"""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

import numpy as np

from sparselife.engines.hashlife import state
from sparselife.engines.hashlife.state import HEADROOM, MARKED, ROW_WORDS, SLOTS_PER_ROW, Tree
from sparselife.engines.machine import out_of_memory
from sparselife.engines.native import library
from sparselife.engines.native.struct import Bytes, Words
from sparselife.engines.packed.engine import zeros

ROW_BYTES = 4 * ROW_WORDS + 1 + 4 * SLOTS_PER_ROW

_FIRST_ROWS = 1 << 12
_FEWEST_ROWS = 4 * HEADROOM
_MOST_ROWS = 1 << 30
_RESERVE_FROM_ROWS = 1 << 16
_QUADRUPLE_BELOW_ROWS = 1 << 22
_ROWS_AT_ONCE, _SLOTS_AT_ONCE = 1 << 19, 1 << 22
_TRAIL_LONGS_PER_LEVEL = 16

# What a collection tries to keep besides the pattern and the stack, from generous to bare: the
# share of the table's life in which a row must have been used, and whether results are kept.
_POLICIES = ((1 / 3, True), (1 / 10, True), (0, True), (0, False))
_MOST_KEPT = 0.65


class Store:
    def __init__(self, max_memory: int) -> None:
        self.native = library.load("hashlife")
        self.max_memory, self._rows_to_be_had = max_memory, _MOST_ROWS
        if self.most_rows < _FEWEST_ROWS:
            raise out_of_memory("hashlife", max_memory)
        self.tree = Tree(count=1, level=state.BASE_LEVEL)
        self.tree.fresh_leaves = zeros(state.REGROUP * state.ROW_LONGS, np.int64)
        self.tree.words, self.tree.kinds = zeros(ROW_WORDS, np.uint32), zeros(1, np.uint8)
        self._levels = 0
        self.allow_levels(64)
        self._resize(min(_FIRST_ROWS, self.most_rows))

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
            self.tree.frames = zeros(2 * levels * state.FRAME_LONGS, np.int64)
            self.tree.trail = zeros(2 * levels * _TRAIL_LONGS_PER_LEVEL, np.int64)
            self._levels = 2 * levels

    def grow(self) -> Iterator[None]:
        capacity = self.tree.capacity
        wanted = capacity * (4 if capacity < _QUADRUPLE_BELOW_ROWS else 2)
        try:
            # A table that nearly fills max_memory could not be copied into the last little bit.
            self._resize(wanted if 2 * wanted <= self.most_rows else self.most_rows)
        except MemoryError:
            self._rows_to_be_had = capacity
            return
        yield from self._rebuild_slots()

    def _rebuild_slots(self) -> Iterator[None]:
        # New slots are cleared too: that brings their pages in gradually, not all in one go.
        slots = self.tree.slots
        for first in range(0, slots.size, _SLOTS_AT_ONCE):
            slots[first : first + _SLOTS_AT_ONCE] = 0
            yield
        yield from self._over_rows(self.native.enter_rows, 1, self.tree.count)

    def _resize(self, capacity: int) -> None:
        tree = self.tree
        slots = zeros(capacity * SLOTS_PER_ROW, np.uint32)
        words, kinds = tree.words, tree.kinds
        if kinds.size < capacity:
            words, kinds = self._empty_rows(capacity)
        tree.slots = slots
        if kinds is not tree.kinds:
            words[: tree.count * ROW_WORDS] = tree.words[: tree.count * ROW_WORDS]
            kinds[: tree.count] = tree.kinds[: tree.count]
            tree.words, tree.kinds = words, kinds
            tree.longs, tree.floats = words.view(np.int64), words.view(np.float64)
        tree.capacity, tree.number_mask = capacity, (1 << (capacity - 1).bit_length()) - 1

    def _empty_rows(self, capacity: int) -> tuple[Words, Bytes]:
        if capacity >= _RESERVE_FROM_ROWS and os.name == "posix":
            # Address space is free until it is written, and reserving it saves all later copying.
            with suppress(MemoryError):
                return _rows(self.most_rows)
        return _rows(capacity)

    def collect(self, *, bare: bool = False) -> Iterator[None]:
        tree, native = self.tree, self.native
        rows = tree.count
        for recency, with_results in _POLICIES[-1:] if bare else _POLICIES:
            used_since = rows - int(recency * rows) if recency else state.NONE
            if (yield from self._mark(used_since, with_results)) <= _MOST_KEPT * tree.capacity:
                break
        tree.count = 0
        yield from self._over_rows(native.renumber, 0, rows)
        yield from self._over_rows(native.slide_down, 0, rows)
        native.renumber_roots(tree)
        yield from self._rebuild_slots()

    def _mark(self, used_since: int, with_results: bool) -> Generator[None, None, int]:
        """Mark what a policy keeps, and return how many rows that is."""
        tree = self.tree
        kinds = tree.kinds[: tree.count]
        kinds &= MARKED - 1
        self.native.mark_roots(tree)
        # A result may lie above the row that marked it, so its children need a second sweep.
        sweeps = (
            [(used_since, True), (state.NONE, False)] if with_results else [(state.NONE, False)]
        )
        for sweep in sweeps:
            for last in range(tree.count, 0, -_ROWS_AT_ONCE):
                self.native.mark_below(tree, *sweep, max(last - _ROWS_AT_ONCE, 0), last)
                yield
        return sum(
            int(np.count_nonzero(kinds[first : first + _ROWS_AT_ONCE] & MARKED))
            for first in range(0, tree.count, _ROWS_AT_ONCE)
        )

    def _over_rows(self, act: Callable[..., int], start: int, stop: int) -> Iterator[None]:
        for first in range(start, stop, _ROWS_AT_ONCE):
            act(self.tree, first, min(first + _ROWS_AT_ONCE, stop))
            yield


def _rows(count: int) -> tuple[Words, Bytes]:
    return zeros(count * ROW_WORDS, np.uint32), zeros(count, np.uint8)
