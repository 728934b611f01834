"""The plain quadtree in which vast patterns travel between macrocell files and engines.

Nodes are numbered from 1 in the order listed, children before parents, and 0 is an empty square
of any size. The last node is the root. A leaf is an int: an 8x8 square with bit 8y + x for the
cell (x, y). Any other node is `(level, nw, ne, sw, se)`, a square of side 2**level.

As in a macrocell file, a root of side 2h covers x = -h..h-1 and y = -h+1..h.

Trees can be thousands of levels deep, so nothing here recurses.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import attrs

from sparselife.cells.strips import Strip, lowest_bit
from sparselife.geometry import Box, Cell, box_between

LEAF_LEVEL = 3
LEAF_SIDE = 1 << LEAF_LEVEL
Y_OFFSET = 1  # macrocell's root lies one row lower than if it were centred

Node = int | tuple[int, int, int, int, int]
NODE_WORDS = 5
_LEAF_BITS = (1 << LEAF_SIDE**2) - 1

# For the left, top, right and bottom edges: the quadrants along that edge, then the others.
_SIDES = (((0, 2), (1, 3)), ((0, 1), (2, 3)), ((1, 3), (0, 2)), ((2, 3), (0, 1)))


def root_corner(level: int) -> Cell:
    half = 1 << (level - 1)
    return -half, Y_OFFSET - half


def reachable(nodes: Sequence[Node]) -> bytearray:
    """For each node's number, whether the root reaches it."""
    reached = bytearray(len(nodes)) + b"\1"
    for number in range(len(nodes), 0, -1):
        node = nodes[number - 1]
        # A multi-state file has nodes of level 1, which hold states and not numbers of nodes.
        if reached[number] and not isinstance(node, int) and node[0] > 1:
            reached[node[1]] = reached[node[2]] = reached[node[3]] = reached[node[4]] = True
    return reached


@attrs.frozen
class PackedNodes:
    """Nodes in an array, as compiled code makes and takes them. None is empty or unused.

    Each has five signed words, from number 0 on. A leaf's are `(LEAF_LEVEL, bits, 0, 0, 0)`.
    """

    words: array[int]

    def __len__(self) -> int:
        return len(self.words) // NODE_WORDS - 1

    def __getitem__(self, index: int) -> Node:
        at = (index + 1) * NODE_WORDS
        level, nw, ne, sw, se = self.words[at : at + NODE_WORDS]
        return nw & _LEAF_BITS if level == LEAF_LEVEL else (level, nw, ne, sw, se)

    def __iter__(self) -> Iterator[Node]:
        words = islice(self.words, NODE_WORDS, None)
        rows = zip(words, words, words, words, words, strict=True)
        return (row[1] & _LEAF_BITS if row[0] == LEAF_LEVEL else row for row in rows)


@attrs.frozen
class Quadtree:
    """A list of nodes; an empty one is the empty pattern."""

    nodes: list[Node] | PackedNodes

    @property
    def level(self) -> int:
        root = self.nodes[len(self.nodes) - 1] if self.nodes else 0
        return LEAF_LEVEL if isinstance(root, int) else root[0]

    def words(self) -> array[int]:
        """A new array in the layout of PackedNodes, though some nodes may be empty or unused."""
        if isinstance(self.nodes, PackedNodes):
            return self.nodes.words[:]
        sign = _LEAF_BITS // 2 + 1
        rows = (
            (LEAF_LEVEL, (node ^ sign) - sign, 0, 0, 0) if isinstance(node, int) else node
            for node in self.nodes
        )
        return array("q", chain([0] * NODE_WORDS, chain.from_iterable(rows)))

    def population(self) -> int:
        counts = [0]
        for node in self.nodes:
            if isinstance(node, int):
                counts.append(node.bit_count())
            else:
                counts.append(counts[node[1]] + counts[node[2]] + counts[node[3]] + counts[node[4]])
        return counts[-1]

    def bounds(self) -> Box | None:
        occupied = self._occupied()
        if not occupied[-1]:
            return None

        def quadrants(number: int) -> list[int]:
            return [child if occupied[child] else 0 for child in self._children(number)]

        return tree_bounds(len(self.nodes), self.level, LEAF_LEVEL, quadrants, self._leaf_rows)

    def strips(self) -> Iterator[Strip]:
        """List every cell. Check `population()` first: a tiny tree can hold a vast pattern."""
        occupied = self._occupied()
        pending = [(len(self.nodes), self.level, *root_corner(self.level))] if occupied[-1] else []
        while pending:
            number, level, x, y = pending.pop()
            if level == LEAF_LEVEL:
                yield from (
                    (x, y + dy, row) for dy, row in enumerate(self._leaf_rows(number)) if row
                )
                continue
            half = 1 << (level - 1)
            for quadrant, child in enumerate(self._children(number)):
                if occupied[child]:
                    pending.append(
                        (child, level - 1, x + quadrant % 2 * half, y + quadrant // 2 * half)
                    )

    def _children(self, number: int) -> Sequence[int]:
        node = self.nodes[number - 1]
        assert not isinstance(node, int)
        return node[1:]

    def _leaf_rows(self, number: int) -> bytes:
        leaf = self.nodes[number - 1]
        assert isinstance(leaf, int)
        return leaf.to_bytes(LEAF_SIDE, "little")

    def _occupied(self) -> list[bool]:
        """Which nodes hold a live cell: files may spell out empty ones."""
        if isinstance(self.nodes, PackedNodes):
            return [False] + [True] * len(self.nodes)
        occupied = [False]
        for node in self.nodes:
            occupied.append(
                node != 0 if isinstance(node, int) else any(occupied[child] for child in node[1:])
            )
        return occupied


def tree_bounds(
    root: int,
    level: int,
    leaf_level: int,
    quadrants: Callable[[int], Sequence[int]],
    leaf_rows: Callable[[int], Sequence[int]],
) -> Box:
    """The bounds of an occupied tree, found by following only the nodes nearest each edge."""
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


class Builder(dict[Any, int]):
    """Numbers each distinct square that is not empty. Its keys, in order, are the tree's nodes."""

    def leaf(self, bits: int) -> int:
        return bits and self.setdefault(bits, len(self) + 1)

    def join(self, level: int, nw: int, ne: int, sw: int, se: int) -> int:
        return (nw or ne or sw or se) and self.setdefault((level, nw, ne, sw, se), len(self) + 1)


def from_strips(strips: Iterable[Strip]) -> Quadtree:
    """Build the tree, with equal squares shared. Its root, if it has one, is never a leaf."""
    builder = Builder()
    squares = {place: builder.leaf(bits) for place, bits in _leaves(strips).items()}
    assemble(squares, LEAF_LEVEL, builder.join)
    return Quadtree(list(builder))


def assemble(
    squares: dict[Cell, int], level: int, join: Callable[[int, int, int, int, int], int]
) -> tuple[int, int]:
    """Join numbered squares of one level, keyed by column and row, into a root and its level."""
    around_origin = ((-1, -1), (0, -1), (-1, 0), (0, 0))
    level += 1
    while not squares.keys() <= set(around_origin):
        parents: dict[Cell, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
        for (x, y), square in squares.items():
            parents[x >> 1, y >> 1][y % 2 * 2 + x % 2] = square
        squares = {place: join(level, *quarters) for place, quarters in parents.items()}
        level += 1
    return join(level, *(squares.get(place, 0) for place in around_origin)), level


def _leaves(strips: Iterable[Strip]) -> dict[Cell, int]:
    leaves: dict[Cell, int] = defaultdict(int)
    for x, y, bits in strips:
        column, offset = divmod(x, LEAF_SIDE)
        row, dy = divmod(y - Y_OFFSET, LEAF_SIDE)
        bits <<= offset
        for index, byte in enumerate(bits.to_bytes((bits.bit_length() + 7) // 8, "little")):
            if byte:
                leaves[column + index, row] |= byte << LEAF_SIDE * dy
    return leaves
