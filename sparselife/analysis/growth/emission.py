"""What a gun, puffer or rake emits, and how it moves.

Seen from its source, such a pattern is the same after a period, but for its oldest output, which is
new, and any debris from its start, which has drifted. So two generations are laid over each other,
with a shift. If the period and the shift are right, all that fails to match is lasting objects, and
the later generation has one period's output more of them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache
from math import gcd
from typing import NamedTuple

from sparselife.analysis.growth.law import Forecast, leaping_engine
from sparselife.analysis.objects.decomposition import decompose
from sparselife.analysis.objects.orbits import Effort, Motion, Placed, place
from sparselife.analysis.objects.separation import codes_in
from sparselife.cells.components import Component
from sparselife.cells.document import Document
from sparselife.engines import create_engine
from sparselife.engines.census import interacting_components
from sparselife.engines.contract import Engine
from sparselife.geometry import Cell, Contents, bounds_of, items_of, joined
from sparselife.rule import Rule

_OBJECT_EFFORT = Effort(generations=512, cell_steps=100_000)
_FLOTILLA_EFFORT = Effort(generations=512, cell_steps=250_000)
_MOST_CELLS = 400_000  # in a generation that is taken apart
_RAREST_SHAPES, _SHIFTS_TRIED = 40, 2
# Unmatched cells are run alone to these generations before they are examined, which costs more.
_TRIALS = tuple(32 << doublings for doublings in range(11))
_COMPARED_AT = (32, 256, 1024)
_MOST_SWELLING = 100  # cells beyond twice as many, since a small oscillator can more than double


class Emission(NamedTuple):
    period: int
    displacement: Cell
    emits: Counter[str]  # by apgcode, and so empty under a rule that has none
    only_ships: bool
    growth: Fraction
    tidy: bool  # whether the later generation holds all of the earlier


class Comparison:
    """One generation, to be compared with later ones."""

    def __init__(self, cells: Contents, generation: int, rule: Rule, forecast: Forecast) -> None:
        self._cells, self._generation, self._rule = cells, generation, rule
        self._forecast = forecast
        self._after = cache(self._run)
        self._components = self._components_after(0)

    def emission(self, period: int) -> Emission | None:
        """If the source has this period, or a factor of it: what it does in its least period."""
        later = self._components_after(period)
        for shift in _likely_shifts(self._components, later, period):
            if found := self._with_shift(later, period, shift):
                return self._least(found)
        return None

    def _least(self, found: Emission) -> Emission:
        for factor in prime_factors(gcd(found.period, *found.displacement, *found.emits.values())):
            period, (dx, dy) = found.period // factor, found.displacement
            if period % self._rule.background_period:
                continue
            later = self._components_after(period)
            if shorter := self._with_shift(later, period, (dx // factor, dy // factor)):
                return self._least(shorter)
        return found

    def _run(self, generations: int) -> Engine:
        engine = create_engine(Document(self._cells, self._rule))
        engine.run(generations)
        return engine

    def _components_after(self, generations: int) -> set[Component]:
        engine = self._after(generations)
        return (
            set(interacting_components(engine.contents()))
            if engine.population() <= _MOST_CELLS
            else set()
        )

    def _with_shift(self, later: set[Component], period: int, shift: Cell) -> Emission | None:
        gone = self._components - _shifted(later, -shift[0], -shift[1])
        new = later - _shifted(self._components, *shift)
        if not (new and self._plausible(gone, 0) and self._plausible(new, period)):
            return None
        if (before := self._lasting(gone, 0)) is None or not (after := self._lasting(new, period)):
            return None
        gains, emits = _gains(before, after), Counter[str]()
        if self._rule.has_table:
            emits.update(_census(after))
            emits.subtract(_census(before))
        if -emits or min(gains.values()) < 0 or not any(gains.values()):
            return None
        only_ships = all(dx or dy for (dx, dy, _), gain in gains.items() if gain)
        growth = sum(gains.values(), Fraction()) / period
        return Emission(period, shift, +emits, only_ships, growth, tidy=not gone)

    def _plausible(self, components: set[Component], delay: int) -> bool:
        """A quick test that most wrong guesses fail: the cells do alone as they do in company."""
        cells = joined([component.cells for component in components])
        alone = leaping_engine(cells, self._rule)
        for time in _TRIALS if cells else ():
            alone.run(time - alone.generation)
            if alone.population() > 2 * len(cells) + _MOST_SWELLING:
                return False
            if time in _COMPARED_AT and not _contains(self._after(delay + time), alone.contents()):
                return False
        return True

    def _lasting(self, components: set[Component], delay: int) -> list[Placed] | None:
        """The objects, if that is what these are, and if each is still on course in the future."""
        listed = sorted(components, key=lambda component: (component.y, component.x))
        objects = decompose(listed, self._rule, _OBJECT_EFFORT)
        if objects is None:  # perhaps a flotilla of ships that are each in many parts
            whole = Component.of(joined([component.cells for component in listed]))
            objects = [placed] if (placed := place(whole, self._rule, _FLOTILLA_EFFORT)) else None
        _, future, checked_to = self._forecast
        for placed in objects or ():
            if not _contains(future, placed.cells_at(checked_to - self._generation - delay)):
                return None
        return objects


def _contains(engine: Engine, cells: Contents) -> bool:
    return items_of(cells) <= items_of(engine.contents(bounds_of(cells)))


def _shifted(components: Iterable[Component], dx: int, dy: int) -> set[Component]:
    return {Component(shape, x + dx, y + dy) for shape, x, y in components}


def _likely_shifts(earlier: set[Component], later: set[Component], period: int) -> list[Cell]:
    """Those of the rarest shapes, since the source has few copies. The best matches come first."""
    places: dict[Contents, tuple[list[Cell], list[Cell]]] = defaultdict(lambda: ([], []))
    for side, components in enumerate((earlier, later)):
        for shape, x, y in components:
            places[shape][side].append((x, y))
    pairs = [(sorted(old), sorted(new)) for old, new in places.values() if old and new]
    pairs.sort(key=lambda pair: (len(pair[0]), pair))
    # Copies that move together keep their order.
    votes = Counter(
        (new[end][0] - old[end][0], new[end][1] - old[end][1])
        for old, new in pairs[:_RAREST_SHAPES]
        for end in (0, -1)
    )
    shifts = [shift for shift, _ in votes.most_common() if max(map(abs, shift)) <= period]
    shifts = shifts[: 4 * _SHIFTS_TRIED]
    return sorted(shifts, key=lambda shift: len(later - _shifted(earlier, *shift)))[:_SHIFTS_TRIED]


def _census(objects: Iterable[Placed]) -> Counter[str]:
    return Counter(code for placed in objects for code in codes_in(placed.orbit))


def _gains(before: Iterable[Placed], after: Iterable[Placed]) -> dict[Motion, Fraction]:
    """How many more cells there are at each velocity. An object counts at its mean."""
    gains: dict[Motion, Fraction] = defaultdict(Fraction)
    for sign, objects in ((-1, before), (1, after)):
        for orbit, _, _ in objects:
            gains[orbit.velocity] += Fraction(sign * sum(map(len, orbit.phases)), orbit.period)
    return gains


def prime_factors(number: int) -> Iterator[int]:
    factor = 2
    while number > 1:
        if number % factor == 0:
            yield factor
        while number % factor == 0:
            number //= factor
        factor += 1
