"""How long a pattern lives, and what it leaves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

import attrs

from sparselife.analysis.growth.kinds import growing_fate
from sparselife.analysis.growth.law import Forecast, extent_of, forecast
from sparselife.cells.document import Document, Labels
from sparselife.engines.census import Outcome, ending_of, interacting_components
from sparselife.engines.registry import TILES, startup_seconds
from sparselife.errors import LimitError
from sparselife.geometry import Box, bounds_of, corner_of
from sparselife.objects import budget
from sparselife.objects.ash import (
    Settled,
    commonest_first,
    growth_period,
    quick_ash,
    run_until_settled,
    settled_at,
)
from sparselife.objects.budget import Budget
from sparselife.objects.encounters import population_of, together
from sparselife.objects.endings import proof_of
from sparselife.objects.orbits import Placed, orbit_of
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import Run
from sparselife.objects.separation import members_of, require_countable
from sparselife.objects.stamps import Stamps
from sparselife.objects.walls import without_walls
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.support.limits import brief, integer

_GENERATIONS_PER_NEW_CELL = 10
_LARGEST_SOUP = 4_096  # cells; the compiled census cannot be stopped, so it takes only small runs
_LARGEST_PLAIN = 200  # cells in a component; a larger one is more cheaply run than examined
_SMALLEST_COLLECTION = 100  # cells; a smaller pattern is not tried as a stamp collection
_MOST_PLACES_NAMED = 3
_FIRST_GUN_CHECK = 1_000  # generations
_DISTANT = 20_000  # generations; to reach a collision further off, the objects are just moved
_GROWING = "the pattern has not settled and seems to grow for ever"


@attrs.frozen(
    these={name: attrs.field() for name in ("apgcode", "x", "y")}, init=False, slots=False
)
class Layout:
    """The objects of some ash, listed when they are first read.

    Its fields are the columns of a table of their codes and corners. Pickles name this class.
    """

    def __init__(self, make_objects: Callable[[], Iterable[Pattern]]) -> None:
        vars(self)["_make_objects"] = make_objects

    def __reduce__(self) -> tuple[type[Layout], Any]:
        return Layout, (self.objects.copy,)

    @cached_property
    def objects(self) -> list[Pattern]:
        return list(vars(self)["_make_objects"]())

    @property
    def apgcode(self) -> list[str | None]:
        return [each.name for each in self.objects]

    @property
    def x(self) -> list[int]:
        return [corner_of(each.cells)[0] for each in self.objects]

    @property
    def y(self) -> list[int]:
        return [corner_of(each.cells)[1] for each in self.objects]


@attrs.frozen
class Ash:
    """What a pattern leaves.

    `lifespan` is the first generation from which it is exactly its final objects, each evolving
    alone. `population` is the population then, and `census` counts the objects by apgcode,
    commonest first. `layout` holds the objects, and is no part of equality or repr.
    """

    lifespan: int
    population: int
    census: dict[str, int] = attrs.field(hash=False)
    layout: Layout | None = attrs.field(default=None, eq=False, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return attrs.asdict(self, recurse=False)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (objects := state.pop("objects", None)) is not None:  # as 0.2.0 stored them
            state["layout"] = Layout(objects.copy)
        Ash.__init__(self, **state)

    @property
    def objects(self) -> list[Pattern] | None:
        """As they lie at the lifespan, sorted by (y, x), each with its apgcode for a name."""
        return self.layout.objects if self.layout else None


def settle(pattern: Pattern, *, limit: int = 100_000, timeout: float | None = None) -> Ash:
    """Run a pattern until it is only still lifes, oscillators and escaping spaceships.

    Raises LimitError if its lifespan is not found to be within `limit` generations, and after
    `timeout` seconds without an answer.
    """
    start = without_walls(document_of(pattern), "a census")
    limit = integer(limit, "limit", minimum=0)
    require_countable(start.rule, "a census")
    with Budget(timeout, "the pattern was not seen to settle"):
        lifespan, objects, time = final_objects(start, limit)
        members = {orbit: members_of(orbit) for orbit in {placed.orbit for placed in objects}}
    census = commonest_first(code for placed in objects for code, _ in members[placed.orbit])
    rule, generation = start.rule, start.generation + lifespan

    def in_place() -> list[Pattern]:
        parts = [
            (Placed(orbit, whole.x + x, whole.y + y).cells_at(time), Labels(name=code))
            for whole in objects
            for code, (orbit, x, y) in members[whole.orbit]
        ]
        # Two objects may share a corner, but never a cell.
        parts.sort(key=lambda part: (corner_of(part[0])[::-1], min(part[0])))
        return [pattern_of(Document(cells, rule, generation, labels)) for cells, labels in parts]

    return Ash(lifespan, population_of(objects, time), census, Layout(in_place))


def final_objects(start: Document, limit: int) -> tuple[int, list[Placed], int]:
    """The lifespan, the objects, and their time at that generation. Any rule will do."""
    most_cells = _most_cells(start, limit)
    # This may run far past a low limit, which is still quicker than giving up in Python.
    ending = ending_of(frozenset(start.contents), start.rule, min(most_cells, _LARGEST_SOUP))
    if ending.outcome is Outcome.PROVED:
        settled, snapshots = proof_of(ending, start)
    elif objects := _ash_as_given(start):
        return 0, objects, 0
    else:
        settled, snapshots = _run_to_ash(start, limit, most_cells)
    end = settled_at(settled, snapshots)
    if end - start.generation > limit:
        raise _unsettled(limit)
    return end - start.generation, settled.objects, end - settled.generation


def _run_to_ash(start: Document, limit: int, most_cells: int) -> tuple[Settled, list[Document]]:
    """The final objects, and some snapshots of the run from the last distant collision on."""
    run, age = _WatchedRun(start), 0
    while settled := run_until_settled(
        run, limit - age, most_cells, run.watch, _DISTANT, run.stamps
    ):
        if settled.collision is None:
            return settled, run.snapshots
        age = settled.generation + settled.collision - start.generation
        if age > limit:
            raise _unsettled(limit, f": its objects collide at generation {brief(age)}")
        run = _WatchedRun(start.with_cells(together(settled.objects, settled.collision), age))
    if (population := run.population()) > most_cells:
        run.refuse_growth()
        raise LimitError(
            f"{_GROWING}: it has {brief(population)} cells at generation "
            f"{brief(age + run.generation)}"
        )
    if run.stamps and run.stamps.unrepeated:
        raise _unsettled(limit, _unrepeated(run.stamps.unrepeated))
    raise _unsettled(limit)


def _ash_as_given(start: Document) -> list[Placed] | None:
    """Spare a pattern that is plainly ash from being run, at little cost to any other."""
    components = interacting_components(start)
    plain = all(
        len(shape) <= _LARGEST_PLAIN and orbit_of(start.with_cells(shape), budget.QUICK)
        for shape in {component.shape for component in components}
    )
    return quick_ash(components, start) if plain else None


def _most_cells(start: Document, limit: int) -> int:
    for_width = min(extent_of(bounds_of(start.contents)) ** 2, budget.ROOM_FOR_WIDTH)
    for_time = min(limit // _GENERATIONS_PER_NEW_CELL, budget.ROOM_FOR_TIME)
    return budget.most_cells(len(start.contents), max(budget.ROOM_TO_SETTLE, for_width, for_time))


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


class _WatchedRun(Run):
    """A run that keeps snapshots, and is refused once it is seen to grow for ever."""

    def __init__(self, start: Document) -> None:
        super().__init__(start)
        self.snapshots, self._next_gun_check = [start], _FIRST_GUN_CHECK
        may_be_stamps = self.population() >= _SMALLEST_COLLECTION and start.rule.has_table
        self.stamps = Stamps(start.contents) if may_be_stamps else None

    def watch(self, samples: Sequence[int]) -> None:
        if startup_seconds(TILES, self.start.rule):  # in pure Python, running it all again is slow
            self.snapshots.append(self.now())
        if self.generation >= self._next_gun_check:
            self._next_gun_check = 2 * self.generation
            if period := growth_period(samples):
                repeat = find_repeat(self.now(), min(period, self.generation))
                if repeat and repeat.fires:
                    raise LimitError(
                        "the pattern has not settled and never will: it has become a gun"
                    )
                self.refuse_growth()

    def refuse_growth(self) -> None:
        """Raise, saying what the pattern is, if a search as long as the run shows that it grows."""
        if self.start.rule.ranged:
            return
        now = self.now()
        law = forecast(now, self.generation)
        found = growing_fate(now, law) if isinstance(law, Forecast) else None
        if found is None:
            return
        if found.emits:
            raise LimitError(f"{_GROWING}: it has become a {found.kind} of period {found.period}")
        raise LimitError(f"{_GROWING}: it has begun {found.kind}")
