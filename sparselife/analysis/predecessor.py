"""Running a pattern one generation backwards, with a SAT solver.

Each cell that may be alive in the predecessor is a variable. Each cell that sees one of those gets
clauses, which forbid the arrangements around it that would give it the wrong state.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import product

from sparselife.cells.document import Document
from sparselife.errors import LimitError, SparseLifeError
from sparselife.geometry import Box, BoxLike, Cell, require_box
from sparselife.objects import budget
from sparselife.objects.budget import Budget
from sparselife.objects.walls import require_two_states
from sparselife.pattern import Pattern, document_of
from sparselife.rules.grids import Grid
from sparselife.rules.neighbourhoods import ARRANGEMENTS, NEIGHBOURHOOD
from sparselife.step import candidates
from sparselife.support.extras import require
from sparselife.support.limits import brief

_MARGIN = 2
_CONFLICTS_AT_A_TIME = 500


def predecessor(
    pattern: Pattern, *, box: BoxLike | None = None, timeout: float | None = None
) -> Pattern | None:
    """A Pattern inside `box` whose next generation is exactly `pattern`; None if there is none.

    The default box is the bounds and 2 more each way, which on a bounded grid go on across joined
    edges. After `timeout` seconds without an answer, LimitError. Needs the `[sat]` extra.
    """
    return predecessor_of(document_of(pattern), None if box is None else require_box(box), timeout)


def predecessor_of(document: Document, box: Box | None, timeout: float | None) -> Pattern | None:
    target = require_two_states(document, "a predecessor search")
    rule, generation = target.rule, max(target.generation - 1, 0)
    allowed = Budget(
        timeout, "no predecessor was found or ruled out", "allow longer, or try another box"
    )
    require("sat", "predecessor", "pysat")
    if (bounds := target.cells.bounds()) is None:
        return Pattern(rule=rule, generation=generation)
    grid = rule.grid
    region = _region(bounds, _MARGIN, grid) if box is None else _region(box, 0, grid)
    if target.cells.population() > len(NEIGHBOURHOOD) * len(region):  # so no giant is listed
        return None
    target = target.with_cells(target.contents)
    variables = {cell: number for number, cell in enumerate(sorted(region), 1)}
    with allowed:
        true = _solve(_clauses(target, variables))
    if true is None:
        return None
    found = Pattern(
        [cell for cell in region if variables[cell] in true], rule, generation=generation
    )
    if found.step().cells != target.contents:
        raise SparseLifeError("the SAT solver's answer is not a predecessor; please report this")
    return found


def _region(box: Box, margin: int, grid: Grid) -> Collection[Cell]:
    """The grid's cells that are in the box, or at most `margin` steps from it."""
    left, top, right, bottom = grid.edges
    left, right = int(max(left, box.x)), int(min(right + 1, box.x + box.width))
    top, bottom = int(max(top, box.y)), int(min(bottom + 1, box.y + box.height))
    if right <= left or bottom <= top:
        return []
    width, height = right - left + 2 * margin, bottom - top + 2 * margin
    if width * height > budget.SAT_CELLS:
        raise LimitError(
            f"{brief(width)} x {brief(height)} cells are too many to search for a "
            f"predecessor: the limit is {brief(budget.SAT_CELLS)}"
        )
    region: Collection[Cell] = list(product(range(left, right), range(top, bottom)))
    for _ in range(margin):
        region = {cell for cell in candidates([*region, *grid.images(region)]) if cell in grid}
    return region


def _clauses(target: Document, variables: dict[Cell, int]) -> Iterator[list[int]]:
    cells, table, grid = target.contents, target.rule.table, target.rule.grid
    # Where edges join, a cell is also seen from just beyond the opposite edge.
    seen_at = variables | {
        image: variable for cell, variable in variables.items() for image in grid.images([cell])
    }
    reached = {cell for cell in candidates(seen_at) if cell in grid}
    if not reached.issuperset(cells):
        yield []  # which nothing satisfies
        return
    for x, y in sorted(reached):
        budget.check()
        around = [
            (bit, variable)
            for dx, dy, bit in NEIGHBOURHOOD
            if (variable := seen_at.get((x + dx, y + dy)))
        ]
        free = sum(bit for bit, _ in around)
        for fixed, alive in _prime_implicants(table, free, (x, y) not in cells):
            yield [
                -variable if bit & alive else variable for bit, variable in around if bit & fixed
            ]


@lru_cache(maxsize=256)
def _prime_implicants(table: bytes, free: int, lives: bool) -> list[tuple[int, int]]:
    """Each least set of conditions on the `free` cells that makes the centre live, or die.

    The other cells are dead. A set is given as the cells that it fixes, and those of them that it
    makes alive. Two sets that differ only in one cell's state merge into one without that cell,
    until none do (Quine and McCluskey's method).
    """
    implicants = {
        (free, alive)
        for alive in range(ARRANGEMENTS)
        if not alive & ~free and table[alive] == lives
    }
    primes = []
    while implicants:
        shorter = set()
        for fixed, alive in implicants:
            merged = [
                (fixed & ~bit, alive & ~bit)
                for _, _, bit in NEIGHBOURHOOD
                if bit & fixed and (fixed, alive ^ bit) in implicants
            ]
            shorter.update(merged)
            if not merged:
                primes.append((fixed, alive))
        implicants = shorter
    return sorted(primes)


def _solve(clauses: Iterator[list[int]]) -> set[int] | None:
    """The variables that are true in some solution, or None if there is no solution."""
    from pysat.solvers import Glucose4

    # Python sees the clock and Ctrl-C only between calls, so each call does little. Without
    # `expect_interrupt`, PySAT would take over Ctrl-C and jump out of the solver's midst.
    with Glucose4() as solver:
        solver.append_formula(clauses)
        solved = None
        while solved is None:
            budget.check()
            solver.conf_budget(_CONFLICTS_AT_A_TIME)
            solved = solver.solve_limited(expect_interrupt=True)
        return {literal for literal in solver.get_model() if literal > 0} if solved else None
