"""Running a pattern backwards, which has one natural meaning if it is made of periodic objects."""

from collections.abc import Iterator
from itertools import product

from sparselife.analysis.objects.decomposition import decompose, decompose_by_cluster
from sparselife.analysis.objects.encounters import first_disturbance, last_disturbance, together
from sparselife.analysis.objects.orbits import QUICK, Effort, Placed, place
from sparselife.analysis.objects.walls import require_two_states
from sparselife.cells.components import INTERACTING, TOUCHING, components_of, interacting_groups
from sparselife.cells.document import Document
from sparselife.cells.recurrence import Recurrence
from sparselife.engines import advanced
from sparselife.errors import SparseLifeError
from sparselife.geometry import Cells, moved, widened
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED, Grid
from sparselife.step import step
from sparselife.support.limits import brief

_THOROUGH = Effort(generations=2_000, cell_steps=256_000)
_MODEST = _THOROUGH._replace(cell_steps=16_000)
_LONGEST_CHECK = 100_000  # generations run on a bounded grid


class RewindError(SparseLifeError, ValueError):
    """The pattern cannot be run so far backwards."""


def rewound(document: Document, generations: int) -> Document:
    """As `Pattern.rewind`."""
    now = require_two_states(document, "rewind()")
    earlier = _rewound(now.cells.as_set(), now.rule, generations)
    return now.with_cells(earlier, -min(generations, now.generation))


def _rewound(cells: Cells, rule: Rule, generations: int) -> Cells:
    """The cells that become these in so many generations, each object evolving as if alone."""
    if not (cells and generations):
        return cells
    grid, plane = rule.grid, rule.with_grid(UNBOUNDED)
    obstacle, furthest = None, 0
    for objects in _decompositions(cells, plane):
        time = last_disturbance(objects, -generations)
        if time is None:
            if all(_clear_of_edges(placed, grid, generations) for placed in objects):
                return frozenset(together(objects, -generations))
            obstacle = "an object would have reached the edge of the grid"
            break
        furthest = max(furthest, -time - 1)
        obstacle = (
            f"its objects would have met on the way; it can go back {brief(furthest)} at most"
        )
        # Parts that soon meet again may be one object, such as a glider loop.
        ahead = first_disturbance(objects)
        if ahead is None or ahead - time > _THOROUGH.generations:
            break
    if grid.bounded:
        for method in (_around_cycle, _part_by_part):
            if earlier := method(cells, rule, generations):
                return earlier
    obstacle = obstacle or _what_does_not_repeat(cells, plane)
    board = ", and the board as a whole was not seen to repeat" if grid.bounded else ""
    raise RewindError(f"cannot rewind the pattern by {brief(generations)}: {obstacle}{board}")


def _decompositions(cells: Cells, rule: Rule) -> Iterator[list[Placed]]:
    """Ways to see the cells as objects that each repeat alone, the cheapest first."""
    components = components_of(cells, INTERACTING)
    if objects := decompose(components, rule, QUICK):
        yield objects
    # Gliders on the point of colliding are one component, but do not yet touch.
    if objects := decompose(components_of(cells, TOUCHING), rule, QUICK):
        yield objects
    for effort, method in product((_MODEST, _THOROUGH), (decompose, decompose_by_cluster)):
        if objects := method(components, rule, effort):
            yield objects


def _clear_of_edges(placed: Placed, grid: Grid, generations: int) -> bool:
    """Whether all its neighbours stay on the grid. It moves in a line, so the two ends decide."""
    dx, dy, period = placed.orbit.velocity
    now = widened(placed.box, 1)
    then = moved(now, -dx * generations // period, -dy * generations // period)
    return grid.holds(now) and grid.holds(then)


def _around_cycle(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """If a whole board repeats, its past is also its future."""
    recurrence, cell_steps = Recurrence(may_move=False), _THOROUGH.cell_steps
    now, generation = cells, 0
    while now and cell_steps > 0:
        if cycle := recurrence.observe(generation, len(now), now.copy):
            return (
                advanced(Document(cells, rule), -generations % cycle.period).cells.as_set()
                if cycle.start == 0
                else None
            )
        now, generation, cell_steps = step(now, rule), generation + 1, cell_steps - len(now)
    return None


def _part_by_part(cells: Cells, rule: Rule, generations: int) -> Cells | None:
    """Take each part back around its own cycle. Only a run can show that they do not meet."""
    if generations > _LONGEST_CHECK or len(parts := interacting_groups(cells, rule)) == 1:
        return None
    earlier: Cells = frozenset()
    for part in parts:
        if (before := _around_cycle(part, rule, generations)) is None or before & earlier:
            return None
        earlier |= before
    return earlier if advanced(Document(earlier, rule), generations).contents == cells else None


def _what_does_not_repeat(cells: Cells, rule: Rule) -> str:
    components = sorted(components_of(cells, INTERACTING), key=lambda part: (part.y, part.x))
    for part in components:
        if not place(part, rule, _MODEST):
            return (
                "it was not found to be only still lifes, oscillators and spaceships; the first "
                f"cells in doubt are those at x = {brief(part.x)}, y = {brief(part.y)}"
            )
    return "some of its objects stay so close that they disturb each other"
