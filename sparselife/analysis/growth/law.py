"""Guessing a law for the population, and checking it far into the future.

Whatever has become regular has a population that, looked at once a period, is a polynomial in time:
constant for ash, linear for a gun, puffer or rake, and quadratic for a breeder. Samples suggest the
law. HashLife then tests it at every doubling of the time, which is what exposes a late collision, a
sawtooth or a rate that drifts.

The samples are a power of two apart. Those are the jumps that HashLife makes best, and their period
is little more than the odd part of the pattern's.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from sparselife.cells.data import CellData
from sparselife.cells.document import Document
from sparselife.cells.quadtree import Quadtree
from sparselife.errors import LimitError
from sparselife.geometry import Box
from sparselife.objects import budget
from sparselife.objects.periods import difference, regular_from
from sparselife.objects.runs import Run

CHECKED_TO = 1 << 40
_CROSSINGS = 1 << 16  # a vast pattern is checked until light could have crossed it so many times
_FIRST_STRIDE, _FIRST_LOOK = 16, 32  # generations between samples, and samples before a guess
# The stride doubles when there are 32 times as many samples as it has generations, or 8,192.
_SAMPLES_PER_STRIDE, _MOST_SAMPLES = 32, 8192
# Sampling goes on to twice the limit, and at least to generation 4,096. A pattern that has stopped
# making new shapes may just have a long period, so it gets 16 times the limit.
_LEAST_HORIZON, _LONG_HORIZON = 4096, 16
_RECENT_LOOKS = 4  # guesses over which new shapes are counted, which is two doublings of the time
_CONFIRMATIONS = 12  # the fewest samples that a law must predict to be worth checking
_HIGHEST_DEGREE = 2
_MOST_VARIETY = 4  # times the kinds of 8x8 square at the start, on top of the budget's new ones
# A law fails if doubling the time takes 16 times all the work so far, for that means chaos.
_MOST_SLOWDOWN, _LEAST_WORK = 16, 200


class Law(NamedTuple):
    """The samples are `stride` generations apart, from `start`. Those a `cycle` apart are on a
    polynomial of this `degree`.
    """

    start: int
    stride: int
    cycle: int
    degree: int
    samples: Sequence[int]

    @property
    def period(self) -> int:
        """In generations. It need not be the least."""
        return self.stride * self.cycle

    def population(self, generation: int) -> int:
        """At any multiple of the stride from the start on, by Newton's forward differences."""
        periods, phase = divmod((generation - self.start) // self.stride, self.cycle)
        return sum(
            comb(periods, order) * difference(self.samples, phase, self.cycle, order)
            for order in range(self.degree + 1)
        )


class Forecast(NamedTuple):
    law: Law
    future: Run  # at the generation up to which the law held
    checked_to: int


class Lawless(NamedTuple):
    """No law was found."""

    growing: bool
    # Whether only the states still change, as in Wireworld, so that the population says nothing.
    circuit: bool = False


def extent_of(box: Box | None) -> int:
    return max(box.width, box.height) if box else 0


def forecast(first: Document, limit: int) -> Forecast | Lawless:
    """The law that the population obeys from generation `limit` or sooner, if one is found."""
    run, offset, has_states = Run.on_hashlife(first), 0, first.rule.states > 2
    far = max(CHECKED_TO, _CROSSINGS * extent_of(run.bounds()))
    varieties, horizon = [_variety(run.engine.export())], max(2 * limit, _LEAST_HORIZON)
    samples, refuted = [run.population()], None
    most_new = budget.NEW_SQUARES_WITH_STATES if has_states else budget.NEW_SQUARES
    for count, stride in _schedule(max(_LONG_HORIZON * limit, horizon)):
        if (len(samples) - 1) * stride > offset + run.generation:
            samples = samples[::2]
        before = None
        while len(samples) <= count:
            if len(samples) == count and has_states:
                before = run.bounds()
            samples.append(run.advance(stride).population())
        now, law = run.engine.export(), _guess(samples, stride)
        if law and law.start <= limit and not (refuted and _fits(refuted, samples, stride)):
            if law.degree == 0 and before and before == run.bounds():
                return Lawless(growing=False, circuit=True)
            if _holds(law, run, offset, far):
                return Forecast(law, run, offset + run.generation)
            offset, refuted = count * stride, law
            run = Run.on_hashlife(first.with_cells(now, offset))
        varieties.append(_variety(now))
        if varieties[-1] > _MOST_VARIETY * varieties[0] + most_new:
            return Lawless(growing=True)
        if count * stride >= horizon and (law or _rising(varieties[-_RECENT_LOOKS:])):
            break
    return Lawless(growing=_rising(samples) or _creeping(samples[limit // stride :]))


def _rising(numbers: Sequence[int]) -> bool:
    half = len(numbers) // 2
    return 4 * max(numbers[half:]) > 5 * max(numbers[:half])


def _creeping(samples: Sequence[int]) -> bool:
    """Whether it grows slowly: the last few samples are all above the first few."""
    few = len(samples) // 8
    return few >= _CONFIRMATIONS and min(samples[-few:]) > max(samples[:few])


def _schedule(horizon: int) -> Iterator[tuple[int, int]]:
    """When to guess, as (samples taken, stride). That is twice in each doubling of the time."""
    count, stride = _FIRST_LOOK, _FIRST_STRIDE
    while True:
        yield count * 3 // 4, stride
        yield count, stride
        if count * stride >= horizon:
            return
        if count >= min(_SAMPLES_PER_STRIDE * stride, _MOST_SAMPLES):
            stride *= 2
        else:
            count *= 2


def _variety(tree: CellData) -> int:
    """How many kinds of 8x8 square there are."""
    return len(set(Quadtree.of(tree).leaves()))


def _guess(samples: Sequence[int], stride: int) -> Law | None:
    """The simplest law that fits the later half of the samples, from as early as it does."""
    half = len(samples) // 2
    for degree in range(_HIGHEST_DEGREE + 1):
        for cycle in range(1, len(samples) // (degree + 1)):
            first = regular_from(samples, cycle, degree)
            predicted = len(samples) - first - (degree + 1) * cycle
            if first <= half and predicted >= max(_CONFIRMATIONS, cycle // 2):
                return Law(first * stride, stride, cycle, degree, samples[first:])
    return None


def _fits(law: Law, samples: Sequence[int], stride: int) -> bool:
    """Whether an earlier law still gives the later half of the samples, so that nothing is new."""
    later = range(len(samples) // 2, len(samples))
    return all(law.population(index * stride) == samples[index] for index in later)


def _holds(law: Law, run: Run, offset: int, far: int) -> bool:
    """Run on to generation `far`, unless the law fails. The run began at generation `offset`."""
    work, leap = 0, law.stride
    while offset + run.generation < far:
        leap *= 2
        target, most_work = run.generation + leap, _MOST_SLOWDOWN * work + _LEAST_WORK
        while run.generation < target:
            budget.check()
            try:
                run.engine.work(target)
            except LimitError:
                return False
            work += 1
            if work > most_work:
                return False
        if run.population() != law.population(offset + target):
            return False
    return True
