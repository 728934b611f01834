"""The form of Quadtree for cells that have states, as a multi-state macrocell file lists it."""

from collections.abc import Iterator

import attrs

from sparselife.cells.quadtree import root_corner, tree_bounds
from sparselife.geometry import Box, Cell

StateNode = tuple[int, int, int, int, int]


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

    def items(self) -> Iterator[tuple[Cell, int]]:
        """List every cell. Check `population()` first: a tiny tree can hold a vast pattern."""
        pending = [(len(self.nodes), *root_corner(self.level))] if self.nodes else []
        while pending:
            node, x, y = pending.pop()
            level, *quarters = self.nodes[node - 1]
            for quadrant, quarter in enumerate(quarters):
                left, top = x + (quadrant % 2 << level - 1), y + (quadrant // 2 << level - 1)
                if quarter and level == 1:
                    yield (left, top), quarter
                elif quarter:
                    pending.append((quarter, left, top))
