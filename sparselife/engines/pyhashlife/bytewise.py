"""Leaves for a multi-state rule: 8x8 cells, a byte for each.

Such a rule is a decision tree, which is slow to ask. But a pattern uses few of the possible 4x4
blocks, so each block's middle 2x2, a generation on, is found once and then looked up.
"""

from array import array
from collections.abc import Sequence

from sparselife.cells.leaves import LEAF_LEVEL, LEAF_SIDE, leaf_of, leaf_states
from sparselife.cells.quadtree import Builder
from sparselife.engines.pyhashlife import Evolve, Leaves
from sparselife.multistate import Memo
from sparselife.rules.trees import Tree

_STRIDE = 2 * LEAF_SIDE * 8  # bits from one row to the next
_FOUR_ROWS = (1 << 4 * _STRIDE) - 1
_MEMO_BYTES = 200  # what Python spends on a block and its outcome
_MOST_BLOCKS = 200_000
_AS_DIGITS = b"0" + b"1" * 255


def _evolver(tree: Tree, most: int) -> Evolve:
    branches = tree.branches
    asked = [8 * (dx + 1) + _STRIDE * (dy + 1) for dx, dy in tree.offsets]
    # Cells that the rule never asks are masked out, so that more blocks are alike.
    neighbourhood = sum(255 << shift for shift in asked)
    block = neighbourhood | neighbourhood << 8
    block |= block << _STRIDE

    def next_state(cells: int) -> int:
        node = 0
        for shift in asked:
            node = branches[node + (cells >> shift & 255)]
        return node

    def next_middle(cells: int) -> int:
        north = states[cells & neighbourhood] | states[cells >> 8 & neighbourhood] << 8
        cells >>= _STRIDE
        south = states[cells & neighbourhood] | states[cells >> 8 & neighbourhood] << 8
        return north | south << _STRIDE

    def evolve(square: int, time: int) -> int:
        """Each generation is two cells narrower than the last, and starts at the top left."""
        square >>= (LEAF_SIDE // 2 - time) * (_STRIDE + 8)
        for side in reversed(range(LEAF_SIDE, LEAF_SIDE + 2 * time, 2)):
            following, columns = 0, range(0, 8 * side, 16)
            for row in range(0, _STRIDE * side, 2 * _STRIDE):
                if band := square >> row & _FOUR_ROWS:
                    two_rows = 0
                    for column in columns:
                        if cells := band >> column & block:
                            two_rows |= middles[cells] << column
                    following |= two_rows << row
            square = following
        return square

    states, middles = Memo(next_state, most), Memo(next_middle, most)
    return evolve


class ByteLeaves(Leaves):
    def __init__(self, tree: Tree, memory: int) -> None:
        super().__init__(LEAF_LEVEL, 8)
        most = min(memory // (2 * _MEMO_BYTES), _MOST_BLOCKS)  # in each of the two memos
        self.evolvers, self.memory = (_evolver(tree, most),), 2 * most * _MEMO_BYTES

    def population(self, leaf: int) -> int:
        states = self.as_bytes(leaf)
        return len(states) - states.count(0)

    def live_rows(self, leaf: int) -> Sequence[int]:
        live = int(self.as_bytes(leaf).translate(_AS_DIGITS)[::-1], 2)
        return live.to_bytes(2 * LEAF_SIDE, "little")[::2]

    def from_plain(self, plain: int) -> int:
        rows = array("Q", bytes(2 * LEAF_SIDE**2))  # a row of eight states is one item
        rows[::2] = array("Q", leaf_states(plain))
        return int.from_bytes(rows, "little")

    def to_plain(self, leaf: int, builder: Builder) -> int:
        return builder.leaf(leaf_of(array("Q", self.as_bytes(leaf))[::2].tobytes()))
