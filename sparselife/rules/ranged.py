"""Larger than Life: a cell adds up weights over a wide neighbourhood, and that count decides.

Every shape of neighbourhood is a square of weights. Adding all of them for each cell would be slow,
but most are equal to the next one along. So the weights are differenced along the directions in
which the shape's edges run, until only a few corners are left: four, for a square of any size. A
count is then the sum of those few terms, followed by a running sum along each direction.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, count, product
from operator import sub
from typing import Final, NamedTuple

import attrs

from sparselife.errors import RuleError
from sparselife.geometry import Cell, Symmetry
from sparselife.rules.grids import PLANE, TORUS, Grid

# A set of counts, in ascending order: the first of each run of them, and the one after its last.
Counts = tuple[int, ...]
Term = tuple[int, int, int]  # dx, dy and weight

WEIGHT: Final = "h"  # the type of the array that holds them
_TERMS_PER_SUM = 8  # a running sum costs about as much as so many terms


class Differences(NamedTuple):
    directions: tuple[Cell, ...]
    terms: tuple[list[Term], ...]  # one list, or on a triangular grid one for each parity


@attrs.frozen(slots=False, cache_hash=True)  # for cached_property
class Ranged:
    """The cell itself has no weight. What it added is already taken out of `survival`."""

    radius: int
    weights: bytes = attrs.field(repr=False)  # of the square around the cell, in reading order
    triangular: bool  # if so, a cell whose x + y is odd has the neighbourhood upside down
    state_weights: tuple[int, ...]  # each multiplies the weight of a neighbour in that state
    birth: Counts
    survival: Counts
    directions: tuple[Cell, ...] = attrs.field(eq=False)  # of the shape's edges

    @cached_property
    def possible(self) -> range:
        """From the least count to the greatest."""
        weights, most = memoryview(self.weights).cast(WEIGHT), max(self.state_weights)
        total, size = sum(weights), sum(map(abs, weights))
        return range(most * (total - size) // 2, most * (total + size) // 2 + 1)

    @cached_property
    def counts_neighbours(self) -> bool:
        """Whether a count is simply a number of cells in state 1."""
        weights = set(memoryview(self.weights).cast(WEIGHT))
        return weights <= {0, 1} and self.state_weights[1] == sum(self.state_weights) == 1

    def counts(self, background: int, following: int) -> tuple[Counts, Counts]:
        """Birth and survival for the cells that differ from the background, now and next."""
        least, beyond = self.possible.start, self.possible.stop
        both = [self.birth, self.survival]
        if background:  # it is the dead neighbours that are counted
            both = [tuple(least + beyond - n for n in reversed(each)) for each in reversed(both)]
        if following:
            both = [tuple(sorted({least, beyond}.symmetric_difference(each))) for each in both]
        return both[0], both[1]

    def offsets(self) -> list[Cell]:
        """Of the neighbours that have a weight, for either parity."""
        around = range(-self.radius, self.radius + 1)
        places = [(dx, dy) for dy, dx in product(around, around)]
        return sorted({place for each in self._shapes(0) for place in compress(places, each)})

    def _shapes(self, margin: int) -> list[array[int]]:
        """The square of weights within a margin of zeros, for each parity."""
        side, weights = 2 * self.radius + 1, array(WEIGHT, self.weights)
        rows = [weights[first : first + side] for first in range(0, side * side, side)]
        width, shapes = side + 2 * margin, []
        for ordered in (rows, rows[::-1])[: 1 + self.triangular]:
            shapes.append(array(WEIGHT, [0]) * width**2)
            for y, row in enumerate(ordered, margin):
                shapes[-1][y * width + margin : y * width + margin + side] = row
        return shapes

    @cached_property
    def differences(self) -> Differences:
        """Along as many of the directions as leave the least work."""
        margin = 1 + sum(abs(dx) + dy for dx, dy in self.directions)
        middle = self.radius + margin
        width = 2 * middle + 1
        options = [[list(shape) for shape in self._shapes(margin)]]
        for dx, dy in self.directions:
            options.append([list(map(sub, each, each[dy * width + dx :])) for each in options[-1]])
        costs = [
            len(each[0]) - each[0].count(0) + _TERMS_PER_SUM * n for n, each in enumerate(options)
        ]
        used = costs.index(min(costs))
        terms = tuple(
            [(n % width - middle, n // width - middle, each[n]) for n in compress(count(), each)]
            for each in options[used]
        )
        return Differences(self.directions[:used], terms)

    def parities(self, symmetry: Symmetry) -> list[int]:
        """For which parities of dx + dy a symmetry followed by a shift changes no evolution."""
        a, b, c, d = symmetry
        if self.triangular and (a + c) * (b + d) % 2 == 0:  # it would mix odd cells with even
            return []
        radius, shapes = self.radius, self._shapes(self.radius + 1)
        width, side = 4 * radius + 3, 2 * radius + 1

        def rows(shape: array[int], across: int, down: int) -> list[array[int]]:
            starts = (
                width**2 // 2 + y * down - radius * across for y in range(-radius, radius + 1)
            )
            return [shape[start : start + side * across : across] for start in starts]

        own = [rows(shape, 1, width) for shape in shapes]
        turned = [rows(shape, a + c * width, b + d * width) for shape in shapes]
        return [parity for parity, same in enumerate((own, own[::-1])) if turned == same]

    def check_grid(self, grid: Grid) -> None:
        if grid.kind not in (PLANE, TORUS) or grid.shift_x or grid.shift_y:
            raise RuleError(
                f"Larger than Life runs on a plane or a torus without a shift, and not on {grid}"
            )
        if any(0 < side < 2 * self.radius for side in (grid.width, grid.height)):
            raise RuleError(
                f"a cell of this rule sees {self.radius} cells each way, so a side of its grid "
                f"must be at least {2 * self.radius}, and {grid} has a shorter one"
            )


def as_counts(runs: Iterable[range], within: range) -> Counts:
    """The runs may overlap, and come in any order."""
    counts: list[int] = []
    for run in sorted(runs, key=lambda run: run.start):
        start, stop = max(run.start, within.start), min(run.stop, within.stop)
        if counts and start <= counts[-1]:
            counts[-1] = max(counts[-1], stop)
        elif start < stop:
            counts += start, stop
    return tuple(counts)


def runs_of(counts: Counts) -> list[range]:
    return list(map(range, counts[::2], counts[1::2]))
