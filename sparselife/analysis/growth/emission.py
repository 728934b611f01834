"""What a gun, puffer or rake emits, and how it moves.

Follow the source for one period, and the picture is the same but for two things: the trail is
longer at its far end, and any debris from the start has moved. So two generations are laid over
each other, with a shift. If the period and the shift are right, all that fails to match is lasting
objects, and the later generation has one period's output more of them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from math import gcd
from typing import NamedTuple

from sparselife.analysis.growth.law import Forecast
from sparselife.cells.components import Component
from sparselife.cells.document import Document
from sparselife.engines.census import interacting_components
from sparselife.geometry import Cell, Contents, bounds_of, items_of, joined
from sparselife.objects import budget
from sparselife.objects.decomposition import decompose
from sparselife.objects.orbits import Motion, Placed, place
from sparselife.objects.periods import prime_factors
from sparselife.objects.runs import Run
from sparselife.objects.separation import codes_in

_RAREST_SHAPES, _SHIFTS_TRIED = 40, 2
# The cells that fail to match are first run alone to these generations, as a cheap test.
_TRIALS = tuple(32 << doublings for doublings in range(11))
_COMPARED_AT = (32, 256, 1024)
_MOST_SWELLING = 100  # they may double, and gain this many, as a small oscillator can


class Emission(NamedTuple):
    period: int
    displacement: Cell
    emits: Counter[str]  # by apgcode, and so empty under a rule that has none
    only_ships: bool
    growth: Fraction
    tidy: bool  # whether the later generation holds all of the earlier


class Comparison:
    """One generation, to be compared with later ones."""

    def __init__(self, now: Document, generation: int, forecast: Forecast) -> None:
        """`generation` is counted as in the forecast."""
        self._now, self._generation, self._forecast = now, generation, forecast
        self._after = cache(lambda generations: Run(now).advance(generations))
        self._components = self._components_after(0)

    def emission(self, period: int) -> Emission | None:
        """If the source has this period, or a factor of it: what it does in its least period."""
        later = self._components_after(period)
        for shift in _likely_shifts(self._components, later, period * self._now.rule.radius):
            if found := self._with_shift(later, period, shift):
                return self._least(found)
        return None

    def _least(self, found: Emission) -> Emission:
        for factor in prime_factors(gcd(found.period, *found.displacement, *found.emits.values())):
            period, (dx, dy) = found.period // factor, found.displacement
            if period % self._now.rule.background_period:
                continue
            later = self._components_after(period)
            if shorter := self._with_shift(later, period, (dx // factor, dy // factor)):
                return self._least(shorter)
        return found

    def _components_after(self, generations: int) -> set[Component]:
        run = self._after(generations)
        if run.population() > 2 * budget.LARGEST_SOURCE:
            return set()
        return set(interacting_components(run.start.with_cells(run.contents())))

    def _with_shift(self, later: set[Component], period: int, shift: Cell) -> Emission | None:
        budget.check()
        gone = self._components - _shifted(later, -shift[0], -shift[1])
        new = later - _shifted(self._components, *shift)
        if not (new and self._plausible(gone, 0) and self._plausible(new, period)):
            return None
        if (before := self._lasting(gone, 0)) is None or not (after := self._lasting(new, period)):
            return None
        gains, emits = _gains(before, after), Counter[str]()
        if self._now.rule.has_apgcodes:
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
        alone = Run.on_hashlife(self._now.with_cells(cells))
        for time in _TRIALS if cells else ():
            if alone.go_to(time).population() > 2 * len(cells) + _MOST_SWELLING:
                return False
            if time in _COMPARED_AT and not _contains(self._after(delay + time), alone.contents()):
                return False
        return True

    def _lasting(self, components: set[Component], delay: int) -> list[Placed] | None:
        """The objects, if that is what these are, and if each is still on course in the future."""
        listed = sorted(components, key=lambda component: (component.y, component.x))
        objects = decompose(listed, self._now, budget.EMITTED)
        if objects is None:  # perhaps a flotilla of ships that are each in many parts
            whole = Component.of(joined([component.cells for component in listed]))
            objects = [placed] if (placed := place(whole, self._now, budget.FLOTILLA)) else None
        _, future, checked_to = self._forecast
        for placed in objects or ():
            budget.check()
            if not _contains(future, placed.cells_at(checked_to - self._generation - delay)):
                return None
        return objects


def _contains(run: Run, cells: Contents) -> bool:
    return items_of(cells) <= items_of(run.contents(bounds_of(cells)))


def _shifted(components: Iterable[Component], dx: int, dy: int) -> set[Component]:
    return {Component(shape, x + dx, y + dy) for shape, x, y in components}


def _likely_shifts(earlier: set[Component], later: set[Component], reach: int) -> list[Cell]:
    """How the source may have moved, best first. Its parts are among the rarest shapes."""
    places: dict[Contents, tuple[list[Cell], list[Cell]]] = defaultdict(lambda: ([], []))
    for side, components in enumerate((earlier, later)):
        for shape, x, y in components:
            places[shape][side].append((x, y))
    pairs = [(sorted(old), sorted(new)) for old, new in places.values() if old and new]
    pairs.sort(key=lambda pair: (len(pair[0]), pair))
    # Copies that move together keep their order, so the first and the last each suggest a shift.
    votes = Counter(
        (new[end][0] - old[end][0], new[end][1] - old[end][1])
        for old, new in pairs[:_RAREST_SHAPES]
        for end in (0, -1)
    )
    shifts = [shift for shift, _ in votes.most_common() if max(map(abs, shift)) <= reach]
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
