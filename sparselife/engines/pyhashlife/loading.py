"""Putting cells into a table: a whole pattern, or an edit to one."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from sparselife.cells import planes, quadtree, strips
from sparselife.cells.data import CellData, as_planes, as_strips
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET, Quadtree
from sparselife.cells.state_tree import StateTree
from sparselife.cells.strips import Strip
from sparselife.engines.pyhashlife.algorithm import Table
from sparselife.engines.pyhashlife.leaves import Leaves
from sparselife.engines.pyhashlife.queries import Tree
from sparselife.geometry import Cell, States

CheckRoom = Callable[[int, int], None]  # raises if so many leaves and other nodes are too many


def load(cells: CellData, leaves: Leaves, check_room: CheckRoom) -> Tree:
    table = Table(leaves)

    def join(level: int, nw: int, ne: int, sw: int, se: int) -> int:
        check_room(len(table.bits), len(table.quarters))
        return table[nw, ne, sw, se]

    if isinstance(cells, Quadtree | StateTree) and cells.level >= table.base_level:
        return Tree(table, _load_plain(cells, table, join), cells.level, {0: 0})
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
    if isinstance(cells, frozenset):
        return ((x, y, 1) for x, y in cells)
    if isinstance(cells, States):
        return ((x, y, state) for (x, y), state in cells.items())
    if leaves.cell_bits == 1:
        return cells.strips() if isinstance(cells, Quadtree) else as_strips(cells)
    return (
        (x, y, planes.weight(plane) * int.from_bytes(strips.as_bytes(bits), "little"))
        for plane, listed in enumerate(as_planes(cells).strips)
        for x, y, bits in listed
    )


def _load_plain(plain: Quadtree | StateTree, table: Table, join: Callable[..., int]) -> int:
    """Each listed node becomes bits while it is smaller than a leaf, and otherwise a number."""
    leaves, made = table.leaves, [0]
    for node in plain.nodes:
        if isinstance(node, int):
            level, bits = LEAF_LEVEL, leaves.from_live_rows(node.to_bytes(LEAF_SIDE, "little"))
        else:
            level, nw, ne, sw, se = node
            if level > 1:  # otherwise they are states
                nw, ne, sw, se = made[nw], made[ne], made[sw], made[se]
            if level > leaves.level:
                made.append(join(level, nw, ne, sw, se))
                continue
            east, south = leaves.cell_bits << level - 1, leaves.stride << level - 1
            bits = nw | ne << east | (sw | se << east) << south
        made.append(table[bits] if level == leaves.level else bits)
    return made[-1]
