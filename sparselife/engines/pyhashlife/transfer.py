"""Cells into a table, and answers out of one. A tree may be very deep, so nothing here recurses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from sparselife.cells import planes, quadtree, strips
from sparselife.cells.data import CellData, as_planes, as_strips
from sparselife.cells.density import DensityMap, density_map_of_counts, pixel_size
from sparselife.cells.quadtree import LEAF_LEVEL, LEAF_SIDE, Y_OFFSET, Quadtree
from sparselife.cells.state_tree import StateTree
from sparselife.cells.strips import Strip, lowest_bit
from sparselife.engines.pyhashlife.algorithm import Table
from sparselife.engines.pyhashlife.leaves import Leaves
from sparselife.geometry import Box, Cell, Cells, States
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")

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
        while levels[-1] and len(levels) <= self.level - self.table.leaves.level:
            levels.append({q for node in levels[-1] for q in quarters[node] if q not in known})
        for leaf in levels.pop():
            known[leaf] = of_leaf(self.table.bits[leaf])
        for level, nodes in enumerate(reversed(levels), self.level - len(levels) + 1):
            for node in nodes:
                nw, ne, sw, se = quarters[node]
                known[node] = of_node(level, known[nw], known[ne], known[sw], known[se])
        return known[self.root]

    def population(self) -> int:
        of_leaf = self.table.leaves.population
        return self._fold(of_leaf, lambda _, a, b, c, d: a + b + c + d, self.populations)

    def copied(self) -> Tree:
        """The same cells, in a new table that holds nothing else."""
        table = Table(self.table.leaves)
        root = self._fold(table.__getitem__, lambda _, *four: table[four], {0: 0})
        return Tree(table, root, self.level, {0: 0})

    def plain(self) -> Quadtree:
        numbers: dict[Any, int] = {}
        row_bytes = self.table.leaves.stride // 8

        def eight_by_eight(data: bytes, first: int) -> int:
            bits = int.from_bytes(data[first : first + LEAF_SIDE * row_bytes : row_bytes], "little")
            return bits and numbers.setdefault(bits, len(numbers) + 1)

        self._number_nodes(numbers, LEAF_LEVEL, eight_by_eight)
        return Quadtree(list(numbers))

    def state_tree(self) -> StateTree:
        numbers: dict[Any, int] = {}
        self._number_nodes(numbers, 0, bytes.__getitem__)
        return StateTree(list(numbers))

    def _number_nodes(
        self, numbers: dict[Any, int], lowest_level: int, lowest: Callable[[bytes, int], int]
    ) -> None:
        """As a macrocell file does. Leaves are cut up, into squares that are one byte wide."""
        leaves = self.table.leaves
        row_bytes = leaves.stride // 8

        def branch(level: int, nw: int, ne: int, sw: int, se: int) -> int:
            node = level, nw, ne, sw, se
            return (nw or ne or sw or se) and numbers.setdefault(node, len(numbers) + 1)

        def part(data: bytes, level: int, first: int) -> int:
            """The square of a leaf that starts at this byte."""
            east, south = 1 << level - 1 - lowest_level, row_bytes << level - 1
            starts = (first, first + east, first + south, first + south + east)
            if level - 1 == lowest_level:
                return branch(level, *[lowest(data, start) for start in starts])
            return branch(level, *[part(data, level - 1, start) for start in starts])

        self._fold(lambda bits: part(leaves.as_bytes(bits), leaves.level, 0), branch, {0: 0})

    def _rows(self, leaf: int) -> Sequence[int]:
        return self.table.leaves.live_rows(self.table.bits[leaf])

    def bounds(self) -> Box | None:
        if not self.root:
            return None
        quarters, leaf_level = self.table.quarters.__getitem__, self.table.leaves.level
        return quadtree.tree_bounds(self.root, self.level, leaf_level, quarters, self._rows)

    def _squares(
        self, box: Box | None, keep_whole: Callable[[int, int, int], bool] | None = None
    ) -> Iterator[tuple[int, int, int, int]]:
        """The node, corner and side of each leaf that meets a box.

        A larger square is given whole, in place of its leaves, if `keep_whole(x, y, side)`.
        """
        leaf_side = self.table.leaves.side
        pending = [(self.root, *quadtree.root_corner(self.level), 1 << self.level)]
        while pending:
            node, x, y, side = square = pending.pop()
            if not node or (
                box and not (-side < x - box.x < box.width and -side < y - box.y < box.height)
            ):
                continue
            if side == leaf_side or (keep_whole and keep_whole(x, y, side)):
                yield square
                continue
            (nw, ne, sw, se), half = self.table.quarters[node], side // 2
            pending += (nw, x, y, half), (ne, x + half, y, half)
            pending += (sw, x, y + half, half), (se, x + half, y + half, half)

    def _strips(self, leaf: int, x: int, y: int, box: Box | None) -> Iterator[Strip]:
        side = self.table.leaves.side
        rows, columns = range(side), -1
        if box is not None:
            rows = range(max(box.y - y, 0), min(box.y + box.height - y, side))
            columns = (1 << min(box.x + box.width - x, side)) - 1 & -1 << max(box.x - x, 0)
        bits = self._rows(leaf)
        return ((x, y + row, bits[row] & columns) for row in rows if bits[row] & columns)

    def cells(self, box: Box | None) -> Cells:
        self._check_size(box)
        leaves = self._squares(box)
        return strips.to_cells(s for leaf, x, y, _ in leaves for s in self._strips(leaf, x, y, box))

    def states(self, box: Box | None) -> States:
        self._check_size(box)
        rows = self._state_rows(box)
        return States({(x, y): s for left, y, row in rows for x, s in enumerate(row, left) if s})

    def unpack_states(self, box: Box, matrix: memoryview) -> None:
        for x, y, row in self._state_rows(box):
            start = (y - box.y) * box.width + x - box.x
            matrix[start : start + len(row)] = row

    def _state_rows(self, box: Box | None) -> Iterator[tuple[int, int, bytes]]:
        """Stretches of rows that hold all the live cells in a box, and where each starts."""
        leaves = self.table.leaves
        for leaf, x, y, side in self._squares(box):
            data = leaves.as_bytes(self.table.bits[leaf])
            for _, top, live in self._strips(leaf, x, y, box):
                row, first = 2 * side * (top - y), lowest_bit(live)
                yield x + first, top, data[row + first : row + live.bit_length()]

    def _check_size(self, box: Box | None) -> None:
        if self.population() > MAX_PATTERN_CELLS:
            check_pattern_size(self.population() if box is None else self._count(box))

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
        (x, y, planes.weight(plane) * int.from_bytes(f"{bits:b}".encode().translate(_DIGIT_VALUES)))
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
