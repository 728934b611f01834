"""Every way in which two periodic objects can meet.

One object keeps its orientation, and the other takes each of its own. Two encounters are the same
if one is the other at a later time. So it is enough to fix the first object's phase, and to try a
few phases of the second at each place along one period of their relative motion.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import gcd, prod

from sparselife.cells.document import Document, rule_of_both
from sparselife.errors import LimitError, RuleError
from sparselife.geometry import Cell, Cells, Contents, normalized, transformed
from sparselife.multistate import step_any
from sparselife.objects import budget
from sparselife.objects.encounters import may_interact, reduced, relative_motion, together
from sparselife.objects.orbits import Orbit, Placed
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import advanced, phases_of, require_unbounded
from sparselife.objects.spatial import times_near
from sparselife.objects.walls import without_walls
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.support.limits import brief

_TASK = "a list of collisions"
_LONGEST_PERIOD = 10_000


def collisions(a: Pattern, b: Pattern) -> list[Pattern]:
    """Every distinct way in which two periodic objects, coming from afar, can meet.

    Each is a Pattern at the last generation at which it is still the two evolving alone. Ways that
    differ only by a move or one of the rule's symmetries count once.
    """
    first, second = (_on_even_generation(each) for each in (a, b))
    rule = rule_of_both(first, second, "collide")
    require_unbounded(rule, _TASK)
    if rule.states > 2 or rule.is_triangular:
        raise RuleError(f"{_TASK} needs two states and a square or hexagonal grid, unlike {rule}")
    fixed, turning = _orbit(first, "a"), _orbit(second, "b")
    others = [other for other in _orientations(turning) if other.velocity != fixed.velocity]
    areas = (prod(side.stop - side.start for side in _places(fixed, other)) for other in others)
    tries = sum(areas) * gcd(fixed.period, turning.period)
    if tries > budget.COLLISIONS:
        raise LimitError(
            f"these objects have {brief(tries)} relative places and phases to try, and the "
            f"limit is {brief(budget.COLLISIONS)}"
        )
    found: dict[tuple[int, tuple[Cell, ...]], Contents] = {}
    for other in others:
        for generation, cells in _meetings(fixed, other):
            images = (sorted(normalized(transformed(cells, turn))) for turn in rule.symmetries)
            found.setdefault((generation, tuple(min(images))), normalized(cells))
    return [pattern_of(Document(found[key], rule, key[0])) for key in sorted(found)]


def _on_even_generation(pattern: Pattern) -> Document:
    document = without_walls(document_of(pattern), _TASK)
    return advanced(document, document.generation % document.rule.background_period)


def _orbit(document: Document, name: str) -> Orbit:
    repeat = find_repeat(document, _LONGEST_PERIOD)
    if repeat is None or repeat.fires:
        raise ValueError(
            f"`{name}` must be a still life, an oscillator or a spaceship, with a period of at "
            f"most {_LONGEST_PERIOD:,}"
        )
    phases = phases_of(document.with_cells(normalized(document.contents)), repeat.period)
    return Orbit(list(phases), repeat.displacement, document.rule)


def _orientations(orbit: Orbit) -> Iterator[Orbit]:
    """Those that are not just another phase of an earlier one."""
    seen, rule = set[Contents](), orbit.rule
    for turn in rule.symmetries:
        phases = [transformed(phase, turn) for phase in orbit.phases]
        if normalized(phases[0]) not in seen:
            seen.update(map(normalized, phases[:: rule.background_period]))
            [shift] = transformed(frozenset([orbit.displacement]), turn)
            yield Orbit(phases, shift, rule)


def _places(a: Orbit, b: Orbit) -> tuple[range, range]:
    """Where `b` may lie, as seen from `a`, within one period of the time when they are near."""
    (dx, dy, _), reach = relative_motion(a, b, 1), a.rule.reach
    left, top = a.box.x - b.box.x, a.box.y - b.box.y
    return (
        range(left - b.box.width - reach - abs(dx), left + a.box.width + reach + abs(dx) + 1),
        range(top - b.box.height - reach - abs(dy), top + a.box.height + reach + abs(dy) + 1),
    )


def _meetings(a: Orbit, b: Orbit) -> Iterator[tuple[int, Cells]]:
    """The cells of each collision, after the generation that gives their background."""
    rule, stride = a.rule, a.rule.background_period
    for delay in range(0, gcd(a.period, b.period), stride):
        phases = [Placed(b, 0, 0).cells_at(delay + time) for time in range(b.period)]
        later, motion = Orbit(phases, b.displacement, rule), relative_motion(a, b, 1)
        for x, y in sorted({reduced(x, y, motion)[1:] for x, y in product(*_places(a, later))}):
            pair = Placed(a, 0, 0), Placed(later, x, y)
            first, last = times_near(a.box, pair[1].box, motion, rule.reach) or (0, -1)
            for time in filter(partial(may_interact, pair), range(first, last + 1)):
                cells = frozenset(together(pair, time))
                if step_any(cells, rule, time) != together(pair, time + 1):
                    yield time % stride, cells
                    break
