"""The Python side of the hashlife engine: choosing jumps and driving them."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from sparselife.cells.data import CellData
from sparselife.cells.density import DensityMap
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.strips import lowest_bit
from sparselife.engines.contract import Settings, out_of_memory
from sparselife.engines.fast.batches import Batch
from sparselife.engines.fast.engine import CompiledEngine
from sparselife.engines.fast.hashlife import loading
from sparselife.engines.fast.hashlife.queries import Reader
from sparselife.engines.fast.hashlife.streams import StreamWatch
from sparselife.engines.fast.hashlife.tree import (
    DONE,
    FULL,
    IDLE,
    KEEP_THIRD,
    ROW_BYTES,
    Store,
)
from sparselife.engines.fast.kernel import phase_of
from sparselife.geometry import Box, Contents

_FIRST_SLICE, _TURNS_PER_SLICE = 2_000, 20_000  # about 1 ms and 10 ms
_FIRST_STEP = 4
_FEW_ROWS, _FIRST_STEP_OF_FEW = 1_000, 8  # so small a pattern shows progress soon enough anyway
_DOUBLINGS = 6  # of the number of threads
_LONGEST_SLICE = 4  # times _TURNS_PER_SLICE
# Shares of a table that can grow no more.
_ROOM_TO_JUMP = 1 / 3  # a garbage collection must free this much for any jump to go on
_ROOM_FOR_LONG_JUMPS = 1 / 2  # and this much for a long one
_COMFORTABLE_SHARE = 1 / 6  # a pattern that takes this much still runs at nearly full speed


class _JumpStart(NamedTuple):
    """The generation before the jump under way, the jumps done by then, and its size.

    The root and the jump count change in one compiled call, so an interrupt cannot leave the cells
    and the generation out of step.
    """

    generation: int
    jumps: int
    step: int


class HashLifeEngine(CompiledEngine):
    def __init__(self, cells: CellData | Iterator[Batch], settings: Settings) -> None:
        super().__init__(cells, settings)
        self._store = Store(self.max_memory, self._planes, settings.threads)
        self._flashes, self._phase = settings.rule.flashes, phase_of(settings.rule)
        self._slice = _FIRST_SLICE
        tree = self._store.tree
        tree.step_leaves, tree.step_square = self._kernel.step_leaves, self._kernel.step_square
        self._start = _JumpStart(0, 0, 0)
        self._collecting = False
        self._slices = 0  # that the jump under way has lasted
        self._streams = StreamWatch(self._store)
        self._strained = False  # whether a collection in this jump had to drop recent results
        loading.load(self._store, cells)
        self._longest_step = _FIRST_STEP if tree.count > _FEW_ROWS else _FIRST_STEP_OF_FEW

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        store = self._store
        store.finish()
        store.max_memory, store.tree.depth = self.max_memory, 0  # abandon any jump under way
        loading.toggle_batches(store, self._batches_to_toggle(cells))
        self._start, self._longest_step = _JumpStart(0, store.tree.jumps, 0), _FIRST_STEP
        return self

    @property
    def generation(self) -> int:
        generation, jumps, step = self._start
        return generation if self._store.tree.jumps == jumps else generation + (1 << step)

    @property
    def memory(self) -> int:
        return self._store.tree.capacity * ROW_BYTES

    def work(self, target: int) -> None:
        turns, self._slice = self._slice, min(2 * self._slice, _TURNS_PER_SLICE)
        store = self._store
        store.max_memory = self.max_memory
        if store.tree.stage != IDLE:
            store.collect_some()
            if store.tree.stage == IDLE and self._collecting:
                self._judge_collection()
        elif not store.tree.root:
            self._start = _JumpStart(target, store.tree.jumps, 0)
        elif self._jump(target - self.generation, turns) == FULL:
            self._streams.review(self.generation, target - self.generation)
            self._collecting = not store.can_grow
            if self._collecting:
                store.begin_collecting()
            else:
                store.begin_growing()

    def _jump(self, remaining: int, turns: int) -> int:
        """Jumps are powers of two that add up to the generations left, the shortest first.

        The longest that is allowed starts small and doubles, so progress is reported early.
        """
        tree, native = self._store.tree, self._store.native
        if tree.depth and 1 << tree.step > remaining:
            tree.depth = 0
        if not tree.depth:
            if self._flashes:  # long jumps all start from a dead background, and share results
                tree.phase = (self._phase + self.generation) % 2
                remaining = 1 if tree.phase else max(remaining - remaining % 2, 1)
            tree.step = min(lowest_bit(remaining), self._longest_step)
            self._start = _JumpStart(self.generation, tree.jumps, tree.step)
            self._strained, self._slices = False, 0
            self._store.allow_levels(max(tree.level, tree.step) + 3)
            if not self._can_start():
                return FULL
        # Starting threads takes time, so more of them come, for longer, as a jump goes on.
        threads, self._slices = 1 << min(self._slices, _DOUBLINGS), self._slices + 1
        outcome = self._store.share(native.advance, threads, turns * min(threads, _LONGEST_SLICE))
        if outcome == DONE:
            if not self._strained:
                self._longest_step = max(self._longest_step, tree.step + 1)
            native.trim_root(tree)
        return outcome

    def _judge_collection(self) -> None:
        """Shorten a jump whose results keep being collected, or it would redo them for ever."""
        store, tree = self._store, self._store.tree
        self._strained = tree.keeping != KEEP_THIRD
        full = not store.has_room(_ROOM_TO_JUMP) or not (tree.depth or self._can_start())
        crowded = self._strained and not store.has_room(_ROOM_FOR_LONG_JUMPS)
        # Jumps that are shorter than the kernel's own take no less memory.
        if (full or crowded) and tree.step >= tree.leaf_level:
            tree.depth, self._longest_step = 0, tree.step - 1
        elif full:
            enough = int(tree.count * ROW_BYTES / _COMFORTABLE_SHARE)
            tree.depth = 0
            raise out_of_memory("hashlife", store.max_memory, enough)

    def _can_start(self) -> bool:
        tree = self._store.tree
        as_pair = self._streams.suit(tree.step)
        return self._store.native.begin_jump(tree, tree.step, as_pair) != FULL

    def _reader(self) -> Reader:
        self._store.finish()
        return Reader(self._store)

    def population(self) -> int:
        return self._reader().population()

    def bounds(self) -> Box | None:
        return self._reader().bounds()

    def count(self, box: Box, most: int) -> int:
        return self._reader().count(box, most)

    def batches(self, box: Box | None = None, plane: int = 0) -> Iterator[Batch]:
        return self._reader().batches(box, plane)

    def export(self) -> Quadtree:
        return self._reader().export()

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        return self._reader().density_map(box, cells_per_pixel)

    def unpack(self, box: Box, matrix: memoryview) -> None:
        for plane in range(self._planes):
            self._reader().unpack(box, matrix, plane)
