"""How long a pattern lives, and what it leaves."""

from collections.abc import Callable, Sequence
from functools import cached_property

import attrs

from sparselife.analysis.growth.kinds import growth_of
from sparselife.analysis.identify import find_repeat
from sparselife.analysis.objects.ash import (
    commonest_first,
    growth_period,
    quick_ash,
    run_until_settled,
)
from sparselife.analysis.objects.codes import require_unbounded
from sparselife.analysis.objects.encounters import population_of, together
from sparselife.analysis.objects.lifespans import lifespan_of, settled_and_lifespan
from sparselife.analysis.objects.orbits import QUICK, Placed, orbit_of
from sparselife.analysis.objects.separation import members_of
from sparselife.analysis.objects.stamps import Stamps
from sparselife.analysis.objects.walls import require_two_states
from sparselife.analysis.pickling import pickling_also
from sparselife.cells.components import Component
from sparselife.cells.document import Document, Labels
from sparselife.engines import create_engine
from sparselife.engines.census import Outcome, ending_of, interacting_components
from sparselife.engines.registry import TILES, startup_seconds
from sparselife.errors import LimitError
from sparselife.geometry import Box, Contents, corner_of
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.support.limits import brief, integer

# A pattern that outgrows this is taken to be exploding, which would make the wait endless.
_MOST_GROWTH, _MOST_NEW_CELLS = 10, 10_000
# A wide pattern, such as a long line, may grow more before it settles, and so may a long wait.
_MOST_NEW_CELLS_FOR_WIDTH, _MOST_NEW_CELLS_FOR_TIME = 250_000, 1_000_000
_GENERATIONS_PER_NEW_CELL = 10
_LARGEST_PLAIN = 200  # cells in a component; a larger one is more cheaply run than examined
_SMALLEST_COLLECTION = 100  # cells; a smaller pattern is not tried as a stamp collection
_MOST_PLACES_NAMED = 3
_FIRST_GUN_CHECK = 1_000  # generations
_DISTANT = 20_000  # generations; to reach a collision further off, the objects are just moved
_GROWING = "the pattern has not settled and seems to grow for ever"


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

    __getstate__, __setstate__ = pickling_also("objects")

    @cached_property
    def _make_objects(self) -> Callable[[], list[Pattern]] | None:
        return None  # `settle` sets it

    @cached_property
    def objects(self) -> list[Pattern] | None:
        """As they lie at the lifespan, sorted by (y, x), each with its apgcode for a name."""
        return None if self._make_objects is None else self._make_objects()


def settle(pattern: Pattern, *, limit: int = 100_000) -> Ash:
    """Run a pattern until it is only still lifes, oscillators and escaping spaceships.

    Raises LimitError if its lifespan is not found to be within `limit` generations.
    """
    pattern, limit = (
        pattern_of(require_two_states(document_of(pattern), "settle()")),
        integer(limit, "limit", minimum=0),
    )
    require_unbounded(pattern.rule, "settle()")
    return _ash(pattern, *final_objects(pattern, limit))


def final_objects(pattern: Pattern, limit: int) -> tuple[int, list[Placed], int]:
    """The lifespan, the objects, and their time at that generation. Any rule will do."""
    cells, rule = document_of(pattern).contents, pattern.rule.after(pattern.generation)
    start, most_cells = 0, _most_cells(pattern, limit)
    # This may run far past a low limit, which is still quicker than giving up in Python.
    ending = ending_of(pattern.cells, rule, most_cells)
    if ending.outcome is Outcome.PROVED:
        proved, lifespan = settled_and_lifespan(ending, pattern.cells, rule)
        if lifespan > limit:
            raise _unsettled(limit)
        return lifespan, proved.objects, lifespan - proved.generation
    if objects := _ash_as_given(interacting_components(cells), rule):
        return 0, objects, 0
    run = _Run(cells, rule)
    while True:
        settled = run_until_settled(
            run.engine, rule, limit - start, most_cells, run.watch, _DISTANT, run.stamps
        )
        if settled is None:
            if (population := run.engine.population()) > most_cells:
                run.refuse_growth()
                raise LimitError(
                    f"{_GROWING}: it has {brief(population)} cells at generation "
                    f"{brief(start + run.engine.generation)}"
                )
            break
        if settled.collision is None:
            lifespan = lifespan_of(settled, run.snapshots, rule)
            if start + lifespan > limit:
                raise _unsettled(limit)
            return start + lifespan, settled.objects, lifespan - settled.generation
        start += settled.generation + settled.collision
        if start > limit:
            raise _unsettled(limit, f": its objects collide at generation {brief(start)}")
        rule = rule.after(settled.generation + settled.collision)
        run = _Run(together(settled.objects, settled.collision), rule)
    if run.stamps and run.stamps.unrepeated:
        raise _unsettled(limit, _unrepeated(run.stamps.unrepeated))
    raise _unsettled(limit)


def _ash(pattern: Pattern, lifespan: int, objects: Sequence[Placed], time: int) -> Ash:
    """`time` is that of the objects when the pattern is `lifespan` generations older."""
    # Separating is the costly part, so its results are kept until the objects are wanted.
    members = {orbit: members_of(orbit) for orbit in {placed.orbit for placed in objects}}
    census = commonest_first(code for placed in objects for code, _ in members[placed.orbit])
    rule, generation = pattern.rule, pattern.generation + lifespan

    def in_place() -> list[Pattern]:
        parts = [
            (Placed(orbit, whole.x + x, whole.y + y).cells_at(time), Labels(name=code))
            for whole in objects
            for code, (orbit, x, y) in members[whole.orbit]
        ]
        # Two objects may share a corner, but never a cell.
        parts.sort(key=lambda part: (corner_of(part[0])[::-1], min(part[0])))
        return [pattern_of(Document(cells, rule, generation, labels)) for cells, labels in parts]

    ash = Ash(lifespan, population_of(objects, time), census)
    object.__setattr__(ash, "_make_objects", in_place)
    return ash


def _ash_as_given(components: Sequence[Component], rule: Rule) -> list[Placed] | None:
    """Spare a pattern that is plainly ash from being run, at little cost to any other."""
    shapes = {component.shape for component in components}
    plain = all(len(shape) <= _LARGEST_PLAIN and orbit_of(shape, rule, QUICK) for shape in shapes)
    return quick_ash(components, rule) if plain else None


def _most_cells(pattern: Pattern, limit: int) -> int:
    box = pattern.bounds
    side = 0 if box is None else max(box.width, box.height)
    for_width = min(side * side, _MOST_NEW_CELLS_FOR_WIDTH)
    for_time = min(limit // _GENERATIONS_PER_NEW_CELL, _MOST_NEW_CELLS_FOR_TIME)
    return _MOST_GROWTH * len(pattern) + max(_MOST_NEW_CELLS, for_width, for_time)


def _unsettled(limit: int, reason: str = "; it may with a higher limit") -> LimitError:
    return LimitError(
        f"the pattern has not settled within the limit of {brief(limit)} generations{reason}"
    )


def _unrepeated(boxes: Sequence[Box]) -> str:
    places = ", ".join(map(repr, boxes[:_MOST_PLACES_NAMED]))
    if (more := len(boxes) - _MOST_PLACES_NAMED) > 0:
        places += f" and {brief(more)} more"
    return (
        f": it all repeats but for what lies in {places}, which is still changing or has too long "
        "a period"
    )


class _Run:
    """An engine, and the cells of some generations that it has been through."""

    def __init__(self, cells: Contents, rule: Rule) -> None:
        self.engine, self.snapshots = create_engine(Document(cells, rule)), {0: cells}
        self._rule, self._next_gun_check = rule, _FIRST_GUN_CHECK
        may_be_stamps = len(cells) >= _SMALLEST_COLLECTION and rule.has_table
        self.stamps = Stamps(frozenset(cells), rule) if may_be_stamps else None

    def watch(self, samples: Sequence[int]) -> None:
        generation = self.engine.generation
        if startup_seconds(TILES, self._rule):  # in pure Python, running it all again is slow
            self.snapshots[generation] = self.engine.contents()
        if generation >= self._next_gun_check:
            self._next_gun_check = 2 * generation
            period = growth_period(samples)
            repeat = period and find_repeat(
                self.engine.contents(), self._rule, min(period, generation)
            )
            if repeat and repeat.fires:
                raise LimitError("the pattern has not settled and never will: it has become a gun")
            if period:
                self.refuse_growth()

    def refuse_growth(self) -> None:
        """Raise, saying what the pattern is, if a search as long as the run shows that it grows."""
        found = growth_of(self.engine.contents(), self._rule, self.engine.generation)
        if found is None:
            return
        if found.emits:
            raise LimitError(f"{_GROWING}: it has become a {found.kind} of period {found.period}")
        raise LimitError(f"{_GROWING}: it has begun {found.kind}")
