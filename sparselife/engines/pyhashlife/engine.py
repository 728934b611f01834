"""Choosing the jumps, and keeping the table within its memory."""

from typing import NamedTuple, Self

from sparselife.cells.data import CellData
from sparselife.cells.density import DensityMap
from sparselife.cells.quadtree import Quadtree
from sparselife.engines.contract import Engine, Settings, out_of_memory
from sparselife.engines.pyhashlife.algorithm import BASE_LEVEL, Jump
from sparselife.engines.pyhashlife.bitwise import MIDDLE_TIME, evolver
from sparselife.engines.pyhashlife.transfer import Tree, load, toggled
from sparselife.geometry import Box, Cells, Contents
from sparselife.rule import table_of

# What Python spends on a leaf, on another node, and on a memoised number, with room for the dicts
# to double and for a garbage collection to copy the pattern.
_LEAF_BYTES, _NODE_BYTES, _MEMO_BYTES = 640, 360, 100
_MOST_BYTES_FOR_A_RESULT = 10 * _LEAF_BYTES
_ROOMY = 30  # the memory to advise, as a multiple of the pattern's own: enough for long jumps
# New results in a call of `work`, at first and at most: about 0.5 ms and 10 ms.
_FIRST_SLICE, _RESULTS_PER_SLICE = 30, 500


class _State(NamedTuple):
    """Replaced whole, so that no exception can part the cells from their generation."""

    tree: Tree
    generation: int


class PyHashLifeEngine(Engine):
    def __init__(self, cells: CellData, settings: Settings) -> None:
        self.max_memory = settings.max_memory
        self._evolve = evolver(table_of(settings.rule))
        self._slice, self._longest_jump = _FIRST_SLICE, MIDDLE_TIME
        self._collected_at = 0  # the generation, when the table last held only the pattern
        self._state = _State(load(cells, self._check_room), 0)

    def toggled(self, cells: Contents, settings: Settings) -> Self:
        tree = toggled(self._state.tree, cells, self._check_room)
        self._state = _State(_trimmed(tree, tree.root, tree.level), 0)
        self._longest_jump, self._collected_at = MIDDLE_TIME, -1
        return self

    def _check_room(self, leaves: int, nodes: int) -> None:
        if leaves * _LEAF_BYTES + nodes * _NODE_BYTES > self.max_memory:
            raise out_of_memory("pyhashlife", self.max_memory)

    @property
    def generation(self) -> int:
        return self._state.generation

    @property
    def memory(self) -> int:
        table, populations = self._state.tree.table, self._state.tree.populations
        memos = sum(map(len, (table.results, populations, *table.early_results.values())))
        return (
            len(table.bits) * _LEAF_BYTES + len(table.quarters) * _NODE_BYTES + memos * _MEMO_BYTES
        )

    def work(self, target: int) -> None:
        """Jumps start short and double, and the low bits of what remains go first.

        So progress is reported early, and the short jumps come while the pattern is young.
        """
        tree, generation = self._state
        table, top, level, remaining = tree.table, tree.root, tree.level, target - generation
        if not top:
            self._state = _State(tree, target)
            return
        time = remaining % MIDDLE_TIME or min(remaining & -remaining, self._longest_jump)
        room = self.max_memory - self.memory
        if room < _MOST_BYTES_FOR_A_RESULT:
            self._collect_garbage(time)
            return
        # The result is the top's middle half, which must hold all that the cells can reach.
        while level < max(tree.level + 2, time.bit_length() + 2):
            top, level = table.padded(top), level + 1
        budget = min(self._slice, room // _MOST_BYTES_FOR_A_RESULT)
        self._slice = min(2 * self._slice, _RESULTS_PER_SLICE)
        root = Jump(table, self._evolve, time).attempt(top, level, budget)
        if root is not None:
            self._state = _State(_trimmed(tree, root, level - 1), generation + time)
            if 2 * room > self.max_memory:
                self._longest_jump = max(self._longest_jump, 1 << time.bit_length())

    def _collect_garbage(self, time: int) -> None:
        """Keep only the pattern. A jump that fills the table even then is too long."""
        tree, generation = self._state
        self._state = _State(tree.copied(), generation)
        if generation == self._collected_at:
            self._longest_jump = max(time // 2, MIDDLE_TIME)
            if time <= MIDDLE_TIME:
                raise out_of_memory(
                    "pyhashlife", self.max_memory, max(2 * self.max_memory, _ROOMY * self.memory)
                )
        self._collected_at = generation

    def population(self) -> int:
        return self._state.tree.population()

    def bounds(self) -> Box | None:
        return self._state.tree.bounds()

    def cells(self, box: Box | None = None) -> Cells:
        return self._state.tree.cells(box)

    def export(self) -> Quadtree:
        return self._state.tree.plain()

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        return self._state.tree.density_map(box, cells_per_pixel)


def _trimmed(tree: Tree, root: int, level: int) -> Tree:
    """The tree with a new root, less its empty margins."""
    table = tree.table
    while level > BASE_LEVEL:
        quarters = [table.quarters[quarter] for quarter in table.quarters[root]]
        nw, ne, sw, se = inner = quarters[0][3], quarters[1][2], quarters[2][1], quarters[3][0]
        # Only the empty node is 0, so the sums differ if anything lies outside the middle.
        if sum(map(sum, quarters)) != nw + ne + sw + se:
            break
        root, level = table[inner], level - 1
    return Tree(table, root, level, tree.populations)
