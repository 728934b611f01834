"""Splitting a stamp collection, which is a sheet of unrelated oscillators, into its members.

They lie too close to be told apart by distance, and have too many periods for the population ever
to repeat. So all are run at once, and the cells that they ever use show which belong together.
"""

from itertools import islice, takewhile

from sparselife.cells.components import Component
from sparselife.engines.census import interacting_components
from sparselife.geometry import Box, Contents, bounds_of
from sparselife.objects.bitboards import Bitboard, envelope_of, generations_after
from sparselife.objects.budget import Effort
from sparselife.objects.decomposition import complete, without_outer_ships
from sparselife.objects.encounters import first_disturbance
from sparselife.objects.orbits import Orbit, Placed, orbit_of
from sparselife.objects.runs import Run

_FIRST_ENVELOPE, _ENVELOPE_FACTOR = 8, 4  # generations in the first try; each has 4 times more
# A collection keeps its size: it widens by at most a cell in 8 generations, which is half the pace
# of an escaping glider, and by 64 cells in all. It also keeps most of its population.
_GENERATIONS_PER_CELL, _MOST_GROWTH, _LEAST_SHARE = 8, 64, 0.8


class Stamps:
    """Tries a pattern as a stamp collection, so long as it keeps about the size that it had."""

    def __init__(self, cells: Contents) -> None:
        self._box, self._population = bounds_of(cells), len(cells)
        # Where the last try found parts that did not repeat, if most of them did.
        self.unrepeated: list[Box] = []

    def worth_trying(self, run: Run) -> bool:
        """Soups thin out or spread, and would only be slowed by a try."""
        full = run.population() >= _LEAST_SHARE * self._population
        return full and self._keeps_its_size(run.bounds(), run.generation)

    def _keeps_its_size(self, box: Box | None, generation: int) -> bool:
        slack = min(generation // _GENERATIONS_PER_CELL, _MOST_GROWTH)
        return box is not None and self._box is not None and _growth(self._box, box) <= slack

    def split(self, run: Run, effort: Effort, *, last: bool = False) -> list[Placed] | None:
        """The objects, if all repeat within the effort and they will never meet.

        The `last` try goes on after a part fails, to fill in `unrepeated`.
        """
        cells, rule = frozenset(run.contents()), run.start.rule
        ships: list[Placed] = []
        if not self._keeps_its_size(run.bounds(), run.generation):
            inside, ships = without_outer_ships(interacting_components(run.now()), run.start)
            cells = frozenset().union(*(part.cells for part in inside))
            if not self._keeps_its_size(bounds_of(cells), run.generation):
                return None
        if (board := Bitboard.of(cells)) is None:
            return None
        room, envelope, elapsed = board.box, cells, 0
        future = takewhile(
            lambda later: _growth(room, later.box) <= _MOST_GROWTH, generations_after(board, rule)
        )
        known: dict[Contents, Orbit] = {}  # by shape, so that copies of a member cost nothing more
        while elapsed < effort.generations:
            until = min(max(_FIRST_ENVELOPE, _ENVELOPE_FACTOR * elapsed), effort.generations)
            if not (used := envelope_of(islice(future, until - elapsed))):
                break
            envelope |= used
            objects, failures, elapsed = [], [], until
            so_far = effort._replace(generations=elapsed)
            listing = last and elapsed == effort.generations
            # The largest is the likeliest to fail, which spares trying the rest.
            regions = interacting_components(run.start.with_cells(envelope))
            for region in sorted(regions, key=lambda r: -len(r.shape)):
                shape, x, y = Component.of(cells.intersection(region.cells))
                if orbit := known.get(shape) or orbit_of(run.start.with_cells(shape), so_far):
                    known[shape] = orbit
                    objects.append(Placed(orbit, x, y))
                    continue
                failures.append(region.box)
                if not listing:
                    break
            whole = None if failures else complete([*objects, *ships], [], run.start, effort)
            # Objects that will meet may be parts of one, such as a glider and its reflectors.
            if whole and first_disturbance(whole) is None:
                return whole
            if listing and len(failures) <= len(objects):
                self.unrepeated = sorted(failures, key=lambda box: (box.y, box.x, box.width))
        return None


def _growth(before: Box, after: Box) -> int:
    return max(after.width - before.width, after.height - before.height)
