"""Answering questions from a tree. It may be very deep, so no walk of its nodes recurses."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sparselife.cells import quadtree, strips
from sparselife.cells.density import DensityMap, density_map_of_counts, pixel_size
from sparselife.cells.quadtree import Quadtree
from sparselife.cells.strips import Strip, lowest_bit
from sparselife.engines.pyhashlife.algorithm import Table
from sparselife.geometry import Box, Cells, States
from sparselife.support.limits import MAX_PATTERN_CELLS, check_pattern_size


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

    def export(self) -> Quadtree:
        builder, leaves = quadtree.Builder(), self.table.leaves
        self._fold(lambda leaf: leaves.to_plain(leaf, builder), builder.join, {0: 0})
        return Quadtree(list(builder))

    def _rows(self, leaf: int) -> Sequence[int]:
        return self.table.leaves.live_rows(self.table.bits[leaf])

    def bounds(self) -> Box | None:
        quarters, leaf_level = self.table.quarters.__getitem__, self.table.leaves.level
        return quadtree.tree_bounds(self.root, self.level, leaf_level, quarters, self._rows)

    def _squares(
        self, box: Box | None, keep_whole: Callable[[int, int, int], bool] | None = None
    ) -> Iterator[quadtree.Square]:
        """Each leaf that meets a box. A larger node is given whole if `keep_whole(x, y, side)`."""
        quarters, leaf_level = self.table.quarters.__getitem__, self.table.leaves.level

        def is_small(node: int, level: int, x: int, y: int) -> bool:
            return level == leaf_level or (keep_whole is not None and keep_whole(x, y, 1 << level))

        return quadtree.squares(self.root, self.level, quarters, is_small, box)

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
        return strips.to_cells(s for leaf, _, x, y in leaves for s in self._strips(leaf, x, y, box))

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
        for leaf, _, x, y in self._squares(box):
            data = leaves.as_bytes(self.table.bits[leaf])
            for _, top, live in self._strips(leaf, x, y, box):
                row, first = 2 * leaves.side * (top - y), lowest_bit(live)
                yield x + first, top, data[row + first : row + live.bit_length()]

    def _check_size(self, box: Box | None) -> None:
        if self.population() > MAX_PATTERN_CELLS:
            check_pattern_size(self.population() if box is None else self._count(box))

    def _count(self, box: Box) -> int:
        """The live cells in a box, or any number over the limit for a Pattern."""

        def inside(x: int, y: int, side: int) -> bool:
            return 0 <= x - box.x <= box.width - side and 0 <= y - box.y <= box.height - side

        total = 0
        for node, level, x, y in self._squares(box, inside):
            if inside(x, y, 1 << level):
                total += self.populations[node]
            else:
                total += strips.population(self._strips(node, x, y, box))
            if total > MAX_PATTERN_CELLS:
                break
        return total

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        """Exact for small pixels. For large ones, a node counts in the pixel at its middle."""
        self.population()
        width, height = pixel_size(box, cells_per_pixel)
        # Nodes that do not fit the pixels evenly must be smaller, or they would draw stripes.
        widest = cells_per_pixel if cells_per_pixel.bit_count() == 1 else cells_per_pixel // 4
        counts: Counter[int] = Counter()
        for node, level, x, y in self._squares(box, lambda x, y, side: side <= widest):
            if (side := 1 << level) <= widest:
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
