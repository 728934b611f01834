"""Answering questions from the tree.

Coordinates and populations may pass 64 bits, so Python walks down the tree until it reaches nodes
that are small enough for compiled code.
"""

import math
import struct
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from operator import itemgetter

from sparselife.cells import quadtree
from sparselife.cells.density import DensityMap
from sparselife.cells.leaves import LEAF_LEVEL, cell_square, joined
from sparselife.cells.quadtree import NODE_WORDS, Quadtree
from sparselife.engines.fast.batches import REACH_LEVEL, Batch, slices
from sparselife.engines.fast.hashlife.tree import (
    DENSITY,
    FIXED_POINT,
    LEAF4_LEVEL,
    LEAF16_LEVEL,
    ROW_LONGS,
    ROW_WORDS,
    Coarse,
    Store,
)
from sparselife.engines.fast.kernel.layout import BANDS, LEAF4_SIDE, LEAF16_SIDE, LEAF_LANES
from sparselife.engines.fast.trees import new_table
from sparselife.engines.fast.window import COUNT, UNPACK, Window
from sparselife.engines.jit.struct import LONG
from sparselife.geometry import Box

# A node keeps its density as a float. That gives its exact population if the population has at
# most so many bits, and the level is low enough that the float has not underflowed.
_EXACT_BITS, _EXACT_LEVELS = 52, 480
_CELLS_PER_BATCH = 1 << 16
_NODES_ACROSS_PIXEL = 4  # at least, when shading by whole nodes

_ROW_BYTES = 4 * ROW_WORDS
_read_quadrants, _read_leaf = struct.Struct("4I").unpack_from, struct.Struct("16H").unpack_from
# Where a leaf keeps each of its rows.
_ROW_PLACES = [row % BANDS * LEAF_LANES + row // BANDS for row in range(LEAF16_SIDE)]
_rows_in_order = itemgetter(*_ROW_PLACES)


class Reader:
    """A view of the tree that is good until the tree next changes."""

    def __init__(self, store: Store) -> None:
        self._native, self._tree = store.native, store.tree
        self._words, self._floats = self._tree.words, self._tree.floats
        self._native.measure(self._tree, self._tree.root, self._tree.level)

    def _quadrants(self, node: int) -> Sequence[int]:
        return _read_quadrants(self._words, node * _ROW_BYTES)

    def _leaf_rows(self, leaf: int) -> tuple[int, ...]:
        if self._tree.leaf_level == LEAF4_LEVEL:
            bits = sum(1 << cell for cell, state in enumerate(self._states(leaf)) if state)
            return tuple(bits >> LEAF4_SIDE * y & (1 << LEAF4_SIDE) - 1 for y in range(LEAF4_SIDE))
        return tuple(_rows_in_order(_read_leaf(self._words, leaf * _ROW_BYTES)))

    def _states(self, leaf: int) -> bytes:
        return self._words[leaf * ROW_WORDS : (leaf + 1) * ROW_WORDS].tobytes()[: LEAF4_SIDE**2]

    def _small_population(self, node: int, level: int) -> int | None:
        """A node's population, if its density tells it exactly."""
        if level > _EXACT_LEVELS:
            return None
        population = math.ldexp(self._floats[node * ROW_LONGS + DENSITY], 2 * level)
        return int(population) if population < 1 << _EXACT_BITS else None

    def population(self) -> int:
        total, level = 0, self._tree.level
        copies = {self._tree.root: 1}
        while copies:
            below: dict[int, int] = defaultdict(int)
            for node, count in copies.items():
                if (population := self._small_population(node, level)) is not None:
                    total += count * population
                    continue
                for child in filter(None, self._quadrants(node)):
                    below[child] += count
            copies, level = below, level - 1
        return total

    def bounds(self) -> Box | None:
        return quadtree.tree_bounds(
            self._tree.root,
            self._tree.level,
            self._tree.leaf_level,
            self._quadrants,
            self._leaf_rows,
        )

    def _squares(
        self, window: Window, box: Box | None, small: Callable[..., bool], unit: int = 1
    ) -> Iterator[quadtree.Square]:
        """The largest `small` nodes that meet a box, with the window aimed at each in turn."""
        tree = self._tree
        for node, level, x, y in quadtree.squares(
            tree.root, tree.level, self._quadrants, small, box
        ):
            window.aim(box, x, y, 1 << level, unit)
            yield node, level, x, y

    def _listable(self, node: int, level: int, x: int, y: int) -> bool:
        population = self._small_population(node, level)
        return level <= REACH_LEVEL and population is not None and population <= _CELLS_PER_BATCH

    def count(self, box: Box, most: int) -> int:
        window, by_cell = Window(mode=COUNT), Coarse()
        for node, level, _, _ in self._squares(window, box, self._listable):
            if self._native.show_node(self._tree, window, by_cell, node, level) > most:
                break
        return window.total

    def batches(self, box: Box | None, plane: int) -> Iterator[Batch]:
        window, by_cell = Window(plane=plane), Coarse()
        for node, level, x, y in self._squares(window, box, self._listable):
            window.prepare_list(self._small_population(node, level) or 0)
            self._native.show_node(self._tree, window, by_cell, node, level)
            yield Batch(window.listed(), (x, y), plane)

    def density_map(self, box: Box, cells_per_pixel: int) -> DensityMap:
        """Exact for small pixels. For large ones, a node counts in the pixel at its middle."""
        window = Window()
        window.prepare_paint(box, cells_per_pixel)
        level = min((cells_per_pixel // _NODES_ACROSS_PIXEL).bit_length() - 1, self._tree.level)
        if level < LEAF16_LEVEL:
            level, window.cells_per_pixel = 0, cells_per_pixel
        unit = 1 << level
        coarse = Coarse(level=level, pixels_per_node=(unit << FIXED_POINT) // cells_per_pixel)

        def offset(cells: int) -> int:
            return (cells + unit // 2 << FIXED_POINT) // cells_per_pixel if level else cells

        squares = self._squares(window, box, lambda _, k, x, y: k - level <= REACH_LEVEL, unit)
        for node, its_level, x, y in squares:
            window.x_offset = offset(x + window.left * unit - box.x)
            window.y_offset = offset(y + window.top * unit - box.y)
            self._native.show_node(self._tree, window, coarse, node, its_level)
        return window.density_map(float(min(cells_per_pixel**2 // unit**2, 1 << 1000)))

    def unpack(self, box: Box, matrix: memoryview, plane: int) -> None:
        window = Window(mode=UNPACK, matrix=matrix, columns=box.width, rows=box.height)
        window.plane, by_cell = plane, Coarse()
        for node, level, x, y in self._squares(window, box, lambda _, k, x, y: k <= REACH_LEVEL):
            window.x_offset, window.y_offset = x + window.left - box.x, y + window.top - box.y
            self._native.show_node(self._tree, window, by_cell, node, level)

    def export(self) -> Quadtree:
        if not self._tree.root:
            return Quadtree([])
        return self._with_states() if self._tree.leaf_level == LEAF4_LEVEL else self._packed()

    def _with_states(self) -> Quadtree:
        levels = [[self._tree.root]]  # the distinct nodes of each, down to the 8x8 squares
        while len(levels) <= self._tree.level - LEAF_LEVEL:
            levels.append(_distinct(map(self._quadrants, levels[-1])))

        @cache
        def row(word: int) -> int:
            states = enumerate(word.to_bytes(LEAF4_SIDE, "little"))
            return sum(cell_square(state) << x for x, state in states)

        @cache
        def square(leaf: int) -> int:
            a, b, c, d = self._quadrants(leaf)  # a leaf's four words are its rows of states
            return row(a) | row(b) << 8 | row(c) << 16 | row(d) << 24

        builder, new = quadtree.Builder(), {0: 0}
        for node in levels.pop():
            squares = map(square, self._quadrants(node))
            new[node] = builder.leaf(joined(LEAF_LEVEL, *squares))
        for level, nodes in enumerate(reversed(levels), LEAF_LEVEL + 1):
            for node in nodes:
                new[node] = builder.join(level, *map(new.__getitem__, self._quadrants(node)))
        return Quadtree(list(builder))

    def _packed(self) -> Quadtree:
        """Going down, each level's distinct nodes are listed, and then become rows of links."""
        tables = [new_table(1, self._tree.level)]
        tables[0].rows[1], tables[0].count = self._tree.root, 1
        while (nodes := tables[-1]).level > LEAF_LEVEL:
            tables.append(new_table(4 * nodes.count, nodes.level - 1))
            for first, last in slices(nodes.count):
                self._native.list_quadrants(self._tree, nodes, tables[-1], first, last)
        words, below = array(LONG, [0] * NODE_WORDS), 0
        for nodes in reversed(tables):
            if nodes.level > LEAF_LEVEL:
                self._native.renumber_links(nodes, below)
            below = len(words) // NODE_WORDS - 1
            words.frombytes(bytes(nodes.rows[: nodes.count * NODE_WORDS]))
        return Quadtree(words)


def _distinct(quadrants: Iterable[Sequence[int]]) -> list[int]:
    return list(filter(None, dict.fromkeys(chain.from_iterable(quadrants))))
