"""Running a world until it is nothing but objects that will never meet.

The population, sampled every 12 generations, only says when to look. What decides is a proof:
every cell belongs to an object that repeats alone, and no two objects ever disturb each other.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sparselife.analysis.encounters import first_disturbance
from sparselife.analysis.objects import explain, explain_as_one
from sparselife.analysis.orbit import QUICK, Effort, Placed
from sparselife.analysis.separation import codes_in
from sparselife.engines.base import Engine
from sparselife.rule import Rule

STRIDE = 12  # generations between samples; the commonest periods divide it

_FIRST_STEADY, _LONGEST_STEADY = 4, 32  # equal samples in a row that prompt a quick look
_FIRST_REVIEW = 256  # samples after which a longer cycle is first looked for
_SAMPLES_AT_ONCE = 256
_GRACE = 20  # samples beyond the limit, to recognise what settled just within it
_THOROUGH_CELL_STEPS = 2_000_000
# At the limit there is one try whatever the samples say, unless the world has plainly been growing.
_LAST_TRY = Effort(generations=2_000, cell_steps=200_000)
_MOST_NEW_CELLS_IN_LAST_TRY = 4_000


class Settled(NamedTuple):
    generation: int  # the objects' time 0
    objects: list[Placed]

    def codes(self) -> list[str]:
        return [code for placed in self.objects for code in codes_in(placed.orbit)]


def commonest_first(codes: Iterable[str] | Counter[str]) -> dict[str, int]:
    return dict(sorted(Counter(codes).items(), key=lambda item: (-item[1], item[0])))


def run_to_ash(
    world: Engine,
    rule: Rule,
    limit: int,
    most_cells: int,
    watch: Callable[[], None] | None = None,
) -> Settled | None:
    """None if the world outgrows `most_cells`, or is not ash a little after generation `limit`.

    `watch` is called every few thousand generations at most.
    """
    samples: list[int] = []
    last, review, steady = limit // STRIDE + _GRACE, _FIRST_REVIEW, _FIRST_STEADY
    while len(samples) < last:
        count = min(review, last, len(samples) + _SAMPLES_AT_ONCE) - len(samples)
        samples += world.sample_populations(STRIDE, count, steady, most_cells)
        if samples[-1] > most_cells:
            return None
        objects = None
        if samples[-steady:] == [samples[-1]] * steady:
            objects = _prove(world, rule, QUICK, thorough=False)
            steady = min(2 * steady, _LONGEST_STEADY)
        if objects is None and len(samples) == review:
            review += review // 2
            if cycle := _cycle_length(samples[-len(samples) // 3 :]):
                # A true period can be four times that of the population, as a glider's is.
                effort = Effort(max(4 * STRIDE * cycle, len(samples) // 2), _THOROUGH_CELL_STEPS)
                objects = _prove(world, rule, effort, thorough=True)
        if objects is not None:
            return Settled(world.generation, objects)
        if watch is not None:
            watch()
    if samples[-1] > 2 * samples[0] + _MOST_NEW_CELLS_IN_LAST_TRY:
        return None
    objects = _prove(world, rule, _LAST_TRY, thorough=True)
    return None if objects is None else Settled(world.generation, objects)


def _prove(world: Engine, rule: Rule, effort: Effort, *, thorough: bool) -> list[Placed] | None:
    pieces = world.pieces()
    objects = explain(pieces, rule, effort)
    collision = 0 if objects is None else first_disturbance(objects)
    if collision is not None and thorough and collision < effort.generations:
        objects = explain_as_one(pieces, rule, effort)
        collision = 0 if objects is None else first_disturbance(objects)
    return objects if collision is None else None


def _cycle_length(samples: Sequence[int]) -> int | None:
    """The shortest period of the samples, if they hold it at least twice."""
    borders = [0]  # for each prefix, the length of the longest shorter one that it ends with
    for sample in samples[1:]:
        border = borders[-1]
        while border and samples[border] != sample:
            border = borders[border - 1]
        borders.append(border + (samples[border] == sample))
    period = len(samples) - borders[-1]
    return period if 2 * period <= len(samples) else None
