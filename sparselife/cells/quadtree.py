"""Quadtree: cells as a list of shared squares, which is how vast patterns travel.

Nodes are numbered from 1 in the order listed, children before parents, and 0 is an empty square
of any size. The last node is the root, and no node is empty or unused.

A leaf is an int, as `cells.leaves` describes. Any other node is `(level, nw, ne, sw, se)`, a square
of side 2**level.

As in a macrocell file, a root of side 2h covers x = -h..h-1 and y = -h+1..h.

Trees can be thousands of levels deep, so nothing here recurses through them.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from operator import add
from typing import Any, cast

import attrs

from sparselife.cells import strips
from sparselife.cells.data import BYTES_PER_TUPLE, CellData, Row, blank_blocks, in_reading_order
from sparselife.cells.leaves import (
    LEAF_CELLS,
    LEAF_LEVEL,
    LEAF_SIDE,
    PLANE_BITS,
    Y_OFFSET,
    Join,
    leaf_of,
    leaf_states,
    leaves_of,
    planes_of,
)
from sparselife.cells.planes import Planes
from sparselife.cells.strips import BLOCK_WIDTH, Strip, lowest_bit
from sparselife.geometry import Box, Cell, States, box_between
from sparselife.support.limits import check_pattern_size

NODE_WORDS = 5  # in an array of nodes, where a leaf is `(LEAF_LEVEL, bits, 0, 0, 0)`

Branch = tuple[int, int, int, int, int]
Node = int | Branch
Square = tuple[int, int, int, int]  # a node, its level, and the x and y of its corner

_ROW_LEVEL = 5  # the rows of a square this small are worked out once, however often it occurs
# For the left, top, right and bottom edges: the quadrants along that edge, then the others.
_SIDES = (((0, 2), (1, 3)), ((0, 1), (2, 3)), ((1, 3), (0, 2)), ((2, 3), (0, 1)))


@attrs.frozen
class Quadtree(CellData):
    """With no nodes, it is the empty pattern."""

    _nodes: list[Node] | array[int]  # compiled code gives an array, and only for one plane

    @classmethod
    def of(cls, cells: CellData) -> Quadtree:
        return cells if isinstance(cells, Quadtree) else cls.from_leaves(leaves_of(cells))

    @classmethod
    def from_leaves(cls, leaves: dict[Cell, int]) -> Quadtree:
        """From leaves keyed by column and row. Equal squares are shared. No leaf is the root."""
        builder = Builder()
        assemble({at: builder.leaf(bits) for at, bits in leaves.items()}, LEAF_LEVEL, builder.join)
        return cls(list(builder))

    @property
    def node_count(self) -> int:
        stored = self._nodes
        return len(stored) // NODE_WORDS - 1 if isinstance(stored, array) else len(stored)

    @property
    def level(self) -> int:
        root = self._node(self.node_count) if self.node_count else 0
        return LEAF_LEVEL if isinstance(root, int) else root[0]

    def nodes(self) -> Iterable[Node]:
        if not isinstance(self._nodes, array):
            return self._nodes
        rows: Iterable[Any] = zip(
            *[islice(self._nodes, NODE_WORDS, None)] * NODE_WORDS, strict=True
        )
        return (row[1] & PLANE_BITS if row[0] == LEAF_LEVEL else row for row in rows)

    @property
    def has_states(self) -> bool:
        """Whether any cell is in a state other than 1."""
        return not isinstance(self._nodes, array) and max(self.leaves(), default=0) > PLANE_BITS

    def leaves(self) -> Iterator[int]:
        return (node for node in self.nodes() if isinstance(node, int))

    def words(self) -> array[int]:
        """A tree of one plane as a new array of signed words, from node 0 on, for compiled code."""
        if isinstance(self._nodes, array):
            return self._nodes[:]
        sign = PLANE_BITS // 2 + 1
        rows = (
            (LEAF_LEVEL, (node ^ sign) - sign, 0, 0, 0) if isinstance(node, int) else node
            for node in self._nodes
        )
        return array("q", chain([0] * NODE_WORDS, chain.from_iterable(rows)))

    def _node(self, number: int) -> Node:
        if not isinstance(self._nodes, array):
            return self._nodes[number - 1]
        level, nw, ne, sw, se = self._nodes[number * NODE_WORDS : (number + 1) * NODE_WORDS]
        return nw & PLANE_BITS if level == LEAF_LEVEL else (level, nw, ne, sw, se)

    def _quadrants(self, number: int) -> Sequence[int]:
        return cast(Branch, self._node(number))[1:]

    def _leaf_rows(self, number: int, plane: int = 0) -> bytes:
        bits = cast(int, self._node(number)) >> plane * LEAF_CELLS & PLANE_BITS
        return bits.to_bytes(LEAF_SIDE, "little")

    def padded(self, level: int) -> Quadtree:
        """The same cells under a root of at least this level. The root must not be a leaf."""
        if self.level >= level:
            return self
        count, (nw, ne, sw, se) = self.node_count - 1, self._quadrants(self.node_count)
        builder = Builder()

        def join(*node: int) -> int:
            return (number := builder.join(*node)) and count + number

        for k in range(self.level, level):
            nw, ne = join(k, 0, 0, 0, nw), join(k, 0, 0, ne, 0)
            sw, se = join(k, 0, sw, 0, 0), join(k, se, 0, 0, 0)
        join(level, nw, ne, sw, se)
        if isinstance(self._nodes, array):
            return Quadtree(self._nodes[:-NODE_WORDS] + array("q", chain.from_iterable(builder)))
        return Quadtree([*self._nodes[:-1], *builder])

    def node_at(self, level: int, column: int, row: int) -> int:
        """Among the squares of a level below the root's, counted from the root's centre."""
        node, depth = self.node_count, self.level - level
        column, row = column + (1 << depth - 1), row + (1 << depth - 1)
        if (column | row) >> depth:
            return 0
        while node and (depth := depth - 1) >= 0:
            node = self._quadrants(node)[(column >> depth & 1) + 2 * (row >> depth & 1)]
        return node

    def leaf_at(self, column: int, row: int) -> int:
        return (node := self.node_at(LEAF_LEVEL, column, row)) and cast(int, self._node(node))

    def cells_in(self, box: Box) -> Iterator[tuple[Cell, int]]:
        """Lazily, each cell in a box with its state."""
        for leaf, _, left, top in self._squares(LEAF_LEVEL, box):
            for at, state in enumerate(leaf_states(cast(int, self._node(leaf)))):
                if state and (cell := (left + at % LEAF_SIDE, top + at // LEAF_SIDE)) in box:
                    yield cell, state

    def fold(self, of_leaf: Callable[[int], int], join: Join) -> int:
        """Work out a number for each node from the leaves up, and return the root's."""
        made = [0]
        for node in self.nodes():
            if isinstance(node, int):
                made.append(of_leaf(node))
            else:
                level, nw, ne, sw, se = node
                made.append(join(level, made[nw], made[ne], made[sw], made[se]))
        return made[-1]

    def population(self) -> int:
        return self._population

    @cached_property
    def _population(self) -> int:
        counts = [0]  # not by `fold`, whose calls would add much to the time of loading a giant
        for node in self.nodes():
            if isinstance(node, int):
                counts.append((node & PLANE_BITS).bit_count())
            else:
                counts.append(counts[node[1]] + counts[node[2]] + counts[node[3]] + counts[node[4]])
        return counts[-1]

    def occupied(self, level: int) -> tuple[int, int]:
        """How many squares of a level above the leaves have cells, and how many of those differ."""
        counts, distinct = [0], 0
        for node in self.nodes():
            if isinstance(node, int) or node[0] < level:
                counts.append(0)
            elif node[0] == level:
                counts.append(1)
                distinct += 1
            else:
                counts.append(counts[node[1]] + counts[node[2]] + counts[node[3]] + counts[node[4]])
        return counts[-1], distinct

    def bounds(self) -> Box | None:
        return tree_bounds(
            self.node_count, self.level, LEAF_LEVEL, self._quadrants, self._leaf_rows
        )

    def memory(self) -> int:
        stored = self._nodes
        return len(stored) * (stored.itemsize if isinstance(stored, array) else BYTES_PER_TUPLE)

    def translated(self, dx: int, dy: int) -> Planes:
        """It lists the cells."""
        return Planes.of(self).translated(dx, dy)

    def in_states(self, wanted: Container[int]) -> Quadtree:
        builder = Builder()
        self.fold(
            lambda leaf: builder.leaf(strips.in_states(planes_of(leaf), wanted)), builder.join
        )
        return Quadtree(list(builder))

    def restated(self, table: bytes) -> Quadtree:
        builder = Builder()
        self.fold(lambda n: builder.leaf(leaf_of(leaf_states(n).translate(table))), builder.join)
        return Quadtree(list(builder))

    def key(self) -> Hashable:
        return self._nodes.tobytes() if isinstance(self._nodes, array) else tuple(self._nodes)

    def planes(self) -> list[Iterable[Strip]]:
        highest = 1 if isinstance(self._nodes, array) else max(self.leaves(), default=1)
        return [self._strips(plane) for plane in range(len(planes_of(highest)))]

    def _strips(self, plane: int) -> Iterator[Strip]:
        for leaf, _, x, y in self._squares(LEAF_LEVEL):
            rows = enumerate(self._leaf_rows(leaf, plane), y)
            yield from [(x, y, bits) for y, bits in rows if bits]

    def blocks(self) -> Iterator[Row]:
        found = blank_blocks()
        for x, y, states in self._rows():
            found[y, x // BLOCK_WIDTH][x % BLOCK_WIDTH : x % BLOCK_WIDTH + len(states)] = states
        return in_reading_order(found)

    def as_states(self) -> States:
        check_pattern_size(self.population())
        rows = self._rows()
        return States({(x, y): s for left, y, row in rows for x, s in enumerate(row, left) if s})

    def _rows(self) -> Iterator[Row]:
        """Every cell, in parts of rows that each lie within one block."""
        if self.level == LEAF_LEVEL:  # a lone leaf lies across x = 0
            yield from CellData.blocks(self)
            return
        top = min(self.level - 1, _ROW_LEVEL)

        def rows_of(number: int, level: int) -> list[bytes]:
            if not number:
                return [bytes(1 << level)] * (1 << level)
            if level == LEAF_LEVEL:
                states = leaf_states(cast(int, self._node(number)))
                return [states[at : at + LEAF_SIDE] for at in range(0, LEAF_CELLS, LEAF_SIDE)]
            nw, ne, sw, se = (known(quadrant, level - 1) for quadrant in self._quadrants(number))
            return list(map(add, nw + sw, ne + se))

        known, blank = lru_cache(maxsize=1 << 14)(rows_of), bytes(1 << top)
        for number, _, x, y in self._squares(top):
            yield from [(x, y, row) for y, row in enumerate(known(number, top), y) if row != blank]

    def _squares(self, level: int, box: Box | None = None) -> Iterator[Square]:
        root, quadrants = self.node_count, self._quadrants
        return squares(root, self.level, quadrants, lambda _, k, x, y: k == level, box)


class Builder(dict[Any, int]):
    """Numbers each distinct square that is not empty. Its keys, in order, are the tree's nodes."""

    def leaf(self, bits: int) -> int:
        return bits and self.setdefault(bits, len(self) + 1)

    def join(self, level: int, nw: int, ne: int, sw: int, se: int) -> int:
        return (nw or ne or sw or se) and self.setdefault((level, nw, ne, sw, se), len(self) + 1)


# For any tree of numbered nodes, an engine's too


def root_corner(level: int) -> Cell:
    half = 1 << (level - 1)
    return -half, Y_OFFSET - half


def assemble(nodes: dict[Cell, int], level: int, join: Join) -> tuple[int, int]:
    """Join the nodes of one level, keyed by column and row, into a root and its level."""
    around_origin = ((-1, -1), (0, -1), (-1, 0), (0, 0))
    level += 1
    while not nodes.keys() <= set(around_origin):
        parents: dict[Cell, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for (x, y), square in nodes.items():
            parents[x >> 1, y >> 1][y % 2 * 2 + x % 2] = square
        nodes = {place: join(level, *quarters) for place, quarters in parents.items()}
        level += 1
    return join(level, *(nodes.get(place, 0) for place in around_origin)), level


def squares(
    root: int,
    level: int,
    quadrants: Callable[[int], Sequence[int]],
    is_small: Callable[[int, int, int, int], bool],
    box: Box | None = None,
) -> Iterator[Square]:
    """Cut a tree into the largest nodes for which `is_small(*square)` holds, as it must for a leaf.

    Those that are empty, or lie outside the box if there is one, are left out.
    """
    has_cells = root and (box is None or box.width * box.height)
    pending = [(root, level, *root_corner(level))] if has_cells else []
    while pending:
        node, level, x, y = square = pending.pop()
        side = 1 << level
        if box and not (-side < x - box.x < box.width and -side < y - box.y < box.height):
            continue
        if is_small(node, level, x, y):
            yield square
            continue
        half = side // 2
        for quadrant, child in enumerate(quadrants(node)):
            if child:
                pending.append(
                    (child, level - 1, x + quadrant % 2 * half, y + quadrant // 2 * half)
                )


def tree_bounds(
    root: int,
    level: int,
    leaf_level: int,
    quadrants: Callable[[int], Sequence[int]],
    leaf_rows: Callable[[int], Sequence[int]],
) -> Box | None:
    """The bounds of a tree's cells, found by following only the nodes nearest each edge."""
    if not root:
        return None
    margins = []
    for side, (near, far) in enumerate(_SIDES):
        margin, nearest = 0, {root}
        for child_level in range(level - 1, leaf_level - 1, -1):
            children = [quadrants(node) for node in nearest]
            nearest = {four[quadrant] for four in children for quadrant in near} - {0}
            if not nearest:
                margin += 1 << child_level
                nearest = {four[quadrant] for four in children for quadrant in far} - {0}
        margins.append(margin + min(_leaf_margins(leaf_rows(leaf))[side] for leaf in nearest))
    x, y = root_corner(level)
    last = (1 << level) - 1
    return box_between(x + margins[0], y + margins[1], x + last - margins[2], y + last - margins[3])


def _leaf_margins(rows: Sequence[int]) -> tuple[int, int, int, int]:
    used_columns = used_rows = 0
    for y, row in enumerate(rows):
        used_columns |= row
        used_rows |= bool(row) << y
    return (
        lowest_bit(used_columns),
        lowest_bit(used_rows),
        len(rows) - used_columns.bit_length(),
        len(rows) - used_rows.bit_length(),
    )
