"""Running a pattern until it is nothing but objects that will never meet, and saying from when.

The population, sampled every 12 generations, only says when to look. What decides is a proof:
every cell belongs to an object that repeats alone, and no two objects ever disturb each other.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sparselife.cells.components import Component
from sparselife.cells.document import Document
from sparselife.engines.census import STRIDE, interacting_components
from sparselife.geometry import items_of
from sparselife.objects.budget import MODEST_CELL_STEPS, PATIENT, QUICK, THOROUGH, Effort
from sparselife.objects.decomposition import decompose, decompose_by_cluster
from sparselife.objects.encounters import (
    first_disturbance,
    last_disturbance,
    population_of,
)
from sparselife.objects.orbits import Placed
from sparselife.objects.periods import least_period
from sparselife.objects.runs import Run, advanced
from sparselife.objects.separation import codes_in
from sparselife.objects.stamps import Stamps

_FIRST_STEADY, _LONGEST_STEADY = 4, 32  # so many equal samples in a row prompt a try at a proof
_FIRST_CYCLE_CHECK = 256  # samples after which a longer cycle is first looked for
_SAMPLES_AT_ONCE = 256
_PERIOD_MULTIPLE = 4  # a symmetric object's period can be this many times its population's
_EXTRA_SAMPLES = _LONGEST_STEADY + 4  # taken past the limit, in case it settled just before
_EFFORT_FACTOR = 8  # how much more effort each attempt at a proof gets than the last
_MOST_NEW_CELLS_IN_LAST_TRY = 4_000
# After so many samples, a pattern that has kept its size is tried as a stamp collection.
_STAMP_TRIES = {4: THOROUGH._replace(generations=128), 64: THOROUGH}


class Settled(NamedTuple):
    """A generation made of objects that each evolve alone, until the collision if there is one."""

    generation: int  # the pattern's own number for it, which is the objects' time 0
    objects: list[Placed]
    collision: int | None

    def codes(self) -> list[str]:
        return [code for placed in self.objects for code in codes_in(placed.orbit)]


def commonest_first(codes: Iterable[str] | Counter[str]) -> dict[str, int]:
    return dict(sorted(Counter(codes).items(), key=lambda item: (-item[1], item[0])))


def quick_ash(components: Sequence[Component], whole: Document) -> list[Placed] | None:
    """The objects, if the components are quickly seen to be objects that will never meet."""
    objects = decompose(components, whole, QUICK)
    return objects if objects is not None and first_disturbance(objects) is None else None


def run_until_settled(
    run: Run,
    limit: int,
    most_cells: int,
    watch: Callable[[Sequence[int]], None] | None = None,
    distant: int | None = None,
    stamps: Stamps | None = None,
) -> Settled | None:
    """None if the pattern outgrows `most_cells`, or is unsettled just after `limit` generations.

    If `distant` is given, a collision more than so many generations away is allowed. `watch` is
    shown the samples, at most a few thousand generations apart. With `stamps`, the pattern is also
    tried as a stamp collection.
    """

    def prove(effort: Effort) -> Settled | None:
        now = run.now()
        for objects in _decompositions(interacting_components(now), now, effort):
            collision = first_disturbance(objects)
            if collision is None or (distant is not None and collision > distant):
                return Settled(now.generation, objects, collision)
            if collision >= effort.generations:  # too far off for the two to be parts of one object
                break
        return None

    def split(effort: Effort, *, last: bool = False) -> Settled | None:
        objects = stamps and stamps.split(run, effort, last=last)
        return Settled(run.start.generation + run.generation, objects, None) if objects else None

    tries = list(_STAMP_TRIES) if stamps else []
    samples: list[int] = []
    last, cycle_check, steady = limit // STRIDE + _EXTRA_SAMPLES, _FIRST_CYCLE_CHECK, _FIRST_STEADY
    while len(samples) < last:
        count = min(cycle_check, last, len(samples) + _SAMPLES_AT_ONCE, *tries) - len(samples)
        samples += _sample_populations(run, count, steady, most_cells)
        if samples[-1] > most_cells:
            return None
        if stamps and len(samples) in tries:
            effort = _STAMP_TRIES[tries.pop(0)]
            if stamps.worth_trying(run) and (found := split(effort)):
                return found
        if samples[-steady:] == [samples[-1]] * steady:
            if found := prove(QUICK):
                return found
            steady = min(2 * steady, _LONGEST_STEADY)
        if len(samples) == cycle_check:
            cycle_check += cycle_check // 2
            if cycle := least_period(samples[-len(samples) // 3 :]):
                period = max(_PERIOD_MULTIPLE * STRIDE * cycle, len(samples) // 2)
                if found := prove(THOROUGH._replace(generations=period)):
                    return found
        if watch is not None:
            watch(samples)
    if _plainly_growing(samples):
        return None
    # At the limit there is one last try, whatever the samples say.
    return split(THOROUGH, last=True) or prove(PATIENT)


def _sample_populations(run: Run, count: int, steady: int, most: int) -> list[int]:
    """Take `count` samples, or stop once `steady` in a row are equal or one is more than `most`."""
    samples: list[int] = []
    while len(samples) < count:
        samples.append(run.advance(STRIDE).population())
        if samples[-1] > most or samples[-steady:] == [samples[-1]] * steady:
            break
    return samples


def _decompositions(
    components: Sequence[Component], whole: Document, most: Effort
) -> Iterator[list[Placed]]:
    """Ways to group the components into objects, the cheapest first.

    Following one part of an oscillator until it fails can cost far more than following the whole.
    So trying the parts and trying whole clusters take turns, each time with more effort.
    """
    if most == QUICK:
        if (objects := decompose(components, whole, QUICK)) is not None:
            yield objects
        return
    effort, objects = most._replace(cell_steps=MODEST_CELL_STEPS), None
    while effort.cell_steps < most.cell_steps:
        if objects is None and (objects := decompose(components, whole, effort)) is not None:
            yield objects
        effort = effort._replace(cell_steps=_EFFORT_FACTOR * effort.cell_steps)
        if (clusters := decompose_by_cluster(components, whole, effort)) is not None:
            yield clusters
            return


def _plainly_growing(samples: Sequence[int]) -> bool:
    half = _EXTRA_SAMPLES // 2
    earlier, later = samples[-2 * half : -half], samples[-half:]
    if max(later) > max(*earlier, 2 * samples[0] + _MOST_NEW_CELLS_IN_LAST_TRY):
        return True
    return len(samples) >= _FIRST_CYCLE_CHECK and growth_period(samples) is not None


def growth_period(samples: Sequence[int]) -> int | None:
    """If the population is growing like a gun's, the longest that its period can be."""
    recent = samples[-len(samples) // 3 :]
    gains = [after - before for before, after in pairwise(recent)]
    cycle = least_period(gains)
    return _PERIOD_MULTIPLE * STRIDE * cycle if cycle and sum(gains[:cycle]) > 0 else None


def settled_at(settled: Settled, snapshots: Sequence[Document]) -> int:
    """The first generation from which the pattern is the final objects run backwards.

    A generation that matches them is followed by others that do, until they disturb each other.
    So a match before their last disturbance is a coincidence. `snapshots` has the first
    generation, and any later ones that may shorten the search, in order.
    """
    end, objects, _ = settled
    first = _first_match(settled, snapshots, 0)
    disturbance = last_disturbance(objects, first - end)
    return first if disturbance is None else _first_match(settled, snapshots, end + disturbance + 1)


def _first_match(settled: Settled, snapshots: Sequence[Document], earliest: int) -> int:
    """Bisect for a generation from `earliest` on that matches, where the one before does not."""
    end, objects, _ = settled

    def matches(snapshot: Document) -> bool:
        cells, time = items_of(snapshot.contents), snapshot.generation - end
        # Undisturbed objects share no cell, so this shows equality without building their union.
        return (
            snapshot.generation >= earliest
            and len(cells) == population_of(objects, time)
            and all(items_of(placed.cells_at(time)) <= cells for placed in objects)
        )

    after = end
    for before in reversed(snapshots):
        if not matches(before):
            break
        after = before.generation
    while after - before.generation > 1:
        middle = advanced(before, (after - before.generation) // 2)
        if matches(middle):
            after = middle.generation
        else:
            before = middle
    return after
