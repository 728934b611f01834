"""Whether a whole pattern comes back as it stands: in place, moved, or with ships added."""

from math import isqrt, lcm
from typing import NamedTuple

from sparselife.cells.document import Document
from sparselife.cells.recurrence import Recurrence
from sparselife.engines.census import interacting_components
from sparselife.geometry import Box, Cell, Contents, items_of, without
from sparselife.objects import budget
from sparselife.objects.ash import quick_ash
from sparselife.objects.guns import is_gun
from sparselife.objects.periods import fingerprint, looks
from sparselife.objects.runs import Run

_CIRCUIT_CHECK, _FIRST_ASH_CHECK = 32, 64  # generations
_GUN_PROOFS = 8  # attempts, each at a generation that has all the cells of the first
_CYCLE_STRIDE = 60  # generations between looks for a cycle that does not include the first
_MOST_LATELY_MISSING = 8  # cells that a subset test remembers


class Repeat(NamedTuple):
    period: int
    displacement: Cell
    fires: bool = False


def find_repeat(start: Document, limit: int) -> Repeat | None:
    """How the cells and their background come back within `limit` generations, if they do."""
    cells, rule = start.contents, start.rule
    if not cells:
        return None
    run, bounded = Run(start), rule.grid.bounded
    box, subset, stride = run.bounds(), _SubsetTest(cells), rule.background_period
    outline, proofs = _outline(box, not bounded), 0 if bounded else _GUN_PROOFS
    room = budget.ROOM_ON_A_BOARD if bounded else budget.ROOM_TO_REPEAT
    most_cells = budget.most_cells(len(cells), room)
    # `of_first` looks for the first generation again. `of_any` samples the run, to stop early if it
    # falls into some other cycle.
    of_first, of_any = Recurrence(may_move=not bounded), Recurrence(may_move=False)
    of_first.observe(0, len(cells), lambda: cells)
    for generation in range(stride, limit + 1, stride):
        population = run.go_to(generation).population()
        if not 0 < population <= most_cells:
            return None
        if population == len(cells) and _outline(now := run.bounds(), not bounded) == outline:
            # A circuit never changes its population or bounds, so a few cells are looked at first.
            differs = rule.states > 2 and now == box and not subset.all_in(run)
            if not differs and (cycle := of_first.observe(generation, population, run.contents)):
                return Repeat(cycle.period, cycle.displacement) if cycle.start == 0 else None
        elif population > len(cells) and proofs and subset.all_in(run):
            if fires := is_gun(start, generation, limit):
                return Repeat(generation, (0, 0), fires=True)
            # If this attempt was undecided, a later one might prove a multiple of the true period.
            proofs = 0 if fires is None else proofs - 1
        sampled = generation % _CYCLE_STRIDE == 0
        if sampled and of_any.observe(generation, population, lambda: run.engine.export().key()):
            return None
        may_be_circuit = rule.states > 2 and population == len(cells)
        if generation == _CIRCUIT_CHECK and may_be_circuit and _is_slow_circuit(start, limit):
            return None
        due = generation >= _FIRST_ASH_CHECK and generation.bit_count() == 1
        if due and not bounded and _cannot_return(run):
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
    now = run.now()
    objects = quick_ash(interacting_components(now.contents), now)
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

    def __init__(self, cells: Contents) -> None:
        self._cells = cells
        self._lately_missing: list[Cell] = []

    def all_in(self, run: Run) -> bool:
        for cell in self._lately_missing:
            found = run.contents(Box(*cell, 1, 1))
            if not (found and items_of(found) <= items_of(self._cells)):
                return False
        missing = without(self._cells, run.contents())
        if missing:
            self._lately_missing = [min(missing), *self._lately_missing[:_MOST_LATELY_MISSING]]
        return not missing
