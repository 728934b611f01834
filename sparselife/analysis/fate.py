"""What a pattern becomes."""

from fractions import Fraction
from math import lcm

from sparselife.analysis.growth.emission import prime_factors
from sparselife.analysis.growth.kinds import Fate, growing_fate
from sparselife.analysis.growth.law import Forecast, extent_of, forecast
from sparselife.analysis.identify import Kind, identify, speed_of
from sparselife.analysis.objects.circuits import fingerprint, steps_and_leaps
from sparselife.analysis.objects.encounters import together
from sparselife.analysis.objects.walls import trailless
from sparselife.analysis.settle import final_objects
from sparselife.cells.document import Document
from sparselife.cells.recurrence import Recurrence
from sparselife.engines import advanced, create_engine
from sparselife.errors import LimitError
from sparselife.geometry import Cell, Contents, bounds_of, corner_of, translated
from sparselife.pattern import Pattern, document_of, pattern_of
from sparselife.rule import Rule
from sparselife.support.limits import integer

__all__ = ["Fate", "fate"]

_UNKNOWN = Fate(Kind.UNKNOWN)
_MOST_GROWTH, _MOST_NEW_CELLS = 10, 70_000  # a board that fills further would take too long
_FIRST_STEP = 64  # generations
_FIRST_LEAP, _LEAST_REACH = 8, 4_096  # generations
_MOST_CELLS_LISTED = 4_000_000  # in all the generations of a circuit that are looked at
_LARGEST_MULTI_STATE_ASH = 5_000  # cells in the pattern given


def fate(pattern: Pattern, *, limit: int = 100_000) -> Fate:
    """Say whether a pattern dies, settles, fires, puffs, rakes or breeds, and from when.

    A fate that has not started by generation `limit`, or is irregular, is `unknown`. On a bounded
    grid, the start and the period are those of the whole board. Marks make no difference, and
    walls are in force.
    """
    pattern, limit = pattern_of(trailless(document_of(pattern))), integer(limit, "limit", minimum=0)
    found = _fate(pattern, limit)
    if pattern.rule.base and (found.growth == 0 or found.kind is Kind.UNKNOWN):
        # Walls are not objects: they make no still life by themselves, and no ash with a ship.
        start = found.start or 0
        rest = identify(pattern.advance(start), limit=found.period or _LEAST_REACH)
        if rest.kind not in (Kind.UNKNOWN, Kind.GUN):
            motion = rest.period, rest.displacement, rest.speed
            return Fate(rest.kind, start, *motion, {}, Fraction())
    return found


def _fate(pattern: Pattern, limit: int) -> Fate:
    cells, rule = document_of(pattern).contents, pattern.rule.after(pattern.generation)
    if rule.grid.bounded:
        return (_of_board if rule.states == 2 else _of_circuit)(cells, rule, limit) or _UNKNOWN
    found = forecast(cells, rule, limit)
    if not isinstance(found, Forecast):
        if found.circuit:  # if it does not repeat as a whole, it may still be separate clocks
            soon = min(limit, _LEAST_REACH)
            return _of_circuit(cells, rule, limit) or _of_ash(pattern, soon) or _UNKNOWN
        # Ash obeys no law that samples can show if its periods have a vast common multiple.
        return _UNKNOWN if found.growing else _of_ash(pattern, limit) or _UNKNOWN
    if found.law.degree:
        return growing_fate(cells, rule, found) or _UNKNOWN
    return _of_cycle(cells, rule, found, limit) or _of_ash(pattern, limit) or _UNKNOWN


def _of_board(cells: Contents, rule: Rule, limit: int) -> Fate | None:
    engine, recurrence = create_engine(Document(cells, rule)), Recurrence(may_move=False)
    stride = rule.background_period
    # The first saved generation past the limit is under twice that, and a period must follow it.
    for generation in range(0, 3 * (limit + stride) + stride - 1, stride):
        if (population := engine.population()) > _MOST_GROWTH * len(cells) + _MOST_NEW_CELLS:
            break
        if cycle := recurrence.observe(generation, population, engine.contents):
            return _repeating(cells, rule, cycle.period, limit)
        engine.run(stride)
    return None


def _of_circuit(cells: Contents, rule: Rule, limit: int) -> Fate | None:
    """The fate of what repeats in place, with no help from a population that may never change."""
    engine, leap, listed = create_engine(Document(cells, rule)), _FIRST_LEAP, 0
    while leap * leap < 4 * max(limit, _LEAST_REACH):
        engine.run(max(min(leap * leap, limit) - engine.generation, 0))
        seen: dict[int, int] = {}
        for generations in steps_and_leaps(leap):
            if (listed := listed + engine.population()) > _MOST_CELLS_LISTED:
                return None
            then = seen.setdefault(fingerprint(engine), engine.generation)
            if then < engine.generation:  # unless only the hashes match, which this would show
                return _repeating(cells, rule, engine.generation - then, min(then, limit))
            engine.run(generations)
        leap *= 2
    return None


def _of_cycle(cells: Contents, rule: Rule, found: Forecast, limit: int) -> Fate | None:
    """The fate of what repeats as a whole, however large, when its population does."""
    law, future, _ = found
    by = law.start + len(law.samples) * law.stride
    parted = extent_of(future.bounds()) > extent_of(bounds_of(cells)) + 2 * (by + law.period)
    return None if parted else _repeating(cells, rule, law.period, min(by, limit))


def _repeating(cells: Contents, rule: Rule, multiple: int, limit: int) -> Fate | None:
    """The fate, if some generation up to `limit` comes back after `multiple` more.

    Two copies run so far apart, in steps that double until they match and then halve.
    """
    pair = cells, advanced(Document(cells, rule), multiple).contents
    before, start = 0, None if _displacement(*pair, rule) is None else 0
    while start is None or start - before > 1:
        if before == limit:
            return None
        step = min(before + _FIRST_STEP, limit - before) if start is None else (start - before) // 2
        later = (
            advanced(Document(pair[0], rule, before), step).contents,
            advanced(Document(pair[1], rule, before), step).contents,
        )
        if _displacement(*later, rule) is None:
            before, pair = before + step, later
        else:
            start, cells = before + step, later[0]

    def moved(generations: int) -> Cell | None:
        return _displacement(
            cells, advanced(Document(cells, rule, start), generations).contents, rule
        )

    period, stride = multiple, rule.background_period
    for factor in prime_factors(multiple):
        while period % (factor * stride) == 0 and moved(period // factor) is not None:
            period //= factor
    return _periodic(cells, start, period, moved(period))


def _displacement(cells: Contents, later: Contents, rule: Rule) -> Cell | None:
    """How far the cells have moved, if they are otherwise the same."""
    if later == cells:
        return 0, 0
    if len(later) != len(cells) or rule.grid.bounded:
        return None
    (x0, y0), (x1, y1) = corner_of(cells), corner_of(later)
    return (x1 - x0, y1 - y0) if translated(cells, x1 - x0, y1 - y0) == later else None


def _periodic(cells: Contents, start: int, period: int, displacement: Cell | None) -> Fate:
    """The fate of cells that come back so displaced, or that part if there is no displacement."""
    if not cells or displacement is None:
        return Fate(Kind.ASH if cells else Kind.EMPTY, start, emits={}, growth=Fraction())
    moves = displacement != (0, 0)
    kind = Kind.SPACESHIP if moves else Kind.OSCILLATOR if period > 1 else Kind.STILL_LIFE
    speed = speed_of(period, displacement) if moves else None
    return Fate(kind, start, period, displacement, speed, {}, Fraction())


def _of_ash(pattern: Pattern, limit: int) -> Fate | None:
    if pattern.rule.states > 2 and len(pattern) > _LARGEST_MULTI_STATE_ASH:
        return None
    try:
        lifespan, objects, time = final_objects(pattern, limit)
    except LimitError:
        return None
    cells, period = together(objects, time), lcm(*(orbit.period for orbit, _, _ in objects))
    velocities = {orbit.velocity for orbit, _, _ in objects}
    if len(velocities) != 1:
        return _periodic(cells, lifespan, period, None)
    dx, dy, generations = velocities.pop()
    return _periodic(
        cells, lifespan, period, (dx * period // generations, dy * period // generations)
    )
