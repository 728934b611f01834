"""The form of Quadtree for cells that have states, as a multi-state macrocell file lists it."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from operator import itemgetter

import attrs

from sparselife.cells import quadtree, strips
from sparselife.cells.quadtree import (
    LEAF_LEVEL,
    LEAF_SIDE,
    Node,
    Quadtree,
    root_corner,
    tree_bounds,
)
from sparselife.geometry import Box, Cell

StateNode = tuple[int, int, int, int, int]

_SQUARE_LEVEL = 5  # squares this small are spelled out once, however often they occur


@attrs.frozen
class StateTree:
    """Nodes `(level, nw, ne, sw, se)`, numbered and placed as a Quadtree's. None of them is empty.

    It has no leaves: the quarters of a node of level 1 are the states of four cells.
    """

    nodes: list[StateNode]

    @property
    def level(self) -> int:
        return self.nodes[-1][0] if self.nodes else 1

    def population(self) -> int:
        counts = [0]
        for level, nw, ne, sw, se in self.nodes:
            if level == 1:
                counts.append(4 - (nw, ne, sw, se).count(0))
            else:
                counts.append(counts[nw] + counts[ne] + counts[sw] + counts[se])
        return counts[-1]

    def bounds(self) -> Box | None:
        if not self.nodes:
            return None
        return tree_bounds(
            len(self.nodes), self.level, 0, lambda node: self.nodes[node - 1][1:], lambda _: [1]
        )

    def rows(self) -> Iterator[tuple[int, int, bytes]]:
        """Every cell, in parts of rows `(x, y, states)`, with x a multiple of the length.

        Check `population()` first: a tiny tree can hold a vast pattern.
        """
        lowest = min(self.level - 1, _SQUARE_LEVEL)
        side, squares = 1 << lowest, self._squares(lowest)

        @cache
        def rows_of(node: int) -> list[tuple[int, bytes]]:
            states = (squares[node] if lowest else node).to_bytes(side * side, "little")
            rows = (states[start : start + side] for start in range(0, len(states), side))
            return [(dy, row) for dy, row in enumerate(rows) if any(row)]

        pending = [(len(self.nodes), *root_corner(self.level))] if self.nodes else []
        while pending:
            node, x, y = pending.pop()
            level, *quarters = self.nodes[node - 1]
            for quadrant, quarter in enumerate(quarters):
                left, top = x + (quadrant % 2 << level - 1), y + (quadrant // 2 << level - 1)
                if quarter and level - 1 == lowest:
                    yield from [(left, top + dy, row) for dy, row in rows_of(quarter)]
                elif quarter:
                    pending.append((quarter, left, top))

    def _squares(self, highest: int) -> list[int]:
        """Each node up to this level as an int, with a byte for a cell in rows of that width."""
        squares = [0]
        for level, nw, ne, sw, se in self.nodes:
            if level > highest:
                squares.append(0)
                continue
            if level > 1:
                nw, ne, sw, se = squares[nw], squares[ne], squares[sw], squares[se]
            east = 8 << level - 1
            squares.append(nw | ne << east | (sw | se << east) << (east << highest))
        return squares

    def in_states(self, wanted: Container[int]) -> Quadtree:
        """The cells that are in any of these states, other than 0."""
        if self.level <= LEAF_LEVEL:
            cells = (cell for cell, state in self.items() if state in wanted)
            return quadtree.from_strips(strips.from_cells(cells))
        # Below the level of a leaf, a node is kept as its bits in a leaf's top-left corner.
        builder, new = quadtree.Builder(), [0]
        for level, *quarters in self.nodes:
            nw, ne, sw, se = (int(q in wanted) if level == 1 else new[q] for q in quarters)
            if level > LEAF_LEVEL:
                new.append(builder.join(level, nw, ne, sw, se))
                continue
            half = 1 << level - 1
            bits = nw | ne << half | (sw | se << half) << half * LEAF_SIDE
            new.append(builder.leaf(bits) if level == LEAF_LEVEL else bits)
        return Quadtree(list(builder))

    def items(self) -> Iterator[tuple[Cell, int]]:
        return (((x, y), s) for left, y, row in self.rows() for x, s in enumerate(row, left) if s)


class Builder(quadtree.Builder):
    """It also cuts up the leaves of states that files and engines have."""

    def __init__(self) -> None:
        self._squares: dict[bytes, int] = {}

    def square(self, level: int, states: bytes) -> int:
        """The node for a square's states in reading order."""
        if level == 1:
            return self.join(level, *states)
        if (node := self._squares.get(states)) is None:
            quarters = (self.square(level - 1, bytes(pick(states))) for pick in _quarters(level))
            node = self._squares[states] = self.join(level, *quarters)
        return node


@cache
def _quarters(level: int) -> list[Callable[[bytes], tuple[int, ...]]]:
    """For each quarter of a square, a function that picks out its states."""
    side, half = 1 << level, 1 << level - 1
    places = [y * side + x for y in range(half) for x in range(half)]
    corners = (0, half, half * side, half * side + half)
    return [itemgetter(*(corner + place for place in places)) for corner in corners]


def from_nodes(nodes: Sequence[Node]) -> StateTree:
    """From a file's or a Quadtree's. Any may be empty or unused. A leaf's cells are in state 1."""
    reached = quadtree.reachable(nodes)
    builder, new = Builder(), [0] * len(reached)
    for number, node in enumerate(nodes, 1):
        if not reached[number]:
            continue
        if isinstance(node, int):
            new[number] = builder.square(LEAF_LEVEL, strips.as_bytes(node, LEAF_SIDE**2))
        else:
            level, *quarters = node
            new[number] = builder.join(level, *(q if level == 1 else new[q] for q in quarters))
    return StateTree(list(builder))
