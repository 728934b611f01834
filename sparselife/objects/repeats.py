"""Whether a whole pattern comes back as it stands: in place, moved, or with ships added."""

from math import isqrt, lcm
from typing import NamedTuple

from sparselife.cells.data import CellSet
from sparselife.cells.document import Document
from sparselife.cells.recurrence import Recurrence
from sparselife.engines.algebra import cropped, without
from sparselife.engines.census import interacting_components
from sparselife.geometry import Box, Cell, union
from sparselife.objects import budget
from sparselife.objects.ash import quick_ash
from sparselife.objects.guns import is_gun
from sparselife.objects.periods import fingerprint, looks
from sparselife.objects.runs import Run, for_analysis, repeat_shift

_CIRCUIT_CHECK, _FIRST_ASH_CHECK, _FIRST_LARGE_ASH_CHECK = 32, 64, 512  # generations
_GUN_PROOFS = 8  # attempts, each at a generation that has all the cells of the first
_CYCLE_STRIDE = 60  # generations between looks for a cycle that does not include the first
_MOST_LATELY_MISSING = 8  # cells that a subset test remembers


class Repeat(NamedTuple):
    period: int
    displacement: Cell
    fires: bool = False


def find_repeat(start: Document, limit: int) -> Repeat | None:
    """How the cells and their background come back within `limit` generations, if they do."""
    start = for_analysis(start)
    size, rule = start.cells.population(), start.rule
    if not size:
        return None
    run, bounded, may_list = Run(start), rule.grid.bounded, size <= budget.MOST_LISTED
    box, subset, stride = run.bounds(), _SubsetTest(start), rule.background_period
    # Objects are known by their shapes alone, which on a triangular grid do not tell all.
    has_objects = may_list and not (bounded or rule.is_triangular)
    outline, proofs = _outline(box, not bounded), _GUN_PROOFS if has_objects else 0
    first_ash_check = _FIRST_ASH_CHECK if size <= budget.LARGE else _FIRST_LARGE_ASH_CHECK
    room = budget.ROOM_ON_A_BOARD if bounded else budget.ROOM_TO_REPEAT
    most_cells = budget.most_cells(size, room)
    # `of_first` looks for the first generation again. `of_any` samples the run, to stop early if it
    # falls into some other cycle.
    of_first, of_any = Recurrence(compare=repeat_shift), Recurrence(may_move=False)
    of_first.observe(0, size, run.to_compare if bounded else lambda: start)
    for generation in range(stride, limit + 1, stride):
        population = run.go_to(generation).population()
        if not 0 < population <= most_cells:
            return None
        if population == size and _outline(now := run.bounds(), not bounded) == outline:
            # A circuit never changes its population or bounds, so a few cells are looked at first.
            differs = rule.states > 2 and now == box and not subset.all_in(run)
            if not differs and (cycle := of_first.observe(generation, population, run.to_compare)):
                return Repeat(cycle.period, cycle.displacement) if cycle.start == 0 else None
        elif population > size and proofs and subset.all_in(run):
            if fires := is_gun(start, generation, limit):
                return Repeat(generation, (0, 0), fires=True)
            # If this attempt was undecided, a later one might prove a multiple of the true period.
            proofs = 0 if fires is None else proofs - 1
        if not may_list:
            continue
        sampled = generation % _CYCLE_STRIDE == 0
        if sampled and of_any.observe(generation, population, lambda: run.engine.export().key()):
            return None
        may_be_circuit = rule.states > 2 and population == size
        if generation == _CIRCUIT_CHECK and may_be_circuit and _is_slow_circuit(start, limit):
            return None
        due = generation >= first_ash_check and generation.bit_count() == 1
        if due and has_objects and _cannot_return(run):
            return None
    return None


def _is_slow_circuit(start: Document, limit: int) -> bool:
    """Whether only the states change, as in Wireworld, and they have no period up to `limit`."""
    run = Run(start)
    outline = run.population(), run.bounds()
    stops = looks(run, isqrt(limit) + 1, fingerprint)
    return not any(alike or (run.population(), run.bounds()) != outline for alike in stops)


def _cannot_return(run: Run) -> bool:
    """Whether the cells are ash that drifts apart, or that would have repeated by now."""
    now = run.start.with_cells(run.contents(), run.generation)
    objects = quick_ash(interacting_components(now), now)
    if objects is None:
        return False
    orbits = {placed.orbit for placed in objects}
    drifting_apart = len({orbit.velocity for orbit in orbits}) > 1
    return drifting_apart or lcm(*(orbit.period for orbit in orbits)) <= run.generation


def _outline(box: Box | None, may_move: bool) -> Box | None:
    """The bounds, without their position if the cells may move. A repeat has the same."""
    return Box(0, 0, box.width, box.height) if box and may_move else box


class _SubsetTest:
    """Tests whether some cells are all there, looking first at those that lately were not."""

    def __init__(self, part: Document) -> None:
        self._part, self._bounds = part, part.cells.bounds()
        self._lately_missing: list[tuple[Cell, int]] = []

    def all_in(self, run: Run) -> bool:
        if union(self._bounds, bounds := run.bounds()) != bounds:
            return False
        for cell, state in self._lately_missing:
            if (cell, state) not in CellSet(run.contents(Box(*cell, 1, 1))).items():
                return False
        missing = without(self._part, run.now())
        if box := missing.cells.bounds():
            column = cropped(missing, Box(box.x, box.y, 1, box.height)).cells.as_states()
            earlier = self._lately_missing[:_MOST_LATELY_MISSING]
            self._lately_missing = [min(column.items()), *earlier]
        return not box
