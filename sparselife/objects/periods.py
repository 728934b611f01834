"""Finding a period: of a series of populations, or of the cells on an engine.

Cells are compared by `cells.recurrence`, which needs to see every generation. `looks` needs only
about twice the square root of that many, by the baby-step giant-step method.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import chain, repeat
from math import gcd, inf, isqrt

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.recurrence import Cycle, Recurrence, displacement
from sparselife.engines.census import STRIDE
from sparselife.geometry import Cell
from sparselife.objects import budget
from sparselife.objects.budget import Effort
from sparselife.objects.runs import Run, advanced, repeat_shift

# Populations


def difference(samples: Sequence[int], index: int, lag: int, order: int) -> int:
    """A forward difference. Those of order n + 1 are 0 along a polynomial of degree n."""
    if order == 0:
        return samples[index]
    later = difference(samples, index + lag, lag, order - 1)
    return later - difference(samples, index, lag, order - 1)


def regular_from(samples: Sequence[int], period: int, degree: int) -> int:
    """The first index from which samples a period apart lie on polynomials of this degree."""
    budget.check()
    first = len(samples) - (degree + 1) * period
    while first and not difference(samples, first - 1, period, degree + 1):
        first -= 1
    return first


def least_period(samples: Sequence[int]) -> int | None:
    """The shortest with which the samples repeat, if they hold it at least twice."""
    periods = (n for n in range(1, len(samples) // 2 + 1) if samples[n] == samples[0])
    return next((period for period in periods if regular_from(samples, period, 0) == 0), None)


# Cells


def cycle_of_board(start: Document, effort: Effort, most_cells: float = inf) -> Cycle | None:
    """The first cycle that a bounded grid is seen to enter, if it does within these limits."""
    run, recurrence = Run.on_tiles(start), Recurrence(compare=repeat_shift)
    cell_steps, at_first = effort.cell_steps, run.population()
    for generation in range(0, effort.generations, start.rule.background_period):
        population = run.go_to(generation).population()
        if population > most_cells or cell_steps <= 0:
            break
        # A ship keeps its population, so its bounds spare listing it in every generation.
        size = run.bounds() if population == at_first else population
        if cycle := recurrence.observe(generation, size, run.to_compare):
            return cycle
        cell_steps -= population
    return None


def looks(run: Run, leap: int, key: Callable[[Run], Hashable]) -> Iterator[list[int]]:
    """Stop at `leap` generations in a row, and then after each of `leap` leaps of that length.

    Some two of the stops are any period up to `leap` squared apart. Each stop yields the earlier
    ones that had the same key.
    """
    seen: dict[Hashable, list[int]] = defaultdict(list)
    for generations in chain([0], repeat(1, leap - 1), repeat(leap, leap)):
        alike = seen[key(run.advance(generations))]
        yield alike
        alike.append(run.generation)


def may_come_back(start: Document, effort: Effort) -> bool:
    """False if the cells are proved not to come back within the effort, in place or moved."""
    # A leap is a multiple of the commonest periods, so that ash soon shows itself.
    run, leap = Run.on_tiles(start), (isqrt(effort.generations) // STRIDE + 1) * STRIDE
    cells_at = cache(lambda generation: advanced(start, generation).contents)
    cell_steps, last = effort.cell_steps + run.population(), None
    for alike in looks(run, leap, lambda run: run.population()):
        if alike and run.generation >= leap:
            now = run.contents()
            if any(displacement(cells_at(then), now) for then in alike if then < leap):
                return True
            if now == last:
                break
            last = now
        cell_steps -= run.population()
        if cell_steps < 0 and run.generation >= leap:
            break
    return False


def fingerprint(run: Run) -> int:
    """A hash of the cells and their states, for when population and bounds never change."""
    box = run.bounds()
    if matrix := run.matrix(box):
        return hash((repr(box), matrix))
    # Python gives -1 the hash of -2, so the coordinates are doubled.
    states = CellSet(run.contents()).items()
    return hash(frozenset([(2 * x, 2 * y, state) for (x, y), state in states]))


def prime_factors(number: int) -> Iterator[int]:
    factor = 2
    while number > 1:
        if number % factor == 0:
            yield factor
        while number % factor == 0:
            number //= factor
        factor += 1


def speed_of(period: int, shift: Cell) -> str | None:
    """Such as `c/4 diagonal`, or None for what stays in place."""
    if shift == (0, 0):
        return None
    common = gcd(period, *shift)
    short, long = sorted(abs(distance) // common for distance in shift)
    time = f"/{period // common}" if period > common else ""
    if 0 < short < long:
        return f"({long},{short})c{time}"
    return f"{long if long > 1 else ''}c{time} {'diagonal' if short else 'orthogonal'}"
