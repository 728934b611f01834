"""Running a pattern backwards, which has one natural meaning if it is made of periodic objects."""

from collections.abc import Iterator

from sparselife.cells.components import INTERACTING, TOUCHING, components_of, interacting_groups
from sparselife.cells.document import Document
from sparselife.engines import registry
from sparselife.errors import SparseLifeError
from sparselife.geometry import Contents, joined, moved, widened
from sparselife.objects import budget
from sparselife.objects.budget import QUICK, Effort
from sparselife.objects.decomposition import decompose, decompose_by_cluster
from sparselife.objects.encounters import first_disturbance, last_disturbance, together
from sparselife.objects.orbits import Placed, place
from sparselife.objects.periods import cycle_of_board
from sparselife.objects.runs import advanced
from sparselife.objects.walls import require_two_states
from sparselife.rule import Rule
from sparselife.rules.grids import UNBOUNDED
from sparselife.support.limits import brief

_PATIENT = budget.PATIENT._replace(doubtful=True)
_MODEST = _PATIENT._replace(cell_steps=16_000)


class RewindError(SparseLifeError, ValueError):
    """The pattern cannot be run so far backwards."""


def rewound(document: Document, generations: int) -> Document:
    """As `Pattern.rewind`."""
    now = require_two_states(document, "rewind()")
    earlier = _earlier(now, generations) if now.contents and generations else now.contents
    return now.with_cells(earlier, -min(generations, now.generation))


def _earlier(now: Document, generations: int) -> Contents:
    """The cells that become these in so many generations, each object evolving as if alone."""
    rule, bounded = now.rule, now.rule.grid.bounded
    on_plane = Document(now.cells, rule.with_grid(UNBOUNDED)) if bounded else now
    obstacle, furthest, tried = None, 0, []
    for objects in _decompositions(on_plane):
        if not objects or objects in tried:
            continue
        tried.append(objects)
        time = last_disturbance(objects, -generations)
        if time is None:
            if not bounded or all(_clear_of_edges(each, rule, generations) for each in objects):
                return together(objects, -generations)
            obstacle = "an object would have reached the edge of the grid"
            break
        furthest = max(furthest, -time - 1)
        obstacle = (
            f"its objects would have met on the way; it can go back {brief(furthest)} at most"
        )
        # Parts that soon meet again may be one object, such as a glider loop.
        ahead = first_disturbance(objects)
        if ahead is None or ahead - time > _PATIENT.generations:
            break
    if bounded and (earlier := _around_cycle(now, generations) or _part_by_part(now, generations)):
        return earlier
    obstacle = obstacle or _what_does_not_repeat(on_plane)
    board = ", and the board as a whole was not seen to repeat" if bounded else ""
    raise RewindError(f"cannot rewind the pattern by {brief(generations)}: {obstacle}{board}")


def _decompositions(whole: Document) -> Iterator[list[Placed] | None]:
    """Attempts to see the cells as objects that each repeat alone, the cheapest first."""
    components = components_of(whole.contents, INTERACTING)
    yield decompose(components, whole, QUICK)
    # Gliders on the point of colliding are one component, but do not yet touch.
    yield decompose(components_of(whole.contents, TOUCHING), whole, QUICK)
    for effort in (_MODEST, _PATIENT):
        yield decompose(components, whole, effort)
        yield decompose_by_cluster(components, whole, effort)
        registry.prepare(registry.TILES, whole.rule)  # it loads sooner than Python would give up


def _clear_of_edges(placed: Placed, rule: Rule, generations: int) -> bool:
    """Whether all its neighbours stay on the grid. It moves in a line, so the two ends decide."""
    dx, dy, period = placed.orbit.velocity
    now = widened(placed.box, rule.radius)
    then = moved(now, -dx * generations // period, -dy * generations // period)
    return rule.grid.holds(now) and rule.grid.holds(then)


def _around_cycle(board: Document, generations: int) -> Contents | None:
    """If a whole board repeats, its past is also its future."""
    cycle = cycle_of_board(board, Effort(_PATIENT.cell_steps, _PATIENT.cell_steps))
    if cycle is None or cycle.start > 0:
        return None
    return advanced(board, -generations % cycle.period).contents


def _part_by_part(board: Document, generations: int) -> Contents | None:
    """Take each part back around its own cycle. Only a run can show that they do not meet."""
    parts = interacting_groups(frozenset(board.contents), board.rule)
    if generations > budget.REWIND_ON_A_BOARD or len(parts) == 1:
        return None
    earlier: Contents = frozenset()
    for part in parts:
        before = _around_cycle(board.with_cells(part), generations)
        if before is None or any(cell in earlier for cell in before):
            return None
        earlier = joined([earlier, before])
    again = advanced(board.with_cells(earlier), generations)
    return earlier if again.contents == board.contents else None


def _what_does_not_repeat(whole: Document) -> str:
    components = components_of(whole.contents, INTERACTING)
    for part in sorted(components, key=lambda part: (part.y, part.x)):
        if not place(part, whole, _MODEST):
            return (
                "it was not found to be only still lifes, oscillators and spaceships; the first "
                f"cells in doubt are those at x = {brief(part.x)}, y = {brief(part.y)}"
            )
    return "some of its objects stay so close that they disturb each other"
