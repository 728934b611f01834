"""Putting cells into a table: a whole pattern, or an edit to one."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from sparselife.cells import quadtree, strips
from sparselife.cells.data import CellData, CellSet
from sparselife.cells.leaves import LEAF_LEVEL, Y_OFFSET, Join
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.strips import Strip
from sparselife.engines.pyhashlife import Leaves
from sparselife.engines.pyhashlife.algorithm import Table
from sparselife.engines.pyhashlife.queries import Tree
from sparselife.geometry import Cell

CheckRoom = Callable[[int, int], None]  # raises if so many leaves and other nodes are too many


def load(cells: CellData, leaves: Leaves, check_room: CheckRoom) -> Tree:
    table = Table(leaves)

    def join(level: int, nw: int, ne: int, sw: int, se: int) -> int:
        check_room(len(table.bits), len(table.quarters))
        return table[nw, ne, sw, se]

    if isinstance(cells, Quadtree) and cells.level >= table.base_level:
        return Tree(table, _load_tree(cells, table, join), cells.level, {0: 0})
    placed = {place: table[bits] for place, bits in _placed(cells, leaves, check_room).items()}
    return Tree(table, *quadtree.assemble(placed, leaves.level, join), {0: 0})


def toggled(tree: Tree, cells: CellData, check_room: CheckRoom) -> Tree:
    """Only the nodes above a changed leaf are made anew. The rest keep their results."""
    table, root, level, populations = tree
    for (column, row), bits in _placed(cells, table.leaves, check_room).items():
        while max(column, ~column, row, ~row).bit_length() > level - table.base_level:
            root, level = table.padded(root), level + 1
        half = 1 << level - table.base_level  # of the root, in leaves
        node, path = root, []
        for bit in reversed(range(level - table.leaves.level)):
            four = list(table.quarters[node])
            quarter = 2 * (row + half >> bit & 1) + (column + half >> bit & 1)
            path.append((four, quarter))
            node = four[quarter]
        root = table[table.bits[node] ^ bits]
        for four, quarter in reversed(path):
            four[quarter] = root
            root = table[four[0], four[1], four[2], four[3]]
    return Tree(table, root, level, populations)


def _placed(cells: CellData, leaves: Leaves, check_room: CheckRoom) -> dict[Cell, int]:
    """The bits of each leaf, by its column and row."""
    side, cell_bits, stride = leaves.side, leaves.cell_bits, leaves.stride
    width = side * cell_bits
    one_row = (1 << width) - 1
    placed: dict[Cell, int] = defaultdict(int)
    for x, y, bits in _stretches(cells, leaves):
        (column, dx), (row, dy) = divmod(x, side), divmod(y - Y_OFFSET, side)
        bits <<= dx * cell_bits
        while bits:
            if bits & one_row:
                if (column, row) not in placed:
                    check_room(len(placed), len(placed))
                placed[column, row] += (bits & one_row) << stride * dy
            column, bits = column + 1, bits >> width
    return placed


def _stretches(cells: CellData, leaves: Leaves) -> Iterable[Strip]:
    """Strips, with as many bits for a cell as the leaves have. Any that overlap add up."""
    if isinstance(cells, CellSet):
        return ((x, y, state) for (x, y), state in cells.items())
    if leaves.cell_bits == 1:
        return cells.planes()[0]
    return (
        (x, y, strips.weight(plane) * int.from_bytes(strips.as_bytes(bits), "little"))
        for plane, listed in enumerate(cells.planes())
        for x, y, bits in listed
    )


def _load_tree(tree: Quadtree, table: Table, join: Join) -> int:
    """Each node becomes bits while it is smaller than a leaf of the table, and then a number."""
    leaves = table.leaves

    def of_leaf(plain: int) -> int:
        bits = leaves.from_plain(plain)
        return table[bits] if leaves.level == LEAF_LEVEL else bits

    def of_branch(level: int, nw: int, ne: int, sw: int, se: int) -> int:
        if level > leaves.level:
            return join(level, nw, ne, sw, se)
        east, south = leaves.cell_bits << level - 1, leaves.stride << level - 1
        bits = nw | ne << east | (sw | se << east) << south
        return table[bits] if level == leaves.level else bits

    return tree.fold(of_leaf, of_branch)
