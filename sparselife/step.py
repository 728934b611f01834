"""One generation of Life. This is the definition that every faster engine is tested against.

A world is the set of its live cells, and a cell is an `(x, y)` pair. Only a live cell or one of its
neighbours can be alive in the next generation. Those are the candidates, and no other cell is ever
looked at, so the grid needs no edge and the cost follows the population.

`conway` is the whole idea. `step` is what a Pattern runs: it gives the same, for any rule and grid.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter

from sparselife.geometry import Cell, Cells
from sparselife.rule import Rule
from sparselife.rules.neighbourhoods import CENTRE, NE, NW, SE, SW, E, N, S, W

_ROW = itemgetter(1)  # cells may be visited in any order; row by row suits the processor's cache


def conway(live: Cells) -> Cells:
    """A cell is alive next if it has three live neighbours, or has two and is alive now."""
    counts = Counter(neighbour for cell in live for neighbour in neighbours(cell))
    return frozenset(cell for cell, n in counts.items() if n == 3 or (n == 2 and cell in live))


def neighbours(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def step(live: Cells, rule: Rule) -> Cells:
    """The same for any rule, which is a table of the 3x3 arrangements that give a live cell."""
    lives, grid = rule.table, rule.grid
    if not grid.bounded:
        rows = arrangements(live).items()
        return frozenset([(x, y) for y, row in rows for x, seen in row.items() if lives[seen]])
    # Where edges join, cells are also seen from just beyond the opposite edge.
    left, top, right, bottom = grid.edges
    return frozenset(
        [
            (x, y)
            for y, row in arrangements([*live, *grid.images(live)]).items()
            if top <= y <= bottom
            for x, seen in row.items()
            if lives[seen] and left <= x <= right
        ]
    )


def arrangements(live: Iterable[Cell]) -> dict[int, dict[int, int]]:
    """For each candidate, a bit for each direction in which it sees a live cell.

    They are kept as `rows[y][x]`, since Python looks up an int far sooner than a pair.
    """
    rows: dict[int, dict[int, int]] = defaultdict(dict)
    for x, y in sorted(live, key=_ROW):
        above, level, below = rows[y - 1], rows[y], rows[y + 1]
        left, right = x - 1, x + 1
        above[left] = above.get(left, 0) + SE
        above[x] = above.get(x, 0) + S
        above[right] = above.get(right, 0) + SW
        level[left] = level.get(left, 0) + E
        level[x] = level.get(x, 0) + CENTRE
        level[right] = level.get(right, 0) + W
        below[left] = below.get(left, 0) + NE
        below[x] = below.get(x, 0) + N
        below[right] = below.get(right, 0) + NW
    return rows


def candidates(live: Iterable[Cell]) -> dict[Cell, int]:
    """The same arrangements, by cell."""
    return {(x, y): seen for y, row in arrangements(live).items() for x, seen in row.items()}
