"""Running a pattern one generation backwards, with a SAT solver."""

from __future__ import annotations

from collections.abc import Collection
from itertools import product

from sparselife.analysis.sat import TRUE, Solver
from sparselife.cells.document import Document
from sparselife.errors import LimitError, SparseLifeError
from sparselife.geometry import Box, BoxLike, Cell, require_box
from sparselife.objects import budget
from sparselife.objects.budget import Budget
from sparselife.objects.walls import require_two_states
from sparselife.pattern import Pattern, document_of
from sparselife.rules.grids import Grid
from sparselife.rules.neighbourhoods import NEIGHBOURHOOD
from sparselife.step import candidates
from sparselife.support.extras import require
from sparselife.support.limits import brief

_MARGIN = 2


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
    solver = Solver()
    variables = solver.generation(region)
    with allowed:
        solver.require_step(variables, dict.fromkeys(target.contents, TRUE), rule.table, grid)
        while (solved := solver.work()) is None:
            pass
    if not solved:
        return None
    found = Pattern(solver.alive([variables])[0], rule, generation=generation)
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
