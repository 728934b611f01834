"""Noticing that a generation repeats an earlier one, in place or moved."""

from collections.abc import Callable, Sized
from typing import Any, NamedTuple, TypeVar

from sparselife.geometry import Cell, Contents, States, translated

Phase = TypeVar("Phase", bound=Sized)
Comparison = Callable[[Any, Any], Cell | None]  # as `displacement`, for cells in some form


class Cycle(NamedTuple):
    start: int  # the generation that was seen again
    period: int
    displacement: Cell


def displacement(then: Contents, now: Contents) -> Cell | None:
    """How far the cells have moved, if they are otherwise the same."""
    if then == now:
        return 0, 0
    if len(then) != len(now):
        return None
    (x0, y0), (x1, y1) = min(then), min(now)
    dx, dy = x1 - x0, y1 - y0
    if isinstance(then, States):
        return (dx, dy) if translated(then, dx, dy) == now else None
    return (dx, dy) if all((x + dx, y + dy) in now for x, y in then) else None


class Recurrence:
    """Brent's method: each generation shown is compared with one saved at doubling intervals.

    It is also compared with the first, so a return to that is seen at once. If only some
    generations are shown, the period found may be a multiple of the least.
    """

    def __init__(self, *, may_move: bool = True, compare: Comparison = displacement) -> None:
        self._compare = compare if may_move else lambda then, now: (0, 0) if then == now else None
        self._saved: list[tuple[int, object, object]] = []  # generation, size and cells
        self.cycle: Cycle | None = None

    def observe(self, generation: int, size: object, cells: Callable[[], object]) -> Cycle | None:
        """The cycle, once one is found. `cells` is called only if they must be saved or compared.

        It gives anything that stands for the cells. If they may move, `compare` must take that.
        Only generations of equal `size`, such as their population, are compared.
        """
        alike = [saved for saved in self._saved if saved[1] == size and saved[0] < generation]
        renew = not self._saved or generation >= 2 * self._saved[-1][0]
        if self.cycle or not (alike or renew):
            return self.cycle
        now = cells()
        for start, _, then in alike:
            if shift := self._compare(then, now):
                self.cycle = Cycle(start, generation - start, shift)
                return self.cycle
        if renew:
            self._saved = [*self._saved[:1], (generation, size, now)]
        return None


def phases_until_return(
    cells: Phase,
    step: Callable[[Phase], Phase],
    generations: int,
    cell_steps: int,
    stride: int = 1,
    compare: Comparison = displacement,
) -> tuple[list[Phase], Cell] | None:
    """The phases of one period and its displacement, if the cells come back within these limits.

    Only a multiple of `stride` counts as a period.
    """
    phases, recurrence = [cells], Recurrence(compare=compare)

    def latest() -> Phase:
        return phases[-1]

    recurrence.observe(0, len(cells), latest)
    while (time := len(phases)) <= generations and cell_steps > 0:
        phases.append(step(phases[-1]))
        population = len(phases[-1])
        if time % stride == 0 and (cycle := recurrence.observe(time, population, latest)):
            return (phases[:-1], cycle.displacement) if cycle.start == 0 else None
        cell_steps -= population
    return None
