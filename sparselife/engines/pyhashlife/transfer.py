"""Cells into a table, and answers out of one. A tree may be very deep, so nothing here recurses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from struct import Struct
from typing import NamedTuple

from sparselife.cells import quadtree, strips
from sparselife.cells.data import CellData, as_strips
from sparselife.cells.density import DensityMap, density_map_of_counts, pixel_size
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET, Node, Quadtree
from sparselife.cells.strips import Strip, lowest_bit
from sparselife.engines.pyhashlife.algorithm import BASE_LEVEL, Table
from sparselife.engines.pyhashlife.bitwise import LEAF32_LEVEL, LEAF32_SIDE, STRIDE
from sparselife.geometry import Box, Cell, Cells
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size

_ROWS = Struct(f"<{LEAF32_SIDE}Q")
_ROW = (1 << LEAF32_SIDE) - 1
_ROW_BYTES = STRIDE // 8

CheckRoom = Callable[[int, int], None]  # raises if so many leaves and other nodes are too many


class Tree(NamedTuple):
    """A pattern: a node of a table, centred on the origin as `quadtree.root_corner` says."""

    table: Table
    root: int
    level: int
    populations: dict[int, int]  # of the nodes that have been counted

    def _fold(
        self, of_leaf: Callable[[int], int], of_node: Callable[..., int], known: dict[int, int]
    ) -> int:
        """Work out a number for each node that `known` lacks, from the leaves up to the root."""
        quarters, levels = self.table.quarters, [{self.root} - known.keys()]
        while levels[-1] and len(levels) <= self.level - LEAF32_LEVEL:
            levels.append({q for node in levels[-1] for q in quarters[node] if q not in known})
        for leaf in levels.pop():
            known[leaf] = of_leaf(self.table.bits[leaf])
        for level, nodes in enumerate(reversed(levels), self.level - len(levels) + 1):
            for node in nodes:
                nw, ne, sw, se = quarters[node]
                known[node] = of_node(level, known[nw], known[ne], known[sw], known[se])
        return known[self.root]

    def population(self) -> int:
        return self._fold(int.bit_count, lambda _, a, b, c, d: a + b + c + d, self.populations)

    def copied(self) -> Tree:
        """The same cells, in a new table that holds nothing else."""
        table = Table()
        root = self._fold(table.__getitem__, lambda _, *four: table[four], {0: 0})
        return Tree(table, root, self.level, {0: 0})

    def plain(self) -> Quadtree:
        numbers: dict[Node, int] = {}

        def branch(level: int, nw: int, ne: int, sw: int, se: int) -> int:
            node = level, nw, ne, sw, se
            return (nw or ne or sw or se) and numbers.setdefault(node, len(numbers) + 1)

        def part(data: bytes, level: int, first: int) -> int:
            """The square of a leaf that starts at this byte."""
            if level == LEAF_LEVEL:
                rows = data[first : first + LEAF_SIDE * _ROW_BYTES : _ROW_BYTES]
                bits = int.from_bytes(rows, "little")
                return bits and numbers.setdefault(bits, len(numbers) + 1)
            east, south = 1 << level - 4, _ROW_BYTES << level - 1
            starts = (first, first + east, first + south, first + south + east)
            return branch(level, *(part(data, level - 1, start) for start in starts))

        self._fold(
            lambda bits: part(bits.to_bytes(_ROWS.size, "little"), LEAF32_LEVEL, 0), branch, {0: 0}
        )
        return Quadtree(list(numbers))

    def _rows(self, leaf: int) -> Sequence[int]:
        return _ROWS.unpack(self.table.bits[leaf].to_bytes(_ROWS.size, "little"))

    def bounds(self) -> Box | None:
        if not self.root:
            return None
        quarters = self.table.quarters.__getitem__
        return quadtree.tree_bounds(self.root, self.level, LEAF32_LEVEL, quarters, self._rows)

    def _squares(
        self, box: Box | None, keep_whole: Callable[[int, int, int], bool] | None = None
    ) -> Iterator[tuple[int, int, int, int]]:
        """The node, corner and side of each leaf that meets a box.

        A larger square is given whole, in place of its leaves, if `keep_whole(x, y, side)`.
        """
        pending = [(self.root, *quadtree.root_corner(self.level), 1 << self.level)]
        while pending:
            node, x, y, side = square = pending.pop()
            if not node or (
                box and not (-side < x - box.x < box.width and -side < y - box.y < box.height)
            ):
                continue
            if side == LEAF32_SIDE or (keep_whole and keep_whole(x, y, side)):
                yield square
                continue
            (nw, ne, sw, se), half = self.table.quarters[node], side // 2
            pending += (nw, x, y, half), (ne, x + half, y, half)
            pending += (sw, x, y + half, half), (se, x + half, y + half, half)

    def _strips(self, leaf: int, x: int, y: int, box: Box | None) -> Iterator[Strip]:
        rows, columns = range(LEAF32_SIDE), _ROW
        if box is not None:
            rows = range(max(box.y - y, 0), min(box.y + box.height - y, LEAF32_SIDE))
            columns = (1 << min(box.x + box.width - x, LEAF32_SIDE)) - 1 & -1 << max(box.x - x, 0)
        bits = self._rows(leaf)
        return ((x, y + row, bits[row] & columns) for row in rows if bits[row] & columns)

    def cells(self, box: Box | None) -> Cells:
        if self.population() > MAX_PATTERN_CELLS:
            check_pattern_size(self.population() if box is None else self._count(box))
        leaves = self._squares(box)
        return strips.to_cells(s for leaf, x, y, _ in leaves for s in self._strips(leaf, x, y, box))

    def _count(self, box: Box) -> int:
        """The live cells in a box, or any number over the limit for a Pattern."""

        def inside(x: int, y: int, side: int) -> bool:
            return 0 <= x - box.x <= box.width - side and 0 <= y - box.y <= box.height - side

        total = 0
        for node, x, y, side in self._squares(box, inside):
            whole = inside(x, y, side)
            total += (
                self.populations[node]
                if whole
                else strips.population(self._strips(node, x, y, box))
            )
            if total > MAX_PATTERN_CELLS:
                break
        return total

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        """Exact while pixels are small; beyond that, a whole node goes where its middle is."""
        self.population()
        width, height = pixel_size(box, cells_per_pixel)
        # Nodes that do not fit the pixels evenly must be smaller, or they would draw stripes.
        widest = cells_per_pixel if cells_per_pixel.bit_count() == 1 else cells_per_pixel // 4
        counts: Counter[int] = Counter()
        for node, x, y, side in self._squares(box, lambda x, y, side: side <= widest):
            if side <= widest:
                column = min(max(x + side // 2 - box.x, 0) // cells_per_pixel, width - 1)
                row = min(max(y + side // 2 - box.y, 0) // cells_per_pixel, height - 1)
                counts[row * width + column] += self.populations[node]
                continue
            for left, top, bits in self._strips(node, x, y, box):
                while bits:
                    column = (left + lowest_bit(bits) - box.x) // cells_per_pixel
                    in_pixel = bits & (1 << box.x + (column + 1) * cells_per_pixel - left) - 1
                    counts[(top - box.y) // cells_per_pixel * width + column] += (
                        in_pixel.bit_count()
                    )
                    bits ^= in_pixel
        return density_map_of_counts(counts, box, cells_per_pixel)


def load(cells: CellData, check_room: CheckRoom) -> Tree:
    table = Table()

    def join(level: int, nw: int, ne: int, sw: int, se: int) -> int:
        check_room(len(table.bits), len(table.quarters))
        return table[nw, ne, sw, se]

    if isinstance(cells, Quadtree) and cells.level >= BASE_LEVEL:
        return Tree(table, _load_plain(cells, table, join), cells.level, {0: 0})
    leaves = {place: table[bits] for place, bits in _leaves(cells, check_room).items()}
    return Tree(table, *quadtree.assemble(leaves, LEAF32_LEVEL, join), {0: 0})


def toggled(tree: Tree, cells: CellData, check_room: CheckRoom) -> Tree:
    """Only the nodes above a changed leaf are made anew. The rest keep their results."""
    table, root, level, populations = tree
    for (column, row), bits in _leaves(cells, check_room).items():
        while max(column, ~column, row, ~row).bit_length() > level - BASE_LEVEL:
            root, level = table.padded(root), level + 1
        half = 1 << level - BASE_LEVEL  # of the root, in leaves
        node, path = root, []
        for bit in reversed(range(level - LEAF32_LEVEL)):
            four = list(table.quarters[node])
            quarter = 2 * (row + half >> bit & 1) + (column + half >> bit & 1)
            path.append((four, quarter))
            node = four[quarter]
        root = table[table.bits[node] ^ bits]
        for four, quarter in reversed(path):
            four[quarter] = root
            root = table[four[0], four[1], four[2], four[3]]
    return Tree(table, root, level, populations)


def _leaves(cells: CellData, check_room: CheckRoom) -> dict[Cell, int]:
    if isinstance(cells, frozenset):
        listed: Iterator[Strip] = ((x, y, 1) for x, y in cells)
    else:
        listed = cells.strips() if isinstance(cells, Quadtree) else iter(as_strips(cells))
    leaves: dict[Cell, int] = defaultdict(int)
    for x, y, bits in listed:
        (column, shift), (row, dy) = divmod(x, LEAF32_SIDE), divmod(y - Y_OFFSET, LEAF32_SIDE)
        bits <<= shift
        while bits:
            if bits & _ROW:
                if (column, row) not in leaves:
                    check_room(len(leaves), len(leaves))
                leaves[column, row] |= (bits & _ROW) << STRIDE * dy
            column, bits = column + 1, bits >> LEAF32_SIDE
    return leaves


def _load_plain(plain: Quadtree, table: Table, join: Callable[..., int]) -> int:
    """Each listed node becomes bits while it is smaller than a leaf, and otherwise a number."""
    made, spread = [0], bytearray(LEAF_SIDE * _ROW_BYTES)
    for node in plain.nodes:
        if isinstance(node, int):
            spread[::_ROW_BYTES] = node.to_bytes(LEAF_SIDE, "little")
            made.append(int.from_bytes(spread, "little"))
            continue
        level, nw, ne, sw, se = node[0], *(made[quarter] for quarter in node[1:])
        if level > LEAF32_LEVEL:
            made.append(join(level, nw, ne, sw, se))
        else:
            half = 1 << level - 1
            bits = nw | ne << half | (sw | se << half) << half * STRIDE
            made.append(table[bits] if level == LEAF32_LEVEL else bits)
    return made[-1]
