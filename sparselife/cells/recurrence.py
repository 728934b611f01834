"""Noticing that a generation repeats an earlier one, in place or moved."""

from collections.abc import Callable, Hashable
from typing import NamedTuple, cast

from sparselife.geometry import Cell, Cells, Contents, States, translated


class Cycle(NamedTuple):
    start: int  # the generation that was seen again
    period: int
    displacement: Cell


class Recurrence:
    """Brent's method: each generation shown is compared with one saved at doubling intervals.

    It is also compared with the first, so a return to that is seen at once. If only some
    generations are shown, the period found may be a multiple of the least.
    """

    def __init__(self, *, may_move: bool) -> None:
        self._may_move = may_move
        self._saved: list[tuple[int, int, Hashable]] = []  # generation, population and cells
        self.cycle: Cycle | None = None

    def observe(
        self, generation: int, population: int, cells: Callable[[], Hashable]
    ) -> Cycle | None:
        """The cycle, once one is found. `cells` is called only if they must be saved or compared.

        It gives anything that stands for the cells. If they may move, it must be a set or States.
        """
        alike = [saved for saved in self._saved if saved[1] == population and saved[0] < generation]
        renew = not self._saved or generation >= 2 * self._saved[-1][0]
        if self.cycle or not (alike or renew):
            return self.cycle
        now = cells()
        for start, _, then in alike:
            if shift := self._displacement(then, now):
                self.cycle = Cycle(start, generation - start, shift)
                return self.cycle
        if renew:
            self._saved = [*self._saved[:1], (generation, population, now)]
        return None

    def _displacement(self, then: Hashable, now: Hashable) -> Cell | None:
        if then == now:
            return 0, 0
        if not self._may_move:
            return None
        before, after = cast(Cells, then), cast(Cells, now)
        (x0, y0), (x1, y1) = min(before), min(after)
        dx, dy = x1 - x0, y1 - y0
        if isinstance(then, States):
            return (dx, dy) if translated(then, dx, dy) == now else None
        return (dx, dy) if all((x + dx, y + dy) in after for x, y in before) else None


def phases_until_return(
    cells: Contents,
    step: Callable[[Contents], Contents],
    generations: int,
    cell_steps: int,
    stride: int = 1,
) -> tuple[list[Contents], Cell] | None:
    """The phases of one period and its displacement, if the cells come back within these limits.

    Only a multiple of `stride` counts as a period.
    """
    phases, recurrence = [cells], Recurrence(may_move=True)
    recurrence.observe(0, len(cells), lambda: cells)
    while len(phases) <= generations and cell_steps > 0:
        phases.append(step(phases[-1]))
        time = len(phases) - 1
        if time % stride == 0 and (
            cycle := recurrence.observe(time, len(phases[-1]), lambda: phases[-1])
        ):
            return (phases[:-1], cycle.displacement) if cycle.start == 0 else None
        cell_steps -= len(phases[-1])
    return None
