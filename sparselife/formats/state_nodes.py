"""The nodes of a multi-state macrocell file, from cells in any form. A tree is never expanded."""

from collections import defaultdict

from sparselife.cells.data import CellData
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET, Quadtree, assemble
from sparselife.cells.state_tree import Builder, StateTree, from_nodes
from sparselife.formats.text import rows
from sparselife.geometry import Cell


def from_cells(cells: CellData) -> StateTree:
    """Its root is larger than a leaf, since Golly 3.3 cannot run the smallest trees."""
    if isinstance(cells, Quadtree | StateTree) and cells.level > LEAF_LEVEL:
        return cells if isinstance(cells, StateTree) else from_nodes(list(cells.nodes))
    leaves: dict[Cell, bytearray] = defaultdict(lambda: bytearray(LEAF_SIDE**2))
    for x, y, states in rows.state_words(cells):
        row, dy = divmod(y - Y_OFFSET, LEAF_SIDE)
        for at in range(0, len(states), LEAF_SIDE):
            if any(part := states[at : at + LEAF_SIDE]):
                leaves[(x + at) // LEAF_SIDE, row][dy * LEAF_SIDE : (dy + 1) * LEAF_SIDE] = part
    builder = Builder()
    squares = {place: builder.square(LEAF_LEVEL, bytes(leaf)) for place, leaf in leaves.items()}
    assemble(squares, LEAF_LEVEL, builder.join)
    return StateTree(list(builder))
