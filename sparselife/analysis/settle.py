"""How long a pattern lives, and what it leaves."""

import attrs

from sparselife.analysis.ash import Settled, commonest_first, run_to_ash
from sparselife.analysis.codes import require_unbounded
from sparselife.analysis.encounters import last_disturbance, together
from sparselife.analysis.identify import find_repeat
from sparselife.engines import create_engine
from sparselife.engines.choice import fast_installed
from sparselife.errors import LimitError
from sparselife.geometry import Cells
from sparselife.limits import brief, integer
from sparselife.pattern import Pattern, require_pattern
from sparselife.rule import Rule

# A pattern that outgrows this is taken to be exploding, which would make the wait endless.
_MOST_GROWTH, _MOST_NEW_CELLS = 10, 250_000
# Looking once for a gun spares the whole wait.
_GUN_CHECK_GENERATION, _GUN_CHECK_PERIOD = 1_000, 250


@attrs.frozen
class Ash:
    """What a pattern leaves.

    `lifespan` is the first generation from which it is exactly its final objects, each evolving
    alone. `population` is the population then, and `census` counts the objects by apgcode,
    commonest first.
    """

    lifespan: int
    population: int
    census: dict[str, int] = attrs.field(hash=False)


def settle(pattern: Pattern, *, limit: int = 100_000) -> Ash:
    """Run a pattern until it is only still lifes, oscillators and escaping spaceships.

    Raises LimitError if its lifespan is not found to be within `limit` generations.
    """
    rule, limit = require_pattern(pattern).rule, integer(limit, "limit", minimum=0)
    require_unbounded(rule, "settle()")
    world = create_engine("auto", pattern.cells, rule)
    unsettled = f"the pattern has not settled by the limit of {brief(limit)} generations"
    milestones = {0: pattern.cells}
    gun_check_due = True

    def watch() -> None:
        nonlocal gun_check_due
        if not fast_installed():  # running it all again would take as long as the first time
            milestones[world.generation] = world.cells()
        if gun_check_due and world.generation >= _GUN_CHECK_GENERATION:
            gun_check_due = False
            if _is_gun(world.cells(), rule):
                raise LimitError(f"{unsettled}, and never will: it has become a gun")

    most_cells = _MOST_GROWTH * len(pattern) + _MOST_NEW_CELLS
    settled = run_to_ash(world, rule, limit, most_cells, watch)
    if settled is None and world.population() > most_cells:
        raise LimitError(
            f"the pattern has not settled and seems to grow without limit: it has "
            f"{brief(world.population())} cells at generation {brief(world.generation)}"
        )
    if settled is None or (lifespan := _lifespan(settled, milestones, rule)) > limit:
        raise LimitError(f"{unsettled}; it may with a higher limit")
    population = len(together(settled.objects, lifespan - settled.generation))
    return Ash(lifespan, population, commonest_first(settled.codes()))


def _is_gun(cells: Cells, rule: Rule) -> bool:
    repeat = find_repeat(cells, rule, _GUN_CHECK_PERIOD)
    return repeat is not None and repeat.fires


def _lifespan(settled: Settled, milestones: dict[int, Cells], rule: Rule) -> int:
    """Bisect for the first generation that is the final objects run backwards.

    Since they last disturbed each other, a generation that matches them is followed by others
    that do. Before that, a match would be a coincidence.
    """
    end, objects = settled
    disturbance = last_disturbance(objects, -end)
    earliest = 0 if disturbance is None else end + disturbance + 1

    def matches(generation: int, cells: Cells) -> bool:
        return generation >= earliest and cells == together(objects, generation - end)

    before = next((g for g in reversed(milestones) if not matches(g, milestones[g])), None)
    if before is None:
        return 0
    cells, after = milestones[before], min([end, *(g for g in milestones if g > before)])
    while after - before > 1:
        middle = (before + after) // 2
        world = create_engine("auto", cells, rule)
        world.run(middle - before)
        if matches(middle, later := world.cells()):
            after = middle
        else:
            before, cells = middle, later
    return after
