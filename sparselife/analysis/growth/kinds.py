"""The fate of a pattern whose population obeys a law of growth."""

from fractions import Fraction

import attrs

from sparselife.analysis.growth.emission import Comparison, Emission
from sparselife.analysis.growth.law import Forecast, Law
from sparselife.analysis.identify import Kind
from sparselife.cells.document import Document
from sparselife.objects import budget
from sparselife.objects.ash import commonest_first
from sparselife.objects.guns import is_gun
from sparselife.objects.periods import regular_from, speed_of
from sparselife.objects.runs import Run

_AGES = (1 << 9, 1 << 11, 1 << 13)  # generations after the start at which to look for the output
_HIDDEN_FACTORS = (1, 2, 4)  # a symmetric source's period may be so many of the population's
_LEAST_WATCH = 1_000  # generations in which a period of the population must show no exception
_LARGEST_PROVED_GUN = 1_000  # cells


@attrs.frozen
class Fate:  # pickles name it, so it must stay in this module
    """What a pattern becomes. A field that does not apply is None.

    `start` is the first generation of a bounded kind, and for a growing one a generation from which
    it holds. `emits` counts one period's output by apgcode, if the rule has those. `growth` is in
    cells a generation. `checked_to` is the generation up to which the law of growth held, or None
    if it is proved.
    """

    kind: Kind
    start: int | None = None
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    emits: dict[str, int] | None = attrs.field(default=None, hash=False)
    growth: Fraction | None = None
    checked_to: int | None = None


def growing_fate(start: Document, found: Forecast) -> Fate | None:
    """None if the law is not one of growth, or the generations between its samples obey none."""
    law, _, checked_to = found
    if law.degree == 0:
        return None
    if law.degree == 2:
        # The first sample may fit by chance, while those around it would not.
        return Fate(Kind.QUADRATIC_GROWTH, law.start + law.stride, checked_to=checked_to)
    run = Run.on_hashlife(start)
    first = run.go_to(law.start).now()
    period = _population_period(first, law)
    for age in _AGES:
        if run.go_to(law.start + age).population() > budget.LARGEST_SOURCE:
            break
        comparison = Comparison(
            start.with_cells(run.contents(), run.generation), run.generation, found
        )
        for factor in _HIDDEN_FACTORS:
            if emission := comparison.emission(factor * period):
                return _source(emission, first, found, factor * period)
    return _linear_growth(first, found, period)


def _population_period(first: Document, law: Law) -> int:
    """The law's period is a multiple of its stride, so it may have factors of two to spare."""
    run, at_first = Run.on_hashlife(first), first.cells.population()
    gain = law.population(law.start + law.period) - at_first
    period = law.period // (law.period & -law.period) * first.rule.background_period
    while period < law.period:
        once, twice = (run.go_to(n * period).population() - at_first for n in (1, 2))
        if once * law.period == gain * period and twice == 2 * once:
            break
        period *= 2
    return period


def _populations(first: Document, start: int, count: int) -> list[int]:
    run = Run(first)
    return [run.go_to(generation).population() for generation in range(start, start + count)]


def _start(first: Document, law: Law, period: int) -> int:
    """The first sample may fit by chance, so the generations up to the second are looked at too."""
    samples = [each for n in range(3) for each in _populations(first, n * period, law.stride)]
    return law.start + (law.stride if regular_from(samples, law.stride, 1) else 0)


def _source(emission: Emission, first: Document, found: Forecast, multiple: int) -> Fate:
    period, shift, emits, only_ships, growth, tidy = emission
    kind = Kind.GUN if shift == (0, 0) else Kind.RAKE if only_ships else Kind.PUFFER
    provable = kind is Kind.GUN and tidy and first.cells.population() <= _LARGEST_PROVED_GUN
    checked_to = None if provable and is_gun(first, period, 0) else found.checked_to
    start, census = _start(first, found.law, multiple), commonest_first(emits) or None
    return Fate(kind, start, period, shift, speed_of(period, shift), census, growth, checked_to)


def _linear_growth(first: Document, found: Forecast, period: int) -> Fate | None:
    """The gain in a period can depend on the phase, so the growth is the mean over all phases."""
    law, _, checked_to = found
    while period <= _HIDDEN_FACTORS[-1] * law.period:
        populations = _populations(first, law.stride, max(3 * period, _LEAST_WATCH))
        if regular_from(populations, period, 1) == 0:
            gain = sum(populations[period : 2 * period]) - sum(populations[:period])
            start, growth = _start(first, law, period), Fraction(gain, period**2)
            return Fate(Kind.LINEAR_GROWTH, start, period, growth=growth, checked_to=checked_to)
        period *= 2
    return None
