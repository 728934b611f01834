"""The fate of a pattern whose population obeys a law of growth."""

from fractions import Fraction

import attrs

from sparselife.analysis.growth.emission import Comparison, Emission
from sparselife.analysis.growth.law import Forecast, Law, forecast, leaping_engine
from sparselife.analysis.identify import Kind, speed_of
from sparselife.analysis.objects.ash import commonest_first
from sparselife.analysis.objects.guns import is_gun
from sparselife.cells.document import Document
from sparselife.engines import create_engine
from sparselife.geometry import Contents
from sparselife.rule import Rule

_AGES = (1 << 9, 1 << 11, 1 << 13)  # generations after the start at which to look for the output
_HIDDEN_FACTORS = (1, 2, 4)  # by which a symmetry can make the population's period the shorter
_MOST_CELLS_TO_LOOK = 200_000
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


def growth_of(cells: Contents, rule: Rule, limit: int) -> Fate | None:
    """The fate, if it is to grow regularly from generation `limit` or sooner."""
    found = forecast(cells, rule, limit)
    return growing_fate(cells, rule, found) if isinstance(found, Forecast) else None


def growing_fate(cells: Contents, rule: Rule, found: Forecast) -> Fate | None:
    """None if the law is not one of growth, or the generations between its samples obey none."""
    law, _, checked_to = found
    if law.degree == 0:
        return None
    if law.degree == 2:
        # The first sample may fit by chance, while those around it would not.
        return Fate(Kind.QUADRATIC_GROWTH, law.start + law.stride, checked_to=checked_to)
    engine = leaping_engine(cells, rule)
    engine.run(law.start)
    first = engine.contents()
    period = _population_period(first, rule, law)
    for age in _AGES:
        engine.run(law.start + age - engine.generation)
        if engine.population() > _MOST_CELLS_TO_LOOK:
            break
        comparison = Comparison(engine.contents(), engine.generation, rule, found)
        for factor in _HIDDEN_FACTORS:
            if emission := comparison.emission(factor * period):
                return _source(emission, first, rule, found, factor * period)
    return _linear_growth(first, rule, found, period)


def _population_period(first: Contents, rule: Rule, law: Law) -> int:
    """The law's period with as few factors of two as a look at a few populations allows."""
    gain = law.population(law.start + law.period) - len(first)
    engine = leaping_engine(first, rule)
    period = law.period // (law.period & -law.period) * rule.background_period
    engine.run(period)
    while period < law.period:
        once = engine.population() - len(first)
        engine.run(period)
        if once * law.period == gain * period and engine.population() - len(first) == 2 * once:
            break
        period *= 2
    return period


def _populations(cells: Contents, rule: Rule, first: int, count: int) -> list[int]:
    engine, populations = create_engine(Document(cells, rule)), []
    engine.run(first)
    for _ in range(count):
        populations.append(engine.population())
        engine.run(1)
    return populations


def _start(first: Contents, rule: Rule, law: Law, period: int) -> int:
    """The first sample may fit by chance, so the generations up to the second are looked at too."""
    now, once, twice = (_populations(first, rule, n * period, law.stride) for n in range(3))
    misfits = [time for time in range(law.stride) if now[time] + twice[time] != 2 * once[time]]
    return law.start + (law.stride if misfits else 0)


def _source(
    emission: Emission, first: Contents, rule: Rule, found: Forecast, multiple: int
) -> Fate:
    period, displacement, emits, only_ships, growth, tidy = emission
    checked_to: int | None = found.checked_to
    if displacement == (0, 0):
        kind, speed = Kind.GUN, None
        if tidy and len(first) <= _LARGEST_PROVED_GUN and is_gun(first, period, rule, 0):
            checked_to = None
    else:
        kind, speed = Kind.RAKE if only_ships else Kind.PUFFER, speed_of(period, displacement)
    start, census = _start(first, rule, found.law, multiple), commonest_first(emits) or None
    return Fate(kind, start, period, displacement, speed, census, growth, checked_to)


def _linear_growth(first: Contents, rule: Rule, found: Forecast, period: int) -> Fate | None:
    """The gain in a period can depend on the phase, so the growth is the mean over all phases."""
    law, _, checked_to = found
    while period <= _HIDDEN_FACTORS[-1] * law.period:
        populations = _populations(first, rule, law.stride, max(3 * period, _LEAST_WATCH))
        gains = [
            after - before for before, after in zip(populations, populations[period:], strict=False)
        ]
        if gains[period:] == gains[:-period]:
            start, growth = (
                _start(first, rule, law, period),
                Fraction(sum(gains[:period]), period**2),
            )
            return Fate(Kind.LINEAR_GROWTH, start, period, growth=growth, checked_to=checked_to)
        period *= 2
    return None
