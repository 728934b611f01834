"""The nodes of a multi-state macrocell file, from cells in any form. A tree is never expanded."""

from collections import defaultdict
from collections.abc import Sequence

from sparselife.cells.data import CellData
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET, Node, Quadtree, assemble
from sparselife.cells.state_tree import StateNode, StateTree
from sparselife.formats.text import rows
from sparselife.geometry import Cell


class _Builder:
    """Numbers each distinct square that is not empty."""

    def __init__(self) -> None:
        self.numbers: dict[StateNode, int] = {}
        self._squares: dict[bytes, int] = {}

    def join(self, level: int, nw: int, ne: int, sw: int, se: int) -> int:
        if not (nw or ne or sw or se):
            return 0
        return self.numbers.setdefault((level, nw, ne, sw, se), len(self.numbers) + 1)

    def square(self, level: int, states: bytes) -> int:
        """The node for a square's states in reading order."""
        if level == 1:
            return self.join(level, *states)
        if states not in self._squares:
            half = 1 << level - 1
            half_rows = [states[at : at + half] for at in range(0, len(states), half)]
            top, bottom = half_rows[: 2 * half], half_rows[2 * half :]
            quarters = top[::2], top[1::2], bottom[::2], bottom[1::2]
            children = (self.square(level - 1, b"".join(quarter)) for quarter in quarters)
            self._squares[states] = self.join(level, *children)
        return self._squares[states]


def from_nodes(nodes: Sequence[Node]) -> StateTree:
    """From a file's nodes. Some may be empty, unused, or 8x8 leaves with their cells in state 1."""
    reached = bytearray(len(nodes)) + b"\1"
    for number in range(len(nodes), 0, -1):
        node = nodes[number - 1]
        if reached[number] and not isinstance(node, int) and node[0] > 1:
            reached[node[1]] = reached[node[2]] = reached[node[3]] = reached[node[4]] = True
    builder, new = _Builder(), [0] * len(reached)
    for number, node in enumerate(nodes, 1):
        if not reached[number]:
            continue
        if isinstance(node, int):
            new[number] = builder.square(LEAF_LEVEL, rows.as_bytes(node, LEAF_SIDE**2))
        else:
            level, *quarters = node
            new[number] = builder.join(level, *(q if level == 1 else new[q] for q in quarters))
    return StateTree(list(builder.numbers))


def from_cells(cells: CellData) -> StateTree:
    """Its root is larger than a leaf, since Golly 3.3 cannot run the smallest trees."""
    if isinstance(cells, Quadtree | StateTree) and cells.level > LEAF_LEVEL:
        return from_nodes(list(cells.nodes))
    leaves: dict[Cell, bytearray] = defaultdict(lambda: bytearray(LEAF_SIDE**2))
    for x, y, states in rows.state_words(cells):
        row, dy = divmod(y - Y_OFFSET, LEAF_SIDE)
        for at in range(0, len(states), LEAF_SIDE):
            if any(part := states[at : at + LEAF_SIDE]):
                leaves[(x + at) // LEAF_SIDE, row][dy * LEAF_SIDE : (dy + 1) * LEAF_SIDE] = part
    builder = _Builder()
    squares = {place: builder.square(LEAF_LEVEL, bytes(leaf)) for place, leaf in leaves.items()}
    assemble(squares, LEAF_LEVEL, builder.join)
    return StateTree(list(builder.numbers))
