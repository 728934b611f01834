"""Choosing the jumps, and keeping the table within its memory."""

from typing import NamedTuple, Self

from sparselife.cells.data import CellData, CellSet
from sparselife.cells.density import DensityMap
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.engines.pyhashlife.algorithm import Jump
from sparselife.engines.pyhashlife.bitwise import bit_leaves
from sparselife.engines.pyhashlife.bytewise import ByteLeaves
from sparselife.engines.pyhashlife.loading import load, toggled
from sparselife.engines.pyhashlife.queries import Tree
from sparselife.geometry import Box, Contents

# What Python spends on a leaf, on another node, and on a memoised number, with room for the dicts
# to double and for a garbage collection to copy the pattern.
_LEAF_BYTES, _NODE_BYTES, _MEMO_BYTES = 640, 360, 100
_MOST_BYTES_FOR_A_RESULT = 10 * _LEAF_BYTES
_LEAVES_SHARE = 8  # the memos of multi-state leaves may take 1/8 of max_memory
_ROOMY = 30  # the memory to advise, as a multiple of the pattern's own: enough for long jumps
# New results in a call of `work`, at first and at most: about 0.5 ms and 10 ms.
_FIRST_SLICE, _RESULTS_PER_SLICE = 30, 500


class _State(NamedTuple):
    """Replaced in one assignment, so that an interrupt cannot leave the two out of step."""

    tree: Tree
    generation: int


class PyHashLifeEngine(Engine):
    def __init__(self, cells: CellData, settings: Settings) -> None:
        self.max_memory = settings.max_memory
        rule = settings.rule.transitions
        self._has_states = rule.states > 2
        self._leaves = leaves = (
            ByteLeaves(rule.tree, self.max_memory // _LEAVES_SHARE)
            if self._has_states
            else bit_leaves(rule.tables)
        )
        self._slice, self._longest_jump = _FIRST_SLICE, leaves.middle_time
        self._collected_at = 0  # the generation, when the table last held only the pattern
        self._state = _State(load(cells, leaves, self._check_room), 0)

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        tree = toggled(self._state.tree, CellSet(cells), self._check_room)
        self._state = _State(_trimmed(tree, tree.root, tree.level), 0)
        self._longest_jump, self._collected_at = self._leaves.middle_time, -1
        return self

    def _check_room(self, leaves: int, nodes: int) -> None:
        if leaves * _LEAF_BYTES + nodes * _NODE_BYTES + self._leaves.memory > self.max_memory:
            raise out_of_memory("pyhashlife", self.max_memory)

    @property
    def generation(self) -> int:
        return self._state.generation

    @property
    def memory(self) -> int:
        return self._table_memory() + self._leaves.memory

    def _table_memory(self) -> int:
        table, populations = self._state.tree.table, self._state.tree.populations
        memos = sum(map(len, (table.results, populations, *table.early_results.values())))
        return (
            len(table.bits) * _LEAF_BYTES + len(table.quarters) * _NODE_BYTES + memos * _MEMO_BYTES
        )

    def work(self, target: int) -> None:
        """Jumps are powers of two that add up to the generations left, the shortest first.

        The longest that is allowed starts small and doubles, so progress is reported early.
        """
        tree, generation = self._state
        table, top, level, remaining = tree.table, tree.root, tree.level, target - generation
        if not top:
            self._state = _State(tree, target)
            return
        evolvers, middle_time = self._leaves.evolvers, self._leaves.middle_time
        # If the background flashes, results hold only from even generations. So single steps lead
        # to the first of those, and on from the last.
        odd = generation % len(evolvers)
        remaining = 1 if odd else max(remaining - remaining % len(evolvers), 1)
        time = remaining % middle_time or min(remaining & -remaining, self._longest_jump)
        room = self.max_memory - self.memory
        if room < _MOST_BYTES_FOR_A_RESULT:
            self._collect_garbage(time)
            return
        # The result is the top's middle half, which must hold all that the cells can reach.
        while level < max(tree.level + 2, time.bit_length() + 2):
            top, level = table.padded(top), level + 1
        budget = min(self._slice, room // _MOST_BYTES_FOR_A_RESULT)
        self._slice = min(2 * self._slice, _RESULTS_PER_SLICE)
        root = Jump(table, evolvers[odd], time).attempt(top, level, budget)
        if root is not None:
            self._state = _State(_trimmed(tree, root, level - 1), generation + time)
            if 2 * room > self.max_memory:
                self._longest_jump = max(self._longest_jump, 1 << time.bit_length())

    def _collect_garbage(self, time: int) -> None:
        """Keep only the pattern. A jump that fills the table even then is too long."""
        tree, generation = self._state
        self._state = _State(tree.copied(), generation)
        if generation == self._collected_at:
            self._longest_jump = max(time // 2, self._leaves.middle_time)
            if time <= self._leaves.middle_time:
                enough = max(2 * self.max_memory, _ROOMY * self._table_memory())
                raise out_of_memory("pyhashlife", self.max_memory, enough)
        self._collected_at = generation

    def population(self) -> int:
        return self._state.tree.population()

    def bounds(self) -> Box | None:
        return self._state.tree.bounds()

    def contents(self, box: Box | None = None) -> Contents:
        tree = self._state.tree
        return tree.states(box) if self._has_states else tree.cells(box)

    def export(self) -> Quadtree:
        return self._state.tree.export()

    def unpack(self, box: Box, matrix: memoryview) -> None:
        if self._has_states:
            self._state.tree.unpack_states(box, matrix)
        else:
            super().unpack(box, matrix)

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        return self._state.tree.density_map(box, cells_per_pixel)


def _trimmed(tree: Tree, root: int, level: int) -> Tree:
    """The tree with a new root, less its empty margins."""
    table = tree.table
    while level > table.base_level:
        quarters = [table.quarters[quarter] for quarter in table.quarters[root]]
        nw, ne, sw, se = inner = quarters[0][3], quarters[1][2], quarters[2][1], quarters[3][0]
        # Only the empty node is 0, so the sums differ if anything lies outside the middle.
        if sum(map(sum, quarters)) != nw + ne + sw + se:
            break
        root, level = table[inner], level - 1
    return Tree(table, root, level, tree.populations)
