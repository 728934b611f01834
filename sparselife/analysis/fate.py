"""What a pattern becomes."""

import sys
from fractions import Fraction
from math import lcm

from sparselife.analysis.growth.kinds import Fate, growing_fate
from sparselife.analysis.growth.law import Forecast, extent_of, forecast
from sparselife.analysis.identify import Kind, identity_of, periodic_kind
from sparselife.analysis.settle import final_objects
from sparselife.cells.document import Document
from sparselife.errors import LimitError
from sparselife.geometry import Cell
from sparselife.objects import budget
from sparselife.objects.budget import Budget, Effort
from sparselife.objects.encounters import population_of
from sparselife.objects.periods import cycle_of_board, fingerprint, looks, prime_factors, speed_of
from sparselife.objects.repeats import find_repeat
from sparselife.objects.runs import Run, advanced, for_analysis, repeat_shift
from sparselife.objects.walls import trailless
from sparselife.pattern import Pattern
from sparselife.support.limits import integer
from sparselife.universe import Universe, snapshot_of

__all__ = ["Fate", "fate"]

_FIRST_STEP, _FIRST_LEAP = 64, 8  # generations
_LEAST_REACH = 4_096  # periods up to this are looked for, however low the limit


def fate(
    pattern: Pattern | Universe, *, limit: int = 100_000, timeout: float | None = None
) -> Fate:
    """Say whether a pattern dies, settles, fires, puffs, rakes or breeds, and from when.

    A fate that has not started by generation `limit`, or is irregular, is `unknown`. On a bounded
    grid, the start and the period are those of the whole board. Marks make no difference, and
    walls are in force. After `timeout` seconds without an answer, LimitError.
    """
    first, limit = snapshot_of(pattern), integer(limit, "limit", minimum=0)
    with Budget(timeout, "the pattern's fate was not found"):
        return fate_of(first, limit)


def fate_of(document: Document, limit: int) -> Fate:
    first = for_analysis(trailless(document))
    found = _fate(first, limit) or Fate(Kind.UNKNOWN)
    if first.rule.base and (found.growth == 0 or found.kind is Kind.UNKNOWN):
        # Walls are not objects: they make no still life by themselves, and no ash with a ship.
        start = found.start or 0
        rest = identity_of(advanced(first, start), found.period or _LEAST_REACH)
        if rest.kind not in (Kind.UNKNOWN, Kind.GUN):
            motion = rest.period, rest.displacement, rest.speed
            return Fate(rest.kind, start, *motion, {}, Fraction())
    return found


def _fate(first: Document, limit: int) -> Fate | None:
    population = first.cells.population()
    # Running a large spaceship far into the future would take much longer than one period does.
    is_costly = population > budget.LARGE or first.rule.ranged
    repeat = find_repeat(first, budget.LARGE_PERIOD) if is_costly else None
    if repeat and not repeat.fires:
        return _bounded(population, 0, repeat.period, repeat.displacement)
    if first.rule.grid.bounded:
        return (_of_board if first.rule.states == 2 else _of_circuit)(first, limit)
    if first.rule.ranged:  # a law of growth can be checked only by HashLife
        return (_of_board if first.rule.is_triangular else _of_ash)(first, limit)
    found = forecast(first, limit)
    if not isinstance(found, Forecast):
        if found.circuit:  # if it does not repeat as a whole, it may still be separate clocks
            return _of_circuit(first, limit) or _of_ash(first, min(limit, _LEAST_REACH))
        # Samples show no law for ash whose periods have a vast common multiple.
        return None if found.growing else _of_ash(first, limit)
    if found.law.degree:
        return growing_fate(first, found)
    return _of_cycle(first, found, limit) or _of_ash(first, limit)


def _of_board(first: Document, limit: int) -> Fate | None:
    # Brent's method sees a cycle by three times its start or its period, whichever is greater.
    stride = first.rule.background_period
    effort = Effort(3 * (limit + stride) + stride - 1, cell_steps=sys.maxsize)
    most_cells = budget.most_cells(first.cells.population(), budget.ROOM_ON_A_BOARD)
    cycle = cycle_of_board(first, effort, most_cells)
    return _repeating(first, cycle.period, limit) if cycle else None


def _of_circuit(first: Document, limit: int) -> Fate | None:
    """The fate of what repeats in place, with no help from a population that may never change."""
    if first.cells.population() > budget.MOST_LISTED:
        return None
    run, leap, listed = Run(first), _FIRST_LEAP, 0
    while leap * leap < 4 * max(limit, _LEAST_REACH):
        for alike in looks(run.go_to(min(leap * leap, limit)), leap, fingerprint):
            if (listed := listed + run.population()) > budget.CIRCUIT_CELLS:
                return None
            if alike:  # `_repeating` compares the cells themselves, in case only the hashes match
                return _repeating(first, run.generation - alike[0], min(alike[0], limit))
        run.advance(leap)
        leap *= 2
    return None


def _of_cycle(first: Document, found: Forecast, limit: int) -> Fate | None:
    """The fate of what repeats as a whole, however large, when its population does."""
    law, future, _ = found
    by = law.start + len(law.samples) * law.stride
    widest = extent_of(first.cells.bounds()) + 2 * first.rule.radius * (by + law.period)
    has_parted = extent_of(future.bounds()) > widest
    return None if has_parted else _repeating(first, law.period, min(by, limit))


def _repeating(first: Document, multiple: int, limit: int) -> Fate | None:
    """The fate, if some generation up to `limit` comes back after `multiple` more.

    Two copies run that far apart, in steps that double until they match and then halve.
    """
    found, pair = first, (first, advanced(first, multiple))
    before, start = 0, 0 if repeat_shift(*pair) else None
    while start is None or start - before > 1:
        if before == limit:
            return None
        step = min(before + _FIRST_STEP, limit - before) if start is None else (start - before) // 2
        later = advanced(pair[0], step), advanced(pair[1], step)
        if repeat_shift(*later):
            start, found = before + step, later[0]
        else:
            before, pair = before + step, later

    def shift_after(generations: int) -> Cell | None:
        return repeat_shift(found, advanced(found, generations))

    period, stride = multiple, first.rule.background_period
    for factor in prime_factors(multiple):
        while period % (factor * stride) == 0 and shift_after(period // factor):
            period //= factor
    return _bounded(found.cells.population(), start, period, shift_after(period))


def _bounded(population: int, start: int, period: int, shift: Cell | None) -> Fate:
    """The fate of cells that come back with this shift, or that move apart if there is none."""
    if not population or shift is None:
        return Fate(Kind.ASH if population else Kind.EMPTY, start, emits={}, growth=Fraction())
    kind = periodic_kind(period, shift)
    return Fate(kind, start, period, shift, speed_of(period, shift), {}, Fraction())


def _of_ash(first: Document, limit: int) -> Fate | None:
    most = budget.LARGEST_ASH_WITH_STATES if first.rule.states > 2 else budget.MOST_LISTED
    if first.cells.population() > most:
        return None
    try:
        lifespan, objects, time = final_objects(first.with_cells(first.contents), limit)
    except LimitError:
        return None
    period, shift = lcm(*(orbit.period for orbit, _, _ in objects)), None
    if len(velocities := {orbit.velocity for orbit, _, _ in objects}) == 1:
        dx, dy, generations = velocities.pop()
        shift = dx * period // generations, dy * period // generations
    return _bounded(population_of(objects, time), lifespan, period, shift)
