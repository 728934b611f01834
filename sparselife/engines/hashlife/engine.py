"""The Python side of the hashlife engine: choosing jumps and driving them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from sparselife.engines.hashlife import loading, state
from sparselife.engines.hashlife.reading import Reader
from sparselife.engines.hashlife.store import ROW_BYTES, Store
from sparselife.engines.interrupts import uninterrupted
from sparselife.engines.kernel import kernel_for
from sparselife.engines.machine import out_of_memory
from sparselife.engines.packed.batch import Batch
from sparselife.engines.packed.engine import PackedEngine
from sparselife.errors import LimitError
from sparselife.geometry import Box
from sparselife.quadtree import Quadtree
from sparselife.rule import Rule
from sparselife.shades import Shades
from sparselife.strips import lowest_bit

_TURNS_PER_SLICE = 20_000  # about 10 ms
_FIRST_STEP = 4
# The share of a full-grown table that a collection must free, for jumps to keep doubling, for the
# jump under way to go on, and for even one generation to be worth trying.
_ROOM_TO_DOUBLE, _ROOM_TO_JUMP, _ROOM_TO_STEP = 1 / 3, 1 / 4, 1 / 16


class HashLifeEngine(PackedEngine):
    def __init__(self, source: Quadtree | Iterable[Batch], rule: Rule, max_memory: int) -> None:
        self.max_memory = max_memory
        self._store = Store(max_memory)
        self._kernel = kernel_for(rule)
        self._store.tree.step_leaves = self._kernel.step_leaves
        self._generation = 0
        self._longest_step = _FIRST_STEP
        self._strained = False  # whether a collection in this jump freed little
        self._chore: Iterator[None] | None = None
        if isinstance(source, Quadtree):
            loading.load_tree(self._store, source)
        else:
            loading.load_batches(self._store, source)

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def memory(self) -> int:
        return self._store.tree.capacity * ROW_BYTES

    @property
    def under_way(self) -> int:
        tree = self._store.tree
        return 1 << tree.step if tree.depth else 0

    def work(self, target: int, *, briefly: bool = False) -> None:
        turns = _TURNS_PER_SLICE // (10 if briefly else 1)
        self._store.max_memory = self.max_memory
        with uninterrupted():
            if self._chore is not None:
                self._do_some_chore()
            elif not self._store.tree.root:
                self._generation = target
            elif self._jump(target - self._generation, turns) == state.FULL:
                self._chore = self._make_room()

    def _jump(self, remaining: int, turns: int) -> int:
        """Jumps start small and double, and the low bits of what remains go first.

        So progress is reported early, and short steps are taken while the pattern is young.
        """
        tree, native = self._store.tree, self._store.native
        if tree.depth and 1 << tree.step > remaining:
            tree.depth = 0
        if not tree.depth:
            tree.step = min(lowest_bit(remaining), self._longest_step)
            self._strained = False
            self._store.allow_levels(max(tree.level, tree.step) + 3)
            if native.begin_jump(tree, tree.step) == state.FULL:
                return state.FULL
        outcome = native.advance(tree, turns)
        if outcome == state.DONE:
            self._generation += 1 << tree.step
            if not self._strained:
                self._longest_step = max(self._longest_step, tree.step + 1)
            native.trim_root(tree)
        return outcome

    def _make_room(self) -> Iterator[None]:
        store, tree = self._store, self._store.tree
        if store.can_grow:
            yield from store.grow()
            return
        was_starting = not tree.depth
        yield from store.collect()
        self._strained = not store.has_room(_ROOM_TO_DOUBLE)
        roomy = store.has_room(_ROOM_TO_JUMP if tree.step else _ROOM_TO_STEP)
        if not roomy or (was_starting and not self._can_start()):
            tree.depth, self._longest_step = 0, max(tree.step - 1, 0)
            if not tree.step:
                raise out_of_memory("hashlife", store.max_memory)

    def _can_start(self) -> bool:
        tree = self._store.tree
        return self._store.native.begin_jump(tree, tree.step) != state.FULL

    def _do_some_chore(self) -> None:
        chore, self._chore = self._chore, None
        assert chore is not None
        for _ in chore:
            self._chore = chore
            break

    def _reader(self) -> Reader:
        while self._chore is not None:
            # A shortage will come up again if the run goes on, and must not spoil a question.
            with uninterrupted(), suppress(LimitError):
                self._do_some_chore()
        return Reader(self._store)

    def population(self) -> int:
        return self._reader().population()

    def bounds(self) -> Box | None:
        return self._reader().bounds()

    def count(self, box: Box, most: int) -> int:
        return self._reader().count(box, most)

    def batches(self, box: Box | None = None) -> Iterator[Batch]:
        return self._reader().batches(box)

    def export(self) -> Quadtree:
        return self._reader().plain_tree()

    def shades(self, box: Box, cells_per_pixel: int) -> Shades:
        return self._reader().shades(box, cells_per_pixel)
